"""Deciding one item, or several at once."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.actor import Actor
from accounts.web.pages import submit
from memory.common.inputs import clean_choice
from memory.core.access import Need, require
from memory.core.memories.outcomes import Outcome
from memory.core.review import decisions
from memory.core.review.items import Verdict
from memory.core.review.queue import Queued
from memory.models import Scope
from memory.web.every_project import within_project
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
    Verdict.USE_NOTE: "Updated {} with the agent’s version.",
    Verdict.REJECT_NOTE: "Kept {}, and archived the note.",
    Verdict.APPROVE_FIRST: "Approved {}, and archived the other.",
    Verdict.APPROVE_SECOND: "Approved {}, and archived the other.",
}
_OF_A_PAIR = (Verdict.KEEP_FIRST, Verdict.KEEP_SECOND, Verdict.MERGE)
_FOR_THE_SECOND = (Verdict.KEEP_SECOND, Verdict.APPROVE_SECOND)


@require_POST
@in_scope
def decide(request: HttpRequest, actor: Actor, scope: Scope, verdict: str) -> HttpResponse:
    """A decision that has something to ask replies with its form, which comes back as `answered`."""
    require(actor, scope, Need.REVIEW)
    chosen = Verdict(clean_choice(verdict, "action", Verdict))
    references, flag_id = request.POST.getlist("item"), request.POST.get("flag", "")
    queued = referred_to(actor, references)
    # The organization's queue has its projects' items too.
    if any(home.project for home, _ in queued):
        actor = within_project(request, actor)
    form = form_for(actor, queued, chosen, flag_id, request.POST if "answered" in request.POST else None)

    def save(**values: Any) -> HttpResponse:
        titles = {item.key: values.pop(name) for name, item in form.replaced.items()}
        outcome = decisions.decide(actor, queued, chosen, flag_id=flag_id, titles=titles, **values)
        text = _result(queued, chosen, outcome)
        if not outcome.may_undo:
            return done(request, scope, f"{with_effects(text, outcome)} Only an admin can undo this.")
        return done(request, scope, with_effects(text, outcome), outcome.batch)

    if not form.asks:
        return save()
    if saved := submit(form, save):
        return saved
    context = {
        "form": form,
        "verdict": chosen,
        "references": references,
        "flag_id": flag_id,
        "approved": sum(len(item.approved_by(chosen)) for _, item in queued),
        "shared": chosen != Verdict.KEEP and any(e.organization for _, item in queued for e in item.entries),
    }
    return render_in(request, actor, scope, "memory/review/form.html", context, 400 if form.errors else 200)


def _result(queued: Sequence[Queued], verdict: Verdict, outcome: Outcome) -> str:
    sentences = []
    if others := [(scope, item) for scope, item in queued if not item.draft]:
        sentences.append(_RESULTS[verdict].format(_subjects(others, verdict, outcome)))
    if paths := list(dict.fromkeys(item.draft.path for _, item in queued if item.draft)):
        files = paths[0] if len(paths) == 1 else f"{len(paths):,} files"
        sentences.append(
            f"{'Approved' if verdict == Verdict.APPROVE else 'Reverted'} the changes to {files}."
        )
    return " ".join(sentences)


def _subjects(queued: Sequence[Queued], verdict: Verdict, outcome: Outcome) -> str:
    """Of a pair, it names what took the other's place and still stands."""
    if not all(item.entries for _, item in queued):
        return "the file as it is" if len(queued) == 1 else f"{len(queued):,} items"
    gone: set[str] = {str(memory.pk) for memory in outcome.crowded_out}
    named: list[str] = []
    for _, item in queued:
        ids = [entry.id for entry in item.entries][:: -1 if verdict in _FOR_THE_SECOND else 1]
        if verdict == Verdict.KEEP:
            named += ids
        elif gone.isdisjoint(ids):
            named.append(ids[0])
            gone.update(ids[1:] if verdict in _OF_A_PAIR else ())
    titles = {str(memory.pk): memory.title for memory in outcome.memories}
    return naming([titles[pk] for pk in dict.fromkeys(named) if pk not in gone])
