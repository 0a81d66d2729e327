"""What a decision has to ask before it is carried out."""

import copy
from collections.abc import Sequence

from django import forms
from django.http import QueryDict

from accounts.actor import Actor
from memory.common.limits import TITLE_CHARS
from memory.common.refusals import Invalid
from memory.common.text import title_from
from memory.core.memories.fields import TEXTS, Fields
from memory.core.review.decisions import allowed_verdicts, may_reword, replacement
from memory.core.review.evidence import cases
from memory.core.review.items import Item, Verdict
from memory.core.review.queue import Queued
from memory.web.memories.forms import MemoryForm, ScreenedForm, approval_field


class DecisionForm(ScreenedForm):
    """Its fields depend on the verdict, and are added by `form_for`."""

    def __init__(self, data: QueryDict | None, auto_id: str) -> None:
        super().__init__(data, auto_id=auto_id)
        # The items whose memories get someone else's text, by the name of the field that asks for the title.
        self.replaced: dict[str, Item] = {}

    @property
    def asks(self) -> bool:
        return self.fields.keys() != {"not_secret"}

    @property
    def titles(self) -> list[tuple[forms.BoundField, str]]:
        """Each title field, with the title that its memory has now, unless that only repeats the old text."""
        old = {name: item.entries[0] for name, item in self.replaced.items()}
        return [
            (
                self[name],
                "" if entry.title in (title_from(entry.content), self[name].initial) else entry.title,
            )
            for name, entry in old.items()
        ]


def form_for(
    actor: Actor, queued: Sequence[Queued], verdict: Verdict, flag_id: str, data: QueryDict | None
) -> DecisionForm:
    """A merge that cannot be reworded keeps the first text, and so has nothing to ask."""
    first = queued[0][1]
    form = DecisionForm(data, auto_id=f"{verdict}-{first.key}-{len(queued)}-%s")
    if any(verdict not in allowed_verdicts(actor, item) for _, item in queued):
        return form
    if verdict == Verdict.EDIT and len(queued) > 1:
        raise Invalid("Items are edited one at a time.")
    if verdict in (Verdict.EDIT, Verdict.MERGE) and len(queued) == 1 and may_reword(actor, first):
        form.fields = {name: copy.deepcopy(MemoryForm.base_fields[name]) for name in TEXTS} | form.fields
        form.initial = {name: getattr(first.entries[0], name) for name in TEXTS}
    for _, item in queued:
        if new_text := replacement(actor, item, verdict, flag_id):
            name = "title" if len(queued) == 1 else f"title-{item.key}"
            form.fields[name] = _title_field(new_text, editable=may_reword(actor, item))
            form.replaced[name] = item
    if approved := {note.id for _, item in queued for note in item.approved_by(verdict)}:
        shown = (memory for case in cases(actor, queued) for memory in (case.memory, case.related))
        notes = [memory for memory in shown if memory and str(memory.pk) in approved]
        form.fields["importance"] = approval_field(actor, notes)
    return form


def _title_field(new_text: Fields, *, editable: bool) -> forms.Field:
    # No draft is kept: all items post to one address, so it would come back in another item's form.
    attributes = {"data-limit": TITLE_CHARS, "data-no-draft": True, "readonly": not editable}
    return forms.CharField(
        label="Title",
        required=False,
        initial=new_text["title"],
        help_text=f"Agents get it with the new text: “{new_text['content']}”",
        widget=forms.TextInput(attributes),
    )
