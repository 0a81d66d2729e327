"""Setting a finding or a code map aside when it is deleted, and taking it out again for Undo."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from django.db.models import QuerySet

from memory.core.changes import Change, State, in_chunks
from memory.models import Action, CodeMap, Deleted, Finding, Scope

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
    return _as_they_were(Deleted.objects.filter(batch=batch), model)


def findings_in(scopes: QuerySet[Scope]) -> Iterator[Finding]:
    return _as_they_were(Deleted.objects.filter(scope__in=scopes), Finding)


def _as_they_were(rows: QuerySet[Deleted], model: type[Kept]) -> Iterator[Kept]:
    """They are not saved."""
    for row in rows.filter(subject=model._meta.model_name):
        yield model(**{f.attname: f.to_python(row.values[f.attname]) for f in model._meta.fields})


def forget(things: Sequence[Finding | CodeMap]) -> None:
    for chunk in in_chunks(things):
        Deleted.objects.filter(pk__in=[thing.pk for thing in chunk]).delete()


def put_back(change: Change, thing: Finding | CodeMap, state: State) -> None:
    forget([thing])
    thing.save(force_insert=True)
    change.record(thing.scope_id, thing, Action.UNDO, after=state)
