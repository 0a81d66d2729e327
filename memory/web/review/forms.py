"""What a decision has to ask before it is carried out."""

import copy
from collections.abc import Sequence

from django import forms
from django.http import QueryDict

from accounts.actor import Actor
from accounts.refusals import Invalid, Refusal
from memory.core.memories.notes import approve
from memory.core.review.evidence import cases
from memory.core.review.queue import Queued
from memory.models import Memory
from memory.rules.review import Verdict
from memory.rules.vocabulary import Importance
from memory.web.feedback import naming
from memory.web.memories.forms import MemoryForm

_APPROVING = (Verdict.APPROVE, Verdict.ACCEPT, Verdict.EDIT)


def form_for(actor: Actor, queued: Sequence[Queued], verdict: Verdict, data: QueryDict | None) -> forms.Form:
    """It has no fields if there is nothing to ask. Several merges keep each first text as it is."""
    first = queued[0][1]
    form = forms.Form(data, auto_id=f"{verdict}-{first.key}-{len(queued)}-%s")
    if any(verdict not in item.verdicts for _, item in queued):
        return form
    if verdict == Verdict.EDIT and len(queued) > 1:
        raise Invalid("Items are edited one at a time.")
    if verdict in (Verdict.EDIT, Verdict.MERGE) and len(queued) == 1:
        for name in ("title", "content", "not_secret"):
            form.fields[name] = copy.deepcopy(MemoryForm.base_fields[name])
        form.initial = {"title": first.entries[0].title, "content": first.entries[0].content}
    if verdict in _APPROVING and (about_notes := [entry for entry in queued if entry[1].is_note]):
        notes = [case.memory for case in cases(actor, about_notes) if case.memory]
        choices = [(level.value, f"{level.title()}: {_cost(actor, notes, level)}") for level in Importance]
        form.fields["importance"] = forms.CharField(
            initial=Importance.MEDIUM.value, widget=forms.RadioSelect(choices=choices)
        )
    return form


def _cost(actor: Actor, notes: Sequence[Memory], importance: Importance) -> str:
    try:
        pruned = approve(actor, notes, importance, dry_run=True).pruned
    except Refusal as refusal:
        return refusal.message
    return f"prunes {naming([memory.title for memory in pruned])}" if pruned else "prunes nothing"
