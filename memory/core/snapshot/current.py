"""The `Snapshot`: an immutable view of what is active in a scope, and of what the scope inherits."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar, cast

from django.db.models import Model
from django.utils import timezone

from memory.common import knowledge_paths
from memory.common.expiry import has_passed
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.entry import Correction, Document, Entry, File
from memory.core.snapshot.scopes import ScopeIndex, locked, unlocked
from memory.models import Scope

Value = TypeVar("Value")

_MOST_DERIVED_VALUES = 64


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Every request gets the same object until the next write or expiry. The mappings are by id."""

    version: int
    organization_version: int
    own: Mapping[str, Entry]
    inherited: Mapping[str, Entry]
    notes: Mapping[str, Entry]
    # The bytes of all the high-importance memories.
    high_bytes: int
    documents: Sequence[Document]
    files: Mapping[str, File]
    # The scope's drafts that wait for review, by author and then by path.
    drafts: Mapping[str, Mapping[str, File]]
    # The ids of each active memory's undecided flags, oldest first: raised here, and in the organization.
    flags: Mapping[str, Sequence[str]]
    inherited_flags: Mapping[str, Sequence[str]]
    # What those flags propose, each with the author whose agents may read it. If a memory has several, the
    # last one wins. They are oldest first, with the project's after the organization's.
    corrections: Sequence[tuple[str, Correction]]
    # The scopes that it was made from. They are for `derive`, and their settings may be out of date.
    scopes: Sequence[Scope] = field(repr=False)
    _changed_at: Mapping[str, int] = field(repr=False)
    derived: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    # A lock for each value that is being computed, so that other requests wait for it and do not repeat it.
    _computing: dict[Hashable, threading.Lock] = field(default_factory=dict, repr=False)

    def derive(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Compute a value once for this snapshot, and share it between requests. Do not change the value.

        `key` must be small, and must include everything besides the snapshot that the value depends on.
        """
        if (value := self.derived.get(key)) is None:
            try:
                with self._computing.setdefault(key, threading.Lock()):
                    value = self._derive_once(key, compute)
            finally:
                self._computing.pop(key, None)
        return cast(Value, value)

    def _derive_once(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        # Another request may have computed it while this one waited for the lock.
        if (value := self.derived.get(key)) is None:
            value = compute()
            if len(self.derived) >= _MOST_DERIVED_VALUES:
                self.derived.clear()
            value = self.derived.setdefault(key, value)
        return cast(Value, value)

    def last_change(self, model: type[Model]) -> int:
        """A version number that stays the same for as long as the scope's rows of this model do."""
        return self._changed_at.get(str(model._meta.model_name), self._changed_at[""])

    def entry(self, memory_id: str) -> Entry | None:
        return self.own.get(memory_id) or self.inherited.get(memory_id) or self.notes.get(memory_id)

    @cached_property
    def memory_versions(self) -> Mapping[str, int]:
        """Each memory's version by its id, for a caller that checks hundreds. Notes are left out."""
        return {memory.id: memory.version for memory in (*self.inherited.values(), *self.own.values())}

    @cached_property
    def memories(self) -> list[Entry]:
        """The own and inherited memories, in a briefing's order, which is the same in every worker."""
        return sorted([*self.inherited.values(), *self.own.values()], key=attrgetter("sort_key"))

    @cached_property
    def file_names(self) -> Sequence[str]:
        """The paths of the scope's own on-demand files, without drafts."""
        organization = self.scopes[-1].is_organization
        own = {
            file.path for file in self.files.values() if file.organization == organization and not file.author
        }
        return sorted(own - {knowledge_paths.CONTEXT, knowledge_paths.RULES}, key=knowledge_paths.order)

    @cached_property
    def notes_by_author(self) -> Mapping[str, Sequence[Entry]]:
        found = defaultdict(list)
        for note in self.notes.values():
            for author in note.authors:
                found[author].append(note)
        return dict(found)


def current_snapshot(scopes: Sequence[Scope]) -> Snapshot:
    """Returns the snapshot. It takes no lock if nothing changed, so building an index cannot delay it."""
    indexes, time = unlocked(scopes), timezone.now()
    pairs = zip(indexes, scopes, strict=True)
    is_current = all(index.is_at(scope) and not has_passed(index.next_expiry, time) for index, scope in pairs)
    if is_current and (last := _latest(indexes)):
        return last
    with locked(scopes) as indexes:
        return snapshot_of(scopes, indexes)


def last_made_snapshot(scope: Scope) -> Snapshot | None:
    """This worker's last snapshot of the scope, which may be out of date. It never waits for an index."""
    return cast(Snapshot | None, unlocked([scope])[0].latest[1])


def _latest(indexes: Sequence[ScopeIndex]) -> Snapshot | None:
    """The snapshot that was made last, unless one of the indexes has changed since."""
    states, snapshot = indexes[-1].latest
    return snapshot if states == [index.state for index in indexes] else None


def snapshot_of(scopes: Sequence[Scope], indexes: Sequence[ScopeIndex]) -> Snapshot:
    """The caller must hold the locks of the indexes."""
    if last := _latest(indexes):
        return last
    *wider, index = indexes
    own, notes = index.memories.copy(), index.notes[EVERY_AUTHOR].copy()
    inherited = wider[0].memories.copy() if wider else {}
    snapshot = Snapshot(
        version=index.version or 0,
        organization_version=indexes[0].version or 0,
        own=own,
        inherited=inherited,
        notes=notes,
        high_bytes=sum(sum(each.high_sizes.values()) for each in indexes),
        documents=[document for each in indexes for document in each.documents],
        files={pk: f for each in indexes for group in each.files.values() for pk, f in group.members.items()},
        drafts={
            author: {file.path: file for file in group.members.values()}
            for author, group in index.files.items()
            if author
        },
        flags={pk: ids for pk, ids in index.flags.items() if pk in own or pk in inherited or pk in notes},
        inherited_flags={pk: ids for each in wider for pk, ids in each.flags.items() if pk in inherited},
        corrections=[
            (author, correction)
            for each in indexes
            for author, correction in each.corrections
            if correction.memory_id in own or correction.memory_id in inherited
        ],
        # Copies, because a write raises the version on its `Scope` object even if it is then rolled back.
        scopes=[copy(scope) for scope in scopes],
        _changed_at=dict(index.changed_at),
    )
    index.latest = ([each.state for each in indexes], snapshot)
    return snapshot
