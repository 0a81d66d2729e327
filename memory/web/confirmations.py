"""The confirmation steps before a write that would prune memories, and before an erasure."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.utils.text import get_text_list

from accounts.actor import Actor
from memory.core.memories.erasing import Copies
from memory.core.memories.records import WriteResult
from memory.models import Finding, Flag, Memory
from memory.web.feedback import counted
from memory.web.memories.editing import render_tab_form
from memory.web.scopes import fields_to_resend, scope_url


def _fingerprint(rows: Iterable[Model]) -> str:
    """Hash the listed rows. The form sends the hash back, so a confirmation is void if the list changed."""
    return sha256(b"".join(sorted(row.pk.bytes for row in rows))).hexdigest()


def pruning_question(request: HttpRequest, forecast: WriteResult) -> dict[str, Any]:
    """The context for the "this would prune" page. Empty if nothing is pruned or the user has agreed."""
    agreed = _fingerprint(forecast.displaced)
    if not forecast.displaced or request.POST.get("agreed") == agreed:
        return {}
    return {"displaced": forecast.displaced, "crowded_out": set(forecast.crowded_out), "agreed": agreed}


def confirm_pruning(request: HttpRequest, forecast: WriteResult, action: str) -> HttpResponse | None:
    """Return a confirmation form if the dry run `forecast` would prune, or None if the write may go ahead."""
    if not (question := pruning_question(request, forecast)):
        return None
    return render_tab_form(
        request, "pruning", action=action, hidden_fields=fields_to_resend(request), **question
    )


def erasure_question(request: HttpRequest, actor: Actor, copies: Copies) -> dict[str, Any]:
    """The context for the page that lists a text's copies. Empty once the user has confirmed that list."""
    listed = _fingerprint(copies.erasable)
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


def chosen_copies(request: HttpRequest, copies: Copies) -> tuple[Copies, str]:
    """Return the copies that the user ticked, and sentences that say which are erased and which remain."""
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
