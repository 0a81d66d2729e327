"""One scope's active memories, notes, files and flags in memory, kept current by reading its events."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from operator import attrgetter
from typing import Any, Self
from uuid import UUID

from django.utils import timezone

from memory.common import knowledge_paths, limits
from memory.common.expiry import has_passed
from memory.common.vocabulary import Source, Status
from memory.core.changes import in_chunks
from memory.core.snapshot import cache
from memory.core.snapshot.authors import EVERY_AUTHOR, authors_of
from memory.core.snapshot.entry import Correction, Document, DocumentKind, Entry, File, Tier, entry_of
from memory.core.snapshot.groups import TEXTS_A_TURN, Group
from memory.database.direct_sql import execute, places, select
from memory.models import Decision, Fact, Flag, KnowledgeFile, Memory, Scope

logger = logging.getLogger(__name__)

_FIELDS = ("id", "created_at", "origin", "repeat_key", *(field.name for field in Fact._meta.fields))
_CHANGED = "SELECT DISTINCT subject, subject_id FROM memory_event WHERE scope_id = %s AND scope_version > %s"
_WRITE = "SELECT 1 FROM memory_event WHERE scope_id = %s AND scope_version = %s AND batch = %s LIMIT 1"
# An index of files takes about this many bytes for each byte of their text.
_FILE_INDEX_FACTOR = 4
# What each different word adds to an index.
_TERM_BYTES = 200


class TurnLock:
    """A lock that goes to a waiting thread next. A plain lock, taken in a loop, starves other threads."""

    def __init__(self) -> None:
        self._next, self._held = threading.Lock(), threading.Lock()

    def __enter__(self) -> None:
        with self._next:
            self._held.acquire()

    def __exit__(self, *_: object) -> None:
        self._held.release()

    def locked(self) -> bool:
        return self._held.locked()


class ScopeIndex:
    """One scope's active data in memory. Use it only through `locked`."""

    def __init__(self) -> None:
        self.lock = TurnLock()
        self.clear()

    def __enter__(self) -> Self:
        self.lock.__enter__()
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error:
            # A half-loaded index would miss later events, and so could go on serving erased text.
            self.clear()
        self.lock.__exit__()

    def clear(self) -> None:
        # Replaced before every change, so that a reader can tell without the lock that a snapshot is old.
        self.state = object()
        # The latest snapshot, with the states of the indexes that it was made from.
        self.latest: tuple[list[object], Any] = ([], None)
        self.version: int | None = None
        self.batch: UUID | None = None
        # For each model's name, the version at which its rows last changed. The key "" is the first load.
        self.changed_at: dict[str, int] = {}
        self.next_expiry: datetime | None = None
        self.memories = Group[Entry]()
        # The bytes of each high-importance memory, by its id.
        self.high_sizes: dict[str, int] = {}
        # Notes and drafts are grouped by author, so that they do not affect other authors' search scores.
        # All notes are also under `EVERY_AUTHOR`, and the team's files are under "".
        self.notes = defaultdict[str, Group[Entry]](Group, {EVERY_AUTHOR: Group()})
        self.files: dict[str, Group[File]] = {"": Group()}
        self.rules_sources = Group[File]()
        self.documents: list[Document] = []
        # The ids of the undecided flags, oldest first, by the id of their memory.
        self.flags: dict[str, list[str]] = {}
        # What those flags propose, oldest first, each with the author whose agents may read it.
        self.corrections: list[tuple[str, Correction]] = []

    def notes_of(self, author: str | None) -> Group[Entry]:
        return self.notes[author or ""]

    def files_for(self, author: str | None) -> list[Group[File]]:
        """The team's files, followed by this author's drafts, or by all drafts for `EVERY_AUTHOR`."""
        return [group for by, group in self.files.items() if by in ("", author) or author == EVERY_AUTHOR]

    def is_at(self, scope: Scope) -> bool:
        return self.version == scope.version and self.batch == scope.last_batch

    def catch_up(self, scope: Scope) -> None:
        if not self.is_at(scope):
            self._follow_changes(scope)
        if self.next_expiry:
            self._drop_expired(timezone.now())

    def _follow_changes(self, scope: Scope) -> None:
        if self.version is not None and self.version < scope.version - limits.WRITES_KEPT:
            # The events since this version may have been deleted, so start again.
            self.clear()
        if self.batch and not execute(_WRITE, scope.pk, self.version, self.batch):
            # The last write that this index saw is no longer in the database.
            logger.warning("The database has been restored from an older copy, so all indexes start afresh.")
            cache.forget_all()
            self.clear()
        if self.version is None:
            self.load_entries(scope)
            self.load_files(scope)
            self._load_flags(scope)
            self.version = self.changed_at[""] = scope.version
            self.batch = scope.last_batch
        elif self.version < scope.version:
            self.state = object()
            changed = defaultdict(list)
            for model_name, pk in execute(_CHANGED, scope.pk, self.version):
                changed[model_name].append(UUID(str(pk)))
            self._reload_entries(scope, changed.get(Memory._meta.model_name, []))
            if KnowledgeFile._meta.model_name in changed:
                self.load_files(scope)
            if changed.keys() & {Flag._meta.model_name, Decision._meta.model_name}:
                self._load_flags(scope)
            self.changed_at |= dict.fromkeys(changed, scope.version)
            self.version, self.batch = scope.version, scope.last_batch

    def load_entries(self, scope: Scope) -> None:
        """Load every active memory and note, in place of any that are loaded."""
        self.memories, self.notes = Group(), defaultdict(Group, {EVERY_AUTHOR: Group()})
        self.high_sizes = {}
        active = scope.memories.filter(status=Status.ACTIVE)
        self._add_rows(scope, list(active.values_list(*_FIELDS, named=True)))

    def _reload_entries(self, scope: Scope, ids: Sequence[UUID]) -> None:
        loaded = len(self.memories.members) + len(self.notes[EVERY_AUTHOR].members)
        if len(ids) > max(TEXTS_A_TURN, loaded // 2):
            # Starting again is quicker than reading most of the memories by id and updating the indexes.
            self.load_entries(scope)
            return
        # Select by id alone. If the query names the scope too, SQLite reads all of the scope's rows.
        sql = f"SELECT scope_id, status, {', '.join(_FIELDS)} FROM memory_memory WHERE id IN "
        rows = [row for pks in in_chunks(ids) for row in select(Memory, f"{sql}({places(pks)})", *pks)]
        for pk in ids:
            self._remove(str(pk))
        active = [row for row in rows if row.scope_id == scope.pk and row.status == Status.ACTIVE]
        self._add_rows(scope, active)

    def _add_rows(self, scope: Scope, rows: Sequence[Any]) -> None:
        authors = authors_of([row.id for row in rows if row.source == Source.LEARNED])
        for row in rows:
            created = row.created_at.timestamp()
            entry = entry_of(row, str(row.id), scope.is_organization, created, authors.get(row.id, ()))
            if entry.learned:
                for author in (EVERY_AUTHOR, *entry.authors):
                    self.notes[author].add(entry)
            else:
                self.memories.add(entry)
            if entry.tier is Tier.HIGH_MEMORY:
                self.high_sizes[entry.id] = entry.size
            if entry.expires_at:
                self.next_expiry = min(entry.expires_at, self.next_expiry or entry.expires_at)

    def _remove(self, memory_id: str) -> None:
        self.memories.remove(memory_id)
        self.high_sizes.pop(memory_id, None)
        if note := self.notes[EVERY_AUTHOR].members.get(memory_id):
            for author in (EVERY_AUTHOR, *note.authors):
                self.notes[author].remove(memory_id)

    def _drop_expired(self, time: datetime) -> None:
        """Drop expired memories by checking the time, because the write that archives them may fail."""
        if not has_passed(self.next_expiry, time):
            return
        self.state = object()
        entries = self.memories.members | self.notes[EVERY_AUTHOR].members
        ends = {pk: entry.expires_at for pk, entry in entries.items() if entry.expires_at}
        for pk, end in ends.items():
            if end <= time:
                self._remove(pk)
        self.next_expiry = min((end for end in ends.values() if end > time), default=None)

    def load_files(self, scope: Scope) -> None:
        """Read the text of the always-loaded files only. An index reads the others when it needs them."""
        live = scope.files.filter(trashed_at=None)
        rules = DocumentKind.ORGANIZATION_RULES if scope.is_organization else DocumentKind.RULES
        kinds = {knowledge_paths.CONTEXT: DocumentKind.CONTEXT, knowledge_paths.RULES: rules}
        self.documents = [
            Document(str(row.pk), row.version, kinds[row.path], row.content)
            for row in live.filter(path__in=kinds).exclude(content="")
        ]
        by_author, rules_sources = defaultdict[str, dict[str, File]](dict, {"": {}}), {}
        for row in live.only("scope", "version", "path", "author", "rules_source", "size"):
            file = File(str(row.pk), row.version, row.path, scope.is_organization, row.author, row.size)
            by_author[row.author][file.id] = file
            if row.is_rules_source:
                rules_sources[file.id] = file
        self.files = {author: self.files.get(author) or Group() for author in by_author}
        for author, files in by_author.items():
            self.files[author].replace_all(files)
        self.rules_sources.replace_all(rules_sources)

    def _load_flags(self, scope: Scope) -> None:
        self.flags, self.corrections = {}, []
        undecided = scope.flags.filter(decision=None).order_by("created_at")
        for flag in undecided.select_related("key").defer("reason"):
            self.flags.setdefault(str(flag.memory_id), []).append(str(flag.pk))
            if flag.correction and (flag.key or flag.by_a_person):
                correction = Correction(str(flag.pk), str(flag.memory_id), flag.correction)
                self.corrections.append((flag.key.author if flag.key else EVERY_AUTHOR, correction))

    def keep_within_budget(self, scope_id: UUID) -> None:
        """Estimate the size from the texts' length. Each index of them adds about a third as much."""
        file_groups = [*self.files.values(), self.rules_sources]
        texts = [each.text for each in self.documents] + [each.text for _, each in self.corrections]
        # An empty scope takes about as much as 15 items, and each empty index as much as 3.
        items = 15 + len(self.flags) + 3 * len(self.memories.indexes)
        items += sum(len(group.members) for group in file_groups)
        size = cache.estimated_bytes(items, sum(map(len, texts)))
        for group in filter(attrgetter("members"), (self.memories, *self.notes.values())):
            size += cache.estimated_bytes(len(group.members), group.length)
            size += cache.estimated_bytes(len(group.members), group.length // 3) * len(group.indexes)
            size += _TERM_BYTES * group.term_count
        file_indexes = sum(
            _FILE_INDEX_FACTOR * group.length * len(group.indexes) + _TERM_BYTES * group.term_count
            for group in file_groups
        )
        if file_indexes and not cache.fits(size + file_indexes):
            # Give up the indexes of the files first, because briefings do not need them.
            cache.note_eviction(file_indexes)
            file_indexes = 0
            for files in file_groups:
                files.indexes.clear()
        cache.keep(scope_id, self, size + file_indexes)


def unlocked(scopes: Sequence[Scope]) -> list[ScopeIndex]:
    """The scopes' indexes as they are: perhaps out of date, or in the middle of a change."""
    return [cache.get(scope.pk, ScopeIndex) for scope in scopes]


@contextmanager
def locked(
    scopes: Sequence[Scope], prepare: Callable[[Scope, ScopeIndex], bool | None] = lambda scope, index: None
) -> Iterator[list[ScopeIndex]]:
    """Bring the scopes' indexes up to date, and hold all their locks.

    Keep the block short, because every project needs the organization's lock. Do slow work in `prepare`,
    which runs first for each index under only that index's lock. If it returns True, waiting threads get a
    turn and then it is called again.
    """
    indexes = unlocked(scopes)
    for scope, index in zip(scopes, indexes, strict=True):
        unfinished: bool | None = True
        while unfinished:
            with index:
                index.catch_up(scope)
                unfinished = prepare(scope, index)
    with ExitStack() as locks:
        # Take the organization's lock last, so that nobody holds it while waiting for a busy project.
        for scope, index in zip(reversed(scopes), reversed(indexes), strict=True):
            locks.enter_context(index).catch_up(scope)
            locks.callback(index.keep_within_budget, scope.pk)
        yield indexes
