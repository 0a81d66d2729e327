"""What a decision has to ask before it is carried out."""

import copy
from collections.abc import Sequence

from django import forms
from django.http import QueryDict

from accounts.actor import Actor
from accounts.refusals import Invalid
from memory.core.memories.fields import TEXTS
from memory.core.review.decisions import allowed_verdicts, may_reword
from memory.core.review.evidence import cases
from memory.core.review.queue import Queued
from memory.rules.review import Verdict
from memory.web.memories.forms import MemoryForm, ScreenedForm, approval_field


def form_for(actor: Actor, queued: Sequence[Queued], verdict: Verdict, data: QueryDict | None) -> forms.Form:
    """It has no fields if there is nothing to ask. A merge that cannot be reworded keeps the first text."""
    first = queued[0][1]
    form = forms.Form(data, auto_id=f"{verdict}-{first.key}-{len(queued)}-%s")
    if any(verdict not in allowed_verdicts(actor, item) for _, item in queued):
        return form
    if verdict == Verdict.EDIT and len(queued) > 1:
        raise Invalid("Items are edited one at a time.")
    if verdict in (Verdict.EDIT, Verdict.MERGE) and len(queued) == 1 and may_reword(actor, first):
        form = ScreenedForm(data, auto_id=form.auto_id)
        form.fields = {name: copy.deepcopy(MemoryForm.base_fields[name]) for name in TEXTS} | form.fields
        form.initial = {name: getattr(first.entries[0], name) for name in TEXTS}
    if approved := {note.id for _, item in queued for note in item.approved_by(verdict)}:
        shown = (memory for case in cases(actor, queued) for memory in (case.memory, case.related))
        notes = [memory for memory in shown if memory and str(memory.pk) in approved]
        form.fields["importance"] = approval_field(actor, notes)
    return form
