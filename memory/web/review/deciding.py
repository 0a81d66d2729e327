"""The view behind the Review tab's buttons, and the form that some decisions need first."""

import copy
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.defaultfilters import pluralize
from django_htmx.http import trigger_client_event

from accounts.actor import Actor
from accounts.web.pages import render_page, submit
from memory.common.inputs import clean_choice
from memory.common.limits import TITLE_CHARS
from memory.common.refusals import Invalid, NotFound
from memory.common.text import title_from
from memory.core.access import Need, organization_scope, project_scope, require
from memory.core.memories.fields import TEXTS, Fields, joined_commands, joined_patterns
from memory.core.memories.records import WriteResult
from memory.core.review import decisions
from memory.core.review.decisions import allowed_verdicts, may_reword, replacement
from memory.core.review.evidence import Case, cases
from memory.core.review.items import Item, Verdict
from memory.core.review.queue import Queued, find_items, waiting
from memory.models import Scope
from memory.web.feedback import PRUNES_NOTHING, quoted_list, toast, with_effects
from memory.web.memories.editing import MemoryForm, ScreenedForm, approval_field
from memory.web.scopes import within_project


def reference_to(case: Case) -> str:
    """The string by which the page identifies an item: "project:key", or ":key" for the organization."""
    return f"{case.scope.project.short_id if case.scope.project else ''}:{case.item.key}"


def _find_referenced(actor: Actor, references: Sequence[str]) -> list[Queued]:
    if not references:
        raise Invalid("Select at least one item.")
    keys = defaultdict(list)
    for reference in references:
        project, _, key = reference.rpartition(":")
        keys[project].append(key)
    queued = []
    for project, own in keys.items():
        queued += find_items(actor, _scope_named(actor, project), own)
    return queued


def _scope_named(actor: Actor, project: str) -> Scope:
    return project_scope(actor, project) if project else organization_scope(actor)


def _memory_ids(item: Item) -> str:
    return " ".join(entry.id for entry in item.entries)


def _changed_item(actor: Actor, form_data: QueryDict, verdict: Verdict) -> list[Case]:
    """The item that now stands for the memories of an open Edit or Merge form, if there still is one."""
    scope = _scope_named(actor, form_data.get("item", "").rpartition(":")[0])
    for _, item in waiting(actor, scope):
        if _memory_ids(item) == form_data.get("memories") and verdict in item.verdicts:
            return cases(actor, [(scope, item)])
    return []


class DecisionForm(ScreenedForm):
    """The form that a decision needs, if any. `form_for` adds the fields, which depend on the verdict."""

    def __init__(self, data: QueryDict | None, auto_id: str) -> None:
        super().__init__(data, auto_id=auto_id)
        # If a memory gets a flag's or a note's text, it needs a new title. This has each such field's item.
        self.replaced: dict[str, Item] = {}

    @property
    def needs_input(self) -> bool:
        return self.fields.keys() != {"not_secret"}

    @property
    def titles(self) -> list[tuple[forms.BoundField, str]]:
        """Each title field, with the old title to offer. That is "" if it was generated, or is unchanged."""
        old = {name: item.entries[0] for name, item in self.replaced.items()}
        return [
            (self[name], "" if e.title in (title_from(e.content), self[name].initial) else e.title)
            for name, e in old.items()
        ]


def form_for(
    actor: Actor, queued: Sequence[Queued], verdict: Verdict, flag_id: str, data: QueryDict | None
) -> DecisionForm:
    """Build the form for a verdict. If it gets no fields, the decision is carried out without asking."""
    first = queued[0][1]
    form = DecisionForm(data, auto_id=f"{verdict}-{first.key}-{len(queued)}-%s")
    if any(verdict not in allowed_verdicts(actor, item) for _, item in queued):
        return form
    if verdict == Verdict.EDIT and len(queued) > 1:
        raise Invalid("Items are edited one at a time.")
    if verdict in (Verdict.EDIT, Verdict.MERGE) and len(queued) == 1 and may_reword(actor, first):
        form.fields = {name: copy.deepcopy(MemoryForm.base_fields[name]) for name in TEXTS} | form.fields
        form.initial = {name: getattr(first.entries[0], name) for name in TEXTS}
        if verdict == Verdict.MERGE or first.is_group:
            join = joined_patterns if first.is_group else joined_commands
            form.initial |= join(first.entries + first.repeats)
    for _, item in queued:
        if new_text := replacement(actor, item, verdict, flag_id):
            name = "title" if len(queued) == 1 else f"title-{item.key}"
            form.fields[name] = _title_field(new_text, editable=may_reword(actor, item))
            form.replaced[name] = item
    if approved := {note.id for _, item in queued for note in item.approved_by(verdict)}:
        shown = (m for case in cases(actor, queued) for m in (case.memory, case.related, *case.repeats))
        notes = [memory for memory in shown if memory and str(memory.pk) in approved]
        form.fields["importance"] = approval_field(actor, notes)
    return form


def _title_field(new_text: Fields, *, editable: bool) -> forms.Field:
    return forms.CharField(
        label="Title",
        required=False,
        initial=new_text["title"],
        help_text=f"Agents get it with the new text: “{new_text['content']}”",
        widget=forms.TextInput({"data-limit": TITLE_CHARS, "readonly": not editable}),
    )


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


def decide(request: HttpRequest, actor: Actor, scope: Scope, verdict: str) -> HttpResponse:
    """Carry out a verdict. If it needs more input, reply with a form, which posts back with `answered`."""
    require(actor, scope, Need.REVIEW)
    chosen = Verdict(clean_choice(verdict, "action", Verdict))
    references, flag_id = request.POST.getlist("item"), request.POST.get("flag", "")
    try:
        queued, changed = _find_referenced(actor, references), []
    except NotFound:
        # An item's key changes with its evidence, such as a new flag. If so, show the form again.
        if not (changed := _changed_item(actor, request.POST, chosen)):
            raise
        queued, references = [(changed[0].scope, changed[0].item)], [reference_to(changed[0])]
    # The organization's queue includes projects' items, which need the same confirmation as in a project.
    if any(home.project for home, _ in queued):
        actor = within_project(request, actor)
    form = form_for(actor, queued, chosen, flag_id, request.POST if "answered" in request.POST else None)

    def save(**values: Any) -> HttpResponse:
        titles = {item.key: values.pop(name) for name, item in form.replaced.items()}
        outcome = decisions.decide(actor, queued, chosen, flag_id=flag_id, titles=titles, **values)
        text = _result(queued, chosen, outcome)
        if not outcome.may_undo:
            return toast(request, f"{with_effects(text, outcome)} Only an admin can undo this.")
        return toast(request, with_effects(text, outcome), outcome.batch)

    if not changed:
        if not form.needs_input:
            return save()
        if chosen == Verdict.APPROVE and len(queued) == 1 and not form.is_bound:
            # One item takes one click, unless it would prune a memory. "Edit and approve" offers the choices.
            field = form.fields["importance"]
            if dict(field.widget.choices)[field.initial].endswith(PRUNES_NOTHING):
                return save(importance=field.initial)
        if saved := submit(form, save):
            return saved
    context = {
        "changed": changed,
        "reason": queued[0][1].reason.value,
        "memory_ids": _memory_ids(queued[0][1]),
        "form": form,
        "verdict": chosen,
        "references": references,
        "flag_id": flag_id,
        "approved": sum(len(item.approved_by(chosen)) for _, item in queued),
        "has_pair": any(item.related for _, item in queued),
        "shared": chosen != Verdict.KEEP and any(e.organization for _, item in queued for e in item.entries),
    }
    reply = render_page(request, "memory/review/form.html", 409 if changed else 0, **context)
    if changed:
        # Reload the queue once the form is in place, so that the form moves to the changed item.
        trigger_client_event(reply, "memory-changed", {"target": "body"}, after="settle")
    return reply


def _result(queued: Sequence[Queued], verdict: Verdict, outcome: WriteResult) -> str:
    sentences = []
    if others := [(scope, item) for scope, item in queued if not item.draft]:
        sentences.append(_RESULTS[verdict].format(_subjects(others, verdict, outcome)))
    if verdict != Verdict.KEEP and (repeats := sum(len(item.repeats) for _, item in queued)):
        sentences.append(f"Archived {repeats:,} other wording{pluralize(repeats)}.")
    if paths := list(dict.fromkeys(item.draft.path for _, item in queued if item.draft)):
        files = paths[0] if len(paths) == 1 else f"{len(paths):,} files"
        sentences.append(
            f"{'Approved' if verdict == Verdict.APPROVE else 'Reverted'} the changes to {files}."
        )
    return " ".join(sentences)


def _subjects(queued: Sequence[Queued], verdict: Verdict, outcome: WriteResult) -> str:
    """Name the memories for the result message. For a pair, that is the one that was kept."""
    if not all(item.entries for _, item in queued):
        return "the file as it is" if len(queued) == 1 else f"{len(queued):,} items"
    # One memory can be in several pairs. If another pair's verdict archived it, it is not named as kept.
    gone: set[str] = {str(memory.pk) for memory in outcome.crowded_out}
    named: list[str] = []
    for _, item in queued:
        ids = [entry.id for entry in item.entries][:: -1 if verdict in _FOR_THE_SECOND else 1]
        if verdict == Verdict.KEEP:
            named += ids + [note.id for note in item.repeats if item.is_group]
        elif gone.isdisjoint(ids):
            named.append(ids[0])
            gone.update(ids[1:] if verdict in _OF_A_PAIR else ())
    titles = {str(memory.pk): memory.title for memory in outcome.memories}
    return quoted_list([titles[pk] for pk in dict.fromkeys(named) if pk not in gone])
