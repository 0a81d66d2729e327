"""Setting a finding or a code map aside when it is deleted, and taking it out again for Undo."""

from collections.abc import Iterator
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from memory.core.changes import Change, State
from memory.models import Action, CodeMap, Deleted, Finding

Kept = TypeVar("Kept", Finding, CodeMap)

KEPT_SUBJECTS = ("finding", "codemap")


def set_aside(change: Change, thing: Finding | CodeMap, state: State) -> None:
    values = {field.attname: getattr(thing, field.attname) for field in thing._meta.fields}
    Deleted.objects.create(
        id=thing.pk,
        scope_id=thing.scope_id,
        batch=change.batch,
        subject=thing._meta.model_name or "",
        # The encoder would round times to milliseconds.
        values={name: v.isoformat() if isinstance(v, datetime) else v for name, v in values.items()},
        deleted_at=change.now,
    )
    change.record(thing.scope_id, thing, Action.DELETE, before=state)
    type(thing).objects.filter(pk=thing.pk).delete()


def deleted_in(batch: UUID, model: type[Kept]) -> Iterator[Kept]:
    """As they were, and unsaved."""
    for row in Deleted.objects.filter(batch=batch, subject=model._meta.model_name):
        yield model(**{f.attname: f.to_python(row.values[f.attname]) for f in model._meta.fields})


def put_back(change: Change, thing: Finding | CodeMap, state: State) -> None:
    Deleted.objects.filter(pk=thing.pk).delete()
    thing.save(force_insert=True)
    change.record(thing.scope_id, thing, Action.UNDO, after=state)
