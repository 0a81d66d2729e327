"""What is active in a scope and what it inherits, at one version of each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar, cast
from uuid import UUID

from django.utils import timezone

from memory.core.files.drift import Mention
from memory.core.findings.places import find_place, read_quotable
from memory.core.review.items import Item
from memory.core.snapshot.entry import Correction, Document, Entry, File
from memory.core.snapshot.scopes import ScopeIndex, locked, unlocked
from memory.models import Scope

Value = TypeVar("Value")

_MOST_DERIVED_VALUES = 32


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The same object is handed out until a write or an expiry. Mappings are by id."""

    version: int
    organization_version: int
    own: Mapping[str, Entry]
    inherited: Mapping[str, Entry]
    notes: Mapping[str, Entry]
    high_bytes: int
    documents: Sequence[Document]
    files: Mapping[str, File]
    # The team's on-demand files, and the drafts that wait for review, by author and then by path.
    file_names: Sequence[str]
    drafts: Mapping[str, Mapping[str, File]]
    # The ids of an active memory's undecided flags, oldest first: those raised here, and in the organization.
    flags: Mapping[str, Sequence[str]]
    inherited_flags: Mapping[str, Sequence[str]]
    # What those flags propose for active memories, each with the author whose agents may read it. Of several
    # for one memory the last counts: the newest, and one raised here rather than in the organization.
    corrections: Sequence[tuple[str, Correction]]
    # What a text names that the code maps no longer have.
    mentions: Mapping[str, Sequence[Mention]]
    # Those of them that no reviewer has kept as they are.
    drifted: Sequence[Item]
    # The findings that are stored as questions and read as open, because their quote stands in a source.
    answered_questions: Sequence[UUID]
    # How many findings read as open, by the author whose agents may read them.
    open_findings: Mapping[str, int]

    _derived: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def derive(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Compute a value once for this snapshot, and share it between requests. Do not change the value.

        `key` must be small, and must include everything besides the snapshot that the value depends on.
        """
        try:
            return cast(Value, self._derived[key])
        except KeyError:
            value = compute()
        if len(self._derived) >= _MOST_DERIVED_VALUES:
            self._derived.clear()
        return cast(Value, self._derived.setdefault(key, value))

    def entry(self, memory_id: str) -> Entry | None:
        return self.own.get(memory_id) or self.inherited.get(memory_id) or self.notes.get(memory_id)

    @cached_property
    def memories(self) -> list[Entry]:
        """Already in order, which makes each briefing's own sort a single pass."""
        return sorted([*self.inherited.values(), *self.own.values()], key=attrgetter("sort_key"))

    @cached_property
    def notes_by_author(self) -> Mapping[str, Sequence[Entry]]:
        found = defaultdict(list)
        for note in self.notes.values():
            for author in note.authors:
                found[author].append(note)
        return dict(found)


def current_snapshot(scopes: Sequence[Scope]) -> Snapshot:
    """While nothing has changed it takes no lock, so no analysis holds it up."""
    found, now = unlocked(scopes), timezone.now()
    if not any(index.entries.is_due(now) for index in found):
        last = _last(found)
        if last and last.version >= scopes[-1].version and last.organization_version >= scopes[0].version:
            return last
    with locked(scopes, prepare_snapshot) as indexes:
        return snapshot_of(indexes)


def prepare_snapshot(scope: Scope, index: ScopeIndex) -> None:
    if index.questions:
        read_quotable(scope, index)


def _last(indexes: Sequence[ScopeIndex]) -> Snapshot | None:
    """An expiry makes new dicts, and no new version."""
    *wider, index = indexes
    last = index.snapshot
    if last and last.own is index.entries.memories:
        return last if all(last.inherited is found.entries.memories for found in wider) else None
    return None


def snapshot_of(indexes: Sequence[ScopeIndex]) -> Snapshot:
    *wider, index = indexes
    versions = (index.version or 0, indexes[0].version or 0)
    if (last := _last(indexes)) and (last.version, last.organization_version) == versions:
        return last
    documents = [document for found in indexes for document in found.files.documents.values()]
    answered = {pk: author for pk, (author, quote) in index.questions.items() if find_place(indexes, quote)}
    entries = [index.entries.notes, *(found.entries.memories for found in indexes)]
    drifted = index.doubts.drifted(documents, *(found.values() for found in entries))
    index.snapshot = Snapshot(
        *versions,
        own=index.entries.memories,
        inherited=wider[0].entries.memories if wider else {},
        notes=index.entries.notes,
        high_bytes=sum(found.entries.high_bytes for found in indexes),
        documents=documents,
        files={pk: file for found in indexes for pk, file in found.files.files.items()},
        file_names=index.files.on_demand_names,
        drafts=index.files.drafts,
        flags={pk: ids for pk, ids in index.doubts.flags.items() if any(pk in found for found in entries)},
        inherited_flags={
            pk: ids for i in wider for pk, ids in i.doubts.flags.items() if pk in i.entries.memories
        },
        corrections=[
            (author, correction)
            for found in indexes
            for author, correction in found.doubts.corrections
            if any(correction.memory_id in home.entries.memories for home in indexes)
        ],
        mentions={item.subject.id: item.mentions for item in drifted},
        drifted=[item for item in drifted if item.key not in index.doubts.kept],
        answered_questions=list(answered),
        open_findings=index.open_findings + Counter(answered.values()),
    )
    return index.snapshot
