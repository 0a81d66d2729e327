"""Lets an import of a checkout skip the files whose import would change nothing.

Such an import keeps a record of each file that it has left fully in step with its memories. The next one
skips a file if neither the file, nor the import's options, nor those memories have changed since.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

import memory
from memory.common.origins import Origin
from memory.common.text import digest
from memory.common.vocabulary import Status
from memory.core.memories.tracked import mirror_of
from memory.core.transfer.importing.matching import matchable_memories
from memory.core.transfer.rows import Import, Row
from memory.formats.imports.reading import holds_records
from memory.formats.imports.sources import SourceFile
from memory.models import Memory, Scope

# Another release may read the same file differently, so a record is valid only for the code that made it.
_SOURCES = sorted(Path(memory.__file__).parent.rglob("*.py"))
_CODE = hashlib.sha256(b"".join(map(Path.read_bytes, _SOURCES))).hexdigest()
_text_and_patterns = attrgetter("title", "content", "paths", "commands")


class _Record(NamedTuple):
    file_hash: str
    # The `_Memories.state` of the memories that came from the file.
    state: str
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

    def state(self, name: str) -> str:
        """A hash that changes whenever one of the file's memories does."""
        return digest("\n".join(sorted(self._by_file[name].values())))


class Skipping:
    """Finds the files that one import can skip, and then stores the records for the next."""

    def __init__(self, scope: Scope, repository: str, options: object, *, is_wanted: bool) -> None:
        """`options` is everything else that decides how a file is read."""
        self._scope, self._repository, self._options = scope, repository, options
        self._is_wanted = is_wanted
        stored = mirror_of(scope.pk, repository).files if is_wanted else {}
        self._earlier = {key: _Record(*record) for key, record in stored.items()}
        self._skipped: dict[str, _Record] = {}
        # The skipped files' number of rows, their memories, and whether the scope tracks no other memory.
        self.row_count = 0
        self.memory_ids: set[UUID] = set()
        self.covers_all_tracked = False

    @property
    def known_hashes(self) -> set[str]:
        return {record.file_hash for record in self._earlier.values()}

    def _key(self, file: SourceFile) -> str:
        """A hash of all that decides a file's rows and warnings. Other files can change where it applies."""
        about = file.name, file.hash, file.applies, file.includes, file.missing
        return digest(repr((_CODE, self._repository, self._options, *about)))

    def choose(self, files: Sequence[SourceFile]) -> list[SourceFile]:
        """Returns the files that must be read. The others get their counts and warnings from the records."""
        known = {file: record for file in files if (record := self._earlier.get(self._key(file)))}
        if not known:
            return list(files)
        memories = _Memories(self._scope, self._repository)
        skipped = {file for file, record in known.items() if record.state == memories.state(file.name)}
        # If a file that is read gives up a section, a file that repeats that section must take it over.
        while True:
            names = {file.name for file in skipped}
            if not (dependent := {file for file in skipped if not names.issuperset(known[file].relies_on)}):
                break
            skipped -= dependent
        for file in skipped:
            self._skipped[self._key(file)] = record = known[file]
            file.row_count, file.warnings = record.row_count, record.warnings
            self.row_count += record.row_count
            self.memory_ids |= memories.ids(file.name)
        self.covers_all_tracked = len(self.memory_ids) == memories.tracked_count
        return [file for file in files if file not in skipped]

    def store_records(self, result: Import) -> None:
        """Call this in the import's transaction, once it has changed all that it will."""
        if not self._is_wanted:
            return
        records, rows = dict(self._skipped), iter(result.rows)
        if read := [file for file in result.files if self._key(file) not in records]:
            memories = _Memories(self._scope, self._repository)
            for file in read:
                own_rows = [next(rows) for _ in range(file.row_count)]
                if record := _record_of(file, own_rows, memories):
                    records[self._key(file)] = record
        if records != self._earlier:
            mirror = mirror_of(self._scope.pk, self._repository)
            mirror.files = records
            mirror.save()


def _record_of(file: SourceFile, rows: Sequence[Row], memories: _Memories) -> _Record | None:
    """Returns None if importing the file again might do or say something, as when a memory was edited."""
    # Rows with an expiry depend on the date, and records on the user and the project that they name.
    if holds_records(file.name) or file.reading.users or any(row.memory.expires_at for row in rows):
        return None
    relies_on, exact = set(), set()
    for row in rows:
        stored = row.repeats or row.memory
        is_stored = row.is_new_memory or row.is_already_stored
        if not (is_stored and isinstance(stored, Memory) and stored.pk in memories.mirrored_from):
            return None
        relies_on.add(memories.mirrored_from[stored.pk])
        if _text_and_patterns(stored) == _text_and_patterns(row.memory):
            exact.add(stored.pk)
    if not exact.issuperset(memories.ids(file.name)):
        return None
    return _Record(file.hash, memories.state(file.name), sorted(relies_on), file.row_count, file.warnings)
