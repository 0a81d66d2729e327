"""Lets an import of a checkout skip the files whose import would change nothing.

An import stores a summary of each file whose sections all match their memories exactly. The next import
skips that file if neither the file, nor the import's options, nor those memories have changed since.
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

import memory
from memory.common.limits import WRITES_KEPT
from memory.common.origins import Origin
from memory.common.text import digest
from memory.common.vocabulary import Status
from memory.core.changes import Change
from memory.core.memories.fields import fields_of
from memory.core.memories.tracked import mirror_of
from memory.core.transfer.importing.matching import has_changed, matchable_memories
from memory.core.transfer.importing.reimporting import FROM_THE_FILE
from memory.core.transfer.rows import Import, Row
from memory.formats.imports.reading import holds_records
from memory.formats.imports.sources import SourceFile
from memory.models import Memory, Scope

# Another release may read the same file differently, so a summary is valid only for the code that made it.
# The hash is taken at the start, because an upgrade can replace the files under a running server.
_SOURCE_FILES = sorted(Path(memory.__file__).parent.rglob("*.py"))
_SOURCE_CODE_HASH = hashlib.sha256(b"".join(map(Path.read_bytes, _SOURCE_FILES))).hexdigest()
_SUMMARIZED_VERSION = "summarized version"


class _Summary(NamedTuple):
    """What is stored about an imported file. It holds no memory's text, since erasing leaves it alone."""

    file_hash: str
    hash_of_memories: str
    # The files whose memories hold this file's sections. A repeated section belongs to another file.
    relies_on: list[str]
    row_count: int
    warnings: list[str]


class _Memories:
    """The state of a scope's imported memories, read without their texts, which would take much longer."""

    def __init__(self, scope: Scope, repository: str) -> None:
        # For each of the repository's files: a text that describes each of its memories, by id.
        self._by_file: dict[str, dict[UUID, str]] = defaultdict(dict)
        # The file of each memory that is active and that this repository tracks.
        self.mirrored_from: dict[UUID, str] = {}
        self.tracked_count = 0
        imported = matchable_memories(scope).filter(origin__isnull=False)
        rows = imported.values_list("id", "version", "status", Cast("origin", TextField()))
        for pk, version, status, origin_json in rows:
            origin = Origin(**from_json(origin_json) or {})
            self.tracked_count += origin.is_tracked
            if origin.may_be_from(repository):
                self._by_file[origin.file][pk] = f"{pk.hex} {version} {status} {origin_json}"
                if origin.is_tracked and status == Status.ACTIVE:
                    self.mirrored_from[pk] = origin.file

    def ids(self, name: str) -> set[UUID]:
        return set(self._by_file[name])

    def hash(self, name: str) -> str:
        """A hash that changes whenever one of the file's memories does."""
        return digest("\n".join(sorted(self._by_file[name].values())))


class Skipping:
    """Finds the files that one import can skip, and then stores the summaries for the next import."""

    def __init__(self, scope: Scope, repository: str, options: object, *, enabled: bool) -> None:
        """`options` is everything besides the files that decides how they are read."""
        self._scope, self._repository, self._enabled = scope, repository, enabled
        self._options_hash = digest(repr((_SOURCE_CODE_HASH, repository, options)))
        stored = mirror_of(scope.pk, repository).files if enabled else {}
        self._earlier = {key: _Summary(*each) for key, each in stored.get(self._options_hash, {}).items()}
        # The scope's version after the last import, if its summaries covered every tracked memory.
        self._summarized_version: int | None = stored.get(_SUMMARIZED_VERSION)
        self._skipped: dict[str, _Summary] = {}
        # How many rows the skipped files have, and which memories came from them.
        self.row_count = 0
        self.memory_ids: set[UUID] = set()
        # True if every tracked memory of the scope comes from a skipped file.
        self.covers_all_tracked = False

    @property
    def known_hashes(self) -> set[str]:
        return {summary.file_hash for summary in self._earlier.values()}

    def files_to_read(self, files: Sequence[SourceFile]) -> list[SourceFile]:
        """The files that are left out get their counts and warnings from their summaries."""
        # Memories are traced to their file by its name, so two files with one name could not be told apart.
        if len({file.name for file in files}) < len(files):
            self._enabled = False
            return list(files)
        known = {file: summary for file in files if (summary := self._earlier.get(_key(file)))}
        if not known:
            return list(files)
        if len(known) == len(files) == len(self._earlier) and self._has_no_memory_changed():
            self._skip(known)
            self.covers_all_tracked = True
            return []
        memories = _Memories(self._scope, self._repository)
        skipped = {file for file in known if known[file].hash_of_memories == memories.hash(file.name)}
        # A changed file may have dropped a section that another file repeats, so read that other file too.
        while True:
            names = {file.name for file in skipped}
            if not (dependent := {file for file in skipped if not names.issuperset(known[file].relies_on)}):
                break
            skipped -= dependent
        self._skip({file: known[file] for file in skipped})
        self.memory_ids = {pk for file in skipped for pk in memories.ids(file.name)}
        self.covers_all_tracked = len(self.memory_ids) == memories.tracked_count
        return [file for file in files if file not in skipped]

    def _has_no_memory_changed(self) -> bool:
        """Whether the events show that no memory has changed since the last import.

        That is much quicker than reading the memories. It is False if events that old may have been deleted.
        """
        since = self._summarized_version
        return (
            since is not None
            and self._scope.version - since < WRITES_KEPT
            and not has_changed(self._scope, since)
        )

    def _skip(self, summaries: Mapping[SourceFile, _Summary]) -> None:
        for file, summary in summaries.items():
            self._skipped[_key(file)] = summary
            file.row_count, file.warnings = summary.row_count, summary.warnings
            self.row_count += summary.row_count

    def store_summaries(self, change: Change, result: Import) -> None:
        """Call this in the import's transaction, once the memories have been changed."""
        if not self._enabled:
            return
        summaries, rows = dict(self._skipped), iter(result.rows)
        covers_all = self.covers_all_tracked
        if read := [file for file in result.files if _key(file) not in summaries]:
            memories = _Memories(self._scope, self._repository)
            for file in read:
                own_rows = [next(rows) for _ in range(file.row_count)]
                if summary := _summary_of(file, own_rows, memories):
                    summaries[_key(file)] = summary
            names = {file.name for file in result.files if _key(file) in summaries}
            covers_all = sum(len(memories.ids(name)) for name in names) == memories.tracked_count
        # If this import changed anything, the scope's version goes up by one when it commits.
        summarized_version = self._scope.version + bool(change.events) if covers_all else None
        if (summaries, summarized_version) != (self._earlier, self._summarized_version):
            mirror = mirror_of(self._scope.pk, self._repository)
            mirror.files = {self._options_hash: summaries, _SUMMARIZED_VERSION: summarized_version}
            mirror.save()


def _key(file: SourceFile) -> str:
    """A hash of the file, and of what the import's other files decide about it."""
    return digest(repr((file.name, file.hash, file.applies, file.includes)))


def _summary_of(file: SourceFile, rows: Sequence[Row], memories: _Memories) -> _Summary | None:
    """Returns None if importing the file again might change a memory or give a new warning."""
    # An expiry depends on today's date, and the checks of a JSON, CSV or mem0 file depend on the other files.
    if any(row.memory.expires_at for row in rows) or holds_records(file.name) or file.reading.users:
        return None
    relies_on, exact = set(), set()
    for row in rows:
        stored = row.repeats or row.memory
        is_stored = row.is_new_memory or row.is_already_stored
        if not (is_stored and isinstance(stored, Memory) and stored.pk in memories.mirrored_from):
            return None
        relies_on.add(memories.mirrored_from[stored.pk])
        if fields_of(stored, FROM_THE_FILE) == fields_of(row.memory, FROM_THE_FILE):
            exact.add(stored.pk)
    if not exact.issuperset(memories.ids(file.name)):
        return None
    return _Summary(file.hash, memories.hash(file.name), sorted(relies_on), file.row_count, file.warnings)
