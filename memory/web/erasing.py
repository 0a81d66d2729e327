"""The list of copies that comes before a memory or a file is erased, and the answer to it."""

from typing import Any

from django.http import HttpRequest
from django.utils.text import get_text_list

from accounts.actor import Actor
from memory.core.memories.copies import Copies
from memory.models import Finding, Flag, Memory
from memory.web.feedback import counted
from memory.web.memories.pruning import digest
from memory.web.scopes import scope_url


def unanswered(request: HttpRequest, actor: Actor, copies: Copies) -> dict[str, Any]:
    """What `memory/copies.html` shows, or nothing once this same list has been answered."""
    listed = digest(copies.erasable)
    outdated = request.POST.get("listed", listed) != listed
    if request.method == "POST" and not outdated:
        return {}
    for file in copies.files:
        file.scope.organization = actor.organization
    return {
        "listed": listed,
        "outdated": outdated,
        "certain": [_described(row) for row in copies.erasable if row.pk in copies.certain],
        "possible": [_described(row) for row in copies.erasable if row.pk not in copies.certain],
        "files": [(file, scope_url(file.scope, "file", path=file.path)) for file in copies.files],
        "shared_copies": any(memory.scope.is_organization for memory in copies.memories),
    }


def _described(row: Memory | Finding | Flag) -> dict[str, Any]:
    match row:
        case Memory():
            return {"row": row, "memory": row, "text": row.content}
        case Finding():
            return {"row": row, "text": row.rule or row.detail}
        case Flag():
            return {"row": row, "memory": row.memory, "text": f"{row.reason} {row.correction}"}


def answer(request: HttpRequest, copies: Copies) -> tuple[Copies, str]:
    """The copies that were ticked, and the sentences that say what goes and what stays."""
    ticked = set(request.POST.getlist("copy"))
    going, staying = copies.split(row.pk for row in copies.erasable if row.pk.hex in ticked)
    text = f" Erased with it: {_tally(going)}." if going else ""
    if staying:
        text += f" Its text may still be in {_tally(staying)}."
    return going, text


def _tally(copies: Copies) -> str:
    kinds = [
        (len(copies.memories), "other memory", "other memories"),
        (len(copies.findings), "finding", "findings"),
        (len(copies.flags), "flag", "flags"),
        (len(copies.files), "file", "files"),
    ]
    return get_text_list([counted(*kind) for kind in kinds if kind[0]], "and")
