"""Deciding one item, or several at once."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.actor import Actor
from accounts.inputs import clean_choice
from accounts.web.pages import submit
from memory.core.access import Need, require
from memory.core.review import decisions
from memory.core.review.queue import Queued
from memory.models import Scope
from memory.rules.review import Verdict
from memory.web.feedback import naming, with_effects
from memory.web.review.forms import form_for
from memory.web.review.references import referred_to
from memory.web.scopes import in_scope, render_in
from memory.web.undo import done

_RESULTS = {
    Verdict.KEEP: "Kept {}.",
    Verdict.ARCHIVE: "Archived {}.",
    Verdict.EDIT: "Saved {}.",
    Verdict.ACCEPT: "Corrected {}.",
    Verdict.APPROVE: "Approved {}.",
    Verdict.KEEP_FIRST: "Kept {}, and archived the other.",
    Verdict.KEEP_SECOND: "Kept {}, and archived the other.",
    Verdict.MERGE: "Merged into {}.",
}


@require_POST
@in_scope
def decide(request: HttpRequest, actor: Actor, scope: Scope, verdict: str) -> HttpResponse:
    """A decision that has something to ask replies with its form, which comes back as `answered`."""
    require(actor, scope, Need.REVIEW)
    chosen = Verdict(clean_choice(verdict, "action", Verdict))
    references, flag_id = request.POST.getlist("item"), request.POST.get("flag", "")
    queued = referred_to(actor, references)
    form = form_for(actor, queued, chosen, request.POST if "answered" in request.POST else None)

    def save(**values: Any) -> HttpResponse:
        outcome = decisions.decide(actor, queued, chosen, flag_id=flag_id, **values)
        titles = {str(memory.pk): memory.title for memory in outcome.memories}
        text = _RESULTS[chosen].format(_subjects(queued, chosen, titles))
        return done(request, scope, with_effects(text, outcome), outcome.batch)

    if not form.fields:
        return save()
    if saved := submit(form, save):
        return saved
    context = {
        "form": form,
        "verdict": chosen,
        "references": references,
        "flag_id": flag_id,
        "shared": any(entry.organization for entry in queued[0][1].entries),
    }
    return render_in(request, actor, scope, "memory/review/form.html", context, 400 if form.errors else 200)


def _subjects(queued: Sequence[Queued], verdict: Verdict, titles: dict[str, str]) -> str:
    """Of a pair, it names what stays."""
    part = {Verdict.KEEP: slice(None), Verdict.KEEP_SECOND: slice(1, None)}.get(verdict, slice(1))
    names = {entry.id: titles[entry.id] for _, item in queued for entry in item.entries[part]}
    if all(item.entries for _, item in queued):
        return naming(list(names.values()))
    return "the file as it is" if len(queued) == 1 else f"{len(queued):,} items"
