"""The question that comes before a move or a restore that would prune."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any

from django.db.models import Model
from django.http import HttpRequest, HttpResponse

from accounts.actor import Actor
from memory.core.memories.outcomes import Outcome
from memory.models import Scope
from memory.web.memories.forms import render_tab_form


def digest(rows: Iterable[Model]) -> str:
    """Comes back with an answer, which then counts only for the list that the question showed."""
    return sha256(b"".join(sorted(row.pk.bytes for row in rows))).hexdigest()


def unanswered(request: HttpRequest, forecast: Outcome) -> dict[str, Any]:
    """What the question shows, or nothing if there is none."""
    agreed = digest(forecast.displaced)
    if not forecast.displaced or request.POST.get("agreed") == agreed:
        return {}
    return {"displaced": forecast.displaced, "crowded_out": set(forecast.crowded_out), "agreed": agreed}


def ask_first(
    request: HttpRequest,
    actor: Actor,
    scope: Scope,
    forecast: Outcome,
    action: str,
    names: Sequence[str] = (),
) -> HttpResponse | None:
    """`names` are the posted fields that the answer has to bring back."""
    if not (question := unanswered(request, forecast)):
        return None
    carried = [(name, value) for name in names for value in request.POST.getlist(name)]
    return render_tab_form(
        request, actor, scope, "pruning", action=action, carried=carried, in_bar="ids" in names, **question
    )
