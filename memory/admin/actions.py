"""The admin's bulk actions. Each is one write, so it changes all of the selection or none of it."""

from functools import partial
from typing import Any

from django.contrib.admin import action
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from accounts.web.pages import submit
from memory.admin.site import actor_of
from memory.admin.views import Admin, MergeForm, page, report, show_message
from memory.common.refusals import Invalid
from memory.common.vocabulary import Importance, Status
from memory.core.access import organization_scope
from memory.core.memories import editing, notes
from memory.core.review import decisions
from memory.models import Memory
from memory.web.confirmations import pruning_question
from memory.web.feedback import approval_costs, counted, what_was_restored, with_effects

Selection = QuerySet[Memory]


@action(description="Archive")
def archive(admin: Admin, request: HttpRequest, selection: Selection) -> None:
    report(request, editing.archive(actor_of(request), list(selection)), "Archived {}.")


@action(description="Restore")
def restore(admin: Admin, request: HttpRequest, selection: Selection) -> HttpResponse | None:
    actor, chosen = actor_of(request), _as_shown(request, selection)
    if question := pruning_question(request, editing.restore(actor, chosen, dry_run=True)):
        return _ask(admin, request, chosen, "pruning", title="Restore", **question)
    outcome = editing.restore(actor, chosen)
    show_message(request, outcome, what_was_restored(outcome))
    return None


@action(description="Approve learned notes…")
def approve(admin: Admin, request: HttpRequest, selection: Selection) -> HttpResponse | None:
    actor, chosen = actor_of(request), _as_shown(request, selection)
    if importance := request.POST.get("importance"):
        report(request, notes.approve(actor, chosen, importance), "Approved {}.")
        return None
    return _ask(
        admin, request, chosen, "importance", title="Approve", hints=dict(approval_costs(actor, chosen))
    )


@action(description="Confirm as still true")
def confirm(admin: Admin, request: HttpRequest, selection: Selection) -> None:
    report(request, decisions.confirm(actor_of(request), list(selection)), "Confirmed {}.")


@action(description="Merge…")
def merge(admin: Admin, request: HttpRequest, selection: Selection) -> HttpResponse | None:
    chosen = _as_shown(request, selection)
    if len(chosen) < 2:
        raise Invalid("Choose two or more memories to merge.")
    form = MergeForm(actor_of(request), request.POST if "shown" in request.POST else None, chosen)
    shared = decisions.spans_projects(chosen)
    forecast = submit(form, partial(form.merge, dry_run=True)) if shared else None
    if forecast and (question := pruning_question(request, forecast)):
        return _ask(admin, request, chosen, "pruning", title="Merge", **question)
    if outcome := submit(form, form.merge):
        where = ", which is now the organization’s" if shared else ""
        text = f"Merged {counted(len(chosen))} into “{outcome.memory.title}”{where}."
        show_message(request, outcome, with_effects(text, outcome))
        return None
    return _ask(admin, request, chosen, "merge", title="Merge", form=form, shared=shared)


@action(description="Set importance…")
def set_importance(admin: Admin, request: HttpRequest, selection: Selection) -> HttpResponse | None:
    chosen = _as_shown(request, selection)
    if importance := request.POST.get("importance"):
        outcome = editing.edit_all(actor_of(request), chosen, importance=importance)
        report(request, outcome, f"Set {{}} to {importance} importance.")
        return None
    return _ask(
        admin, request, chosen, "importance", title="Set importance", hints=dict.fromkeys(Importance, "")
    )


@action(description="Move to the organization")
def move_to_organization(admin: Admin, request: HttpRequest, selection: Selection) -> HttpResponse | None:
    actor, chosen = actor_of(request), _as_shown(request, selection)
    target = organization_scope(actor)
    facts = [memory.content_key for memory in chosen if memory.status == Status.ACTIVE]
    if decisions.spans_projects(chosen) and len(set(facts)) < len(facts):
        raise Invalid("Some of these say the same. Choose Merge for those: it moves one to the organization.")
    if question := pruning_question(request, editing.move(actor, chosen, target, dry_run=True)):
        return _ask(admin, request, chosen, "pruning", title="Move", **question)
    report(request, editing.move(actor, chosen, target), "Moved {} to the organization.")
    return None


@action(description="Delete (to the trash)")
def delete(admin: Admin, request: HttpRequest, selection: Selection) -> None:
    report(request, editing.delete(actor_of(request), list(selection)), "Moved {} to the trash.")


ACTIONS = (archive, restore, approve, confirm, merge, set_importance, move_to_organization, delete)


def _as_shown(request: HttpRequest, selection: Selection) -> list[Memory]:
    """Keep only the memories that the confirmation page listed, since "Select all" may match more by now."""
    shown = set(request.POST.get("shown", "").split())
    return [memory for memory in selection if not shown or memory.pk.hex in shown]


def _ask(admin: Admin, request: HttpRequest, chosen: list[Memory], name: str, **context: Any) -> HttpResponse:
    """Show a page with a question. Its hidden fields repeat the same action on the same memories."""
    # `kept` is the answer to Merge's first question, which a question about pruning may follow.
    names = ("action", "select_across", ACTION_CHECKBOX_NAME, "kept")
    hidden = [(field, value) for field in names for value in request.POST.getlist(field)]
    hidden.append(("shown", " ".join(memory.pk.hex for memory in chosen)))
    hidden.append(("versions", " ".join(f"{memory.pk.hex}:{memory.version}" for memory in chosen)))
    return page(admin, request, name, memories=chosen, hidden_fields=hidden, **context)
