"""Matches the rows of an import to the memories of earlier imports.

Throughout this package, a `row` is a section of an uploaded file, and `old` is a `StoredMemory`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from uuid import UUID

from django.db.models import QuerySet

from memory.common.origins import Origin
from memory.common.text import content_key, repeat_key, squeeze
from memory.common.vocabulary import ArchiveReason, Source, Status
from memory.core.transfer.rows import Import, Row
from memory.models import Action, Event, Memory, Revision, Scope

PATTERN_FIELDS = ("paths", "commands")
_FIELDS_IF_SKIPPED = ("scope", "status", "content", "origin", "repeat_key", "created_at")
_patterns = attrgetter(*PATTERN_FIELDS)
# The fraction of their words that two texts must share to match: under the same heading, or under another.
_REWORDED = 0.5
_RENAMED = 0.7
_MOST_COMPARISONS = 250_000
_PART = re.compile(r" › .*| \((?:part )?\d+\)$")


@dataclass(eq=False)
class StoredMemory:
    """A memory that is already in the scope, with its history and the file section that it came from."""

    memory: Memory
    # The earlier versions, oldest first, followed by the memory itself.
    versions: list[Memory | Revision]
    # If the memory has no stored origin, `Matching` fills this in when it recognizes the text.
    origin: Origin

    @cached_property
    def keys(self) -> list[str]:
        """A hash of each version's content, to compare with `Draft.text_key`."""
        return [content_key(version.content) for version in self.versions]

    @property
    def is_edited(self) -> bool:
        return self.memory.repeat_key != self.origin.repeat_key

    @property
    def may_be_overwritten(self) -> bool:
        """Whether an import may overwrite the memory: it is active, and nobody has edited or moved it."""
        return self.memory.status == Status.ACTIVE and not self.is_edited and not self.origin.moved


def matchable_memories(scope: Scope) -> QuerySet[Memory]:
    """The memories that a row can be matched to: no notes, and none that is deleted or has left git."""
    memories = scope.memories.filter(source=Source.MANUAL).exclude(status=Status.TRASHED)
    return memories.exclude(archive_reason=ArchiveReason.REMOVED)


def load_stored(scope: Scope, skipped_ids: Container[UUID] = ()) -> list[StoredMemory]:
    """Loads the matchable memories, preferred matches first: imported, then active, then newest.

    The memories of skipped files get only a few fields. `load_remaining_fields` completes them.
    """
    memories = matchable_memories(scope)
    earlier: dict[UUID, list[Memory | Revision]] = defaultdict(list)
    for revision in Revision.objects.filter(memory__in=memories).order_by("version"):
        earlier[revision.memory_id].append(revision)
    loaded = list(memories.only(*_FIELDS_IF_SKIPPED) if skipped_ids else memories.defer("folded"))
    if skipped_ids:
        whole = memories.defer("folded").in_bulk([each.pk for each in loaded if each.pk not in skipped_ids])
        loaded = [*whole.values(), *(each for each in loaded if each.pk in skipped_ids)]
    stored = [
        StoredMemory(memory, [*earlier[memory.pk], memory], Origin(**memory.origin or {}))
        for memory in loaded
    ]
    return sorted(stored, key=_preference)


def load_remaining_fields(stored: Sequence[StoredMemory], rows: Sequence[Row]) -> None:
    """Replaces each partly loaded memory that a row repeats with the whole memory.

    Django would otherwise load the deferred fields with one query for each field of each memory.
    """
    partial = [old for old in stored if "title" in old.memory.get_deferred_fields()]
    if not partial:
        return
    keys = {key for row in rows for key in row.repeat_keys()}
    repeated = {
        old.memory.pk: old for old in partial if keys & {old.memory.repeat_key, *old.origin.section_keys}
    }
    for pk, memory in Memory.objects.defer("folded").in_bulk(repeated).items():
        repeated[pk].memory = repeated[pk].versions[-1] = memory


def _preference(old: StoredMemory) -> tuple[bool, bool, float, int]:
    memory = old.memory
    return not old.origin.file, memory.status != Status.ACTIVE, -memory.created_at.timestamp(), memory.pk.int


def has_changed(scope: Scope, version: int) -> bool:
    """Whether any memory has changed since this version of the scope. Agents' notes do not count."""
    later = scope.events.filter(scope_version__gt=version, subject="memory")
    return later.exclude(action__in=[Action.REMEMBER, Action.SHARE, Action.TRIM]).exists()


class Matching:
    """Pairs each row with at most one stored memory, trying the most reliable evidence first."""

    def __init__(
        self,
        scope: Scope,
        stored: list[StoredMemory],
        result: Import,
        *,
        checkout: bool,
        repository: str,
        skipped_ids: Container[UUID],
    ) -> None:
        self.stored = stored
        # The memories of the files that the import skips. They have no row, and stay as they are.
        self.skipped = {old for old in stored if old.memory.pk in skipped_ids}
        # Ignore other repositories' memories, since their files often have the same names and headings.
        self._own = [old for old in stored if old not in self.skipped and old.origin.may_be_from(repository)]
        # The memory that each row was matched to, by the row's index.
        self.pairs: dict[int, StoredMemory] = {}
        self._rows = [row for row in result.rows if row.may_update]
        self._assign_missing_origins(result.rows)
        names = {file.name for file in result.files}
        earlier: set[StoredMemory] = set()
        if not checkout:
            earlier = {old for name in names for old in self._from_earlier_versions(name, repository)}
        # These memories came from the uploaded files. Any that stay unpaired have lost their section.
        self.unpaired = [
            old
            for old in self._own
            if old in earlier or (checkout and (old.origin.file in names or old.origin.checkout))
        ]
        self._accept_exported_edits()
        # First pair what has not changed at all. Then pair by equal text: under the same heading, and then
        # anywhere in the same file.
        self._pair_equal(_whole_section, lambda old: old.may_be_overwritten and _whole_section(old))
        self._pair_equal(_section_of, _section_of)
        self._pair_equal(lambda row: row.origin.file, lambda old: old.origin.file)
        # If a section changes in git after its memory was archived, it is imported as a new memory.
        self.unpaired = [
            old for old in self.unpaired if old.memory.status == Status.ACTIVE or not old.origin.is_tracked
        ]
        self._pair_by_heading()
        self._leave_out_repeats()
        # Then look for sections that were moved to another file, and for those that were reworded.
        self._pair_equal(lambda row: row.memory.title, lambda old: old.versions[0].title)
        self._pair_similar(self.unpaired, self._overlap_needed)
        self._pair_without_origin(scope)
        self._accept_exported_titles()

    def forget(self, old: StoredMemory) -> None:
        """Takes a memory out of this import, so that it is neither updated nor counted as gone."""
        self.pairs = {index: other for index, other in self.pairs.items() if other is not old}
        self.unpaired = [other for other in self.unpaired if other is not old]

    def _accept_exported_edits(self) -> None:
        """Counts an edited memory as unedited again once `export --checkout` has put its text in the file.

        It compares all the lines under a heading, since a long section may now be split at other places.
        """
        in_file: dict[Hashable, Counter[str]] = defaultdict(Counter)
        here: dict[Hashable, Counter[str]] = defaultdict(Counter)
        active = [old for old in self.unpaired if old.memory.status == Status.ACTIVE]
        if not any(old.is_edited for old in active):
            return
        for row in self._rows:
            in_file[_section_of(row)].update(filter(None, row.memory.content.split("\n")))
        for old in active:
            here[_section_of(old)].update(filter(None, old.memory.content.split("\n")))
        for old in active:
            # If the title or the patterns were edited too, it stays edited, or the import would revert them.
            title, patterns = old.memory.title, _patterns(old.memory)
            keys = (repeat_key(title, version.content, *patterns) for version in old.versions)
            if in_file[_section_of(old)] == here[_section_of(old)] and old.origin.repeat_key in keys:
                old.origin = old.origin._replace(repeat_key=old.memory.repeat_key)

    def _accept_exported_titles(self) -> None:
        """Counts a retitled memory as unedited again once the file has its text under its new title."""
        for row in self._rows:
            if not (old := self.pairs.get(row.index)) or not old.origin.file:
                continue
            titles = (old.origin.heading, row.origin.heading, old.memory.title)
            before, now, edited = (title.rpartition(" › ")[2] for title in titles)
            if before != now == edited and old.memory.content_key == row.memory.content_key:
                old.origin = old.origin._replace(repeat_key=old.memory.repeat_key)

    def _assign_missing_origins(self, rows: Sequence[Row]) -> None:
        """Assigns an origin to each memory that has none, if one of its versions equals a section."""
        without_origin = [old for old in self.stored if not old.origin.file]
        if not (keys := {key for old in without_origin for key in old.keys}):
            return
        candidates = (row for row in reversed(rows) if row.draft.text_key in keys)
        sections = {(_base_title_of(row), row.draft.text_key): row for row in candidates}
        for old in without_origin:
            for version, key in zip(old.versions, old.keys, strict=True):
                row = sections.get((_base_title(version.title), key))
                if row and tuple(old.memory.paths) in ((), row.draft.paths):
                    # Commands that the file does not have were added here, so they count as an edit.
                    commands = row.draft.commands if version.commands else ()
                    imported_key = repeat_key(version.title, version.content, version.paths, commands)
                    old.origin = Origin(row.origin.file, row.origin.heading, repeat_key=imported_key)
                    break

    def _from_earlier_versions(self, name: str, repository: str) -> list[StoredMemory]:
        """Returns the memories from earlier versions of this file, but not from other files of its name."""
        rows = [row for row in self._rows if row.origin.file == name]
        by_file = defaultdict(list)
        for old in self._own:
            if old.origin.file == name:
                by_file[old.origin.file_hash].append(old)
        earlier, left_behind = [], []
        for stored in by_file.values():
            # A first commit, which follows the "@", proves that both are from the same repository.
            known = stored[0].origin.repository
            if (repository and known and "@" in repository + known) or self._is_same_file(rows, stored):
                earlier += stored
            elif not any(old.may_be_overwritten for old in stored):
                # An edited or archived memory keeps the hash of an older version of its file.
                left_behind += stored
        return earlier + left_behind if earlier else []

    def _is_same_file(self, rows: Sequence[Row], stored: Sequence[StoredMemory]) -> bool:
        """Whether at least half of the sections have nearly the same text as one of these memories.

        Equal headings are not enough, since unrelated files often have them.
        """
        keys = {key for old in stored for key in old.keys}
        before: dict[str, set[str]] = defaultdict(set)
        for old in stored:
            before[old.origin.heading] |= _words(old.memory.content)
        alike = sum(
            row.draft.text_key in keys
            or (
                row.is_named
                and _word_overlap(_words(row.memory.content), before[row.origin.heading]) >= _RENAMED
            )
            for row in rows
        )
        return alike > 0 and alike * 2 >= min(len(rows), len(stored))

    def _unpaired_rows(self) -> list[Row]:
        return [row for row in self._rows if row.index not in self.pairs]

    def _pair(self, pairs: Sequence[tuple[Row, StoredMemory]]) -> None:
        """Accepts each proposed pair in order, unless its row or its memory is already in a pair."""
        taken = set()
        for row, old in pairs:
            if row.index not in self.pairs and old not in taken:
                self.pairs[row.index] = old
                taken.add(old)
        self.unpaired = [old for old in self.unpaired if old not in taken]

    def _pair_equal(
        self, of_row: Callable[[Row], Hashable], of_stored: Callable[[StoredMemory], Hashable]
    ) -> None:
        """Pairs a row with a memory that has or had its text, if the two functions give equal values."""
        if not self.unpaired:
            return
        by_text = defaultdict(list)
        for old in self.unpaired:
            for key in dict.fromkeys(old.keys):
                by_text[of_stored(old), key].append(old)
        pairs = []
        for row in self._unpaired_rows():
            if equal := by_text[of_row(row), row.draft.text_key]:
                # If several memories have this text, prefer the one with the row's patterns.
                wanted = _patterns(row.memory)
                same = (n for n, old in enumerate(equal[:20]) if _patterns(old.memory) == wanted)
                pairs.append((row, equal.pop(next(same, 0))))
        self._pair(pairs)

    def _pair_by_heading(self) -> None:
        """Pairs by file and heading, but only where the heading has exactly one row and one memory."""
        uploaded = Counter(_section_of(row) for row in self._rows)
        before = Counter(_section_of(old) for old in [*self.unpaired, *self.pairs.values()])
        only = {_section_of(old): old for old in self.unpaired if before[_section_of(old)] == 1}
        rows = [row for row in self._unpaired_rows() if row.is_named and uploaded[_section_of(row)] == 1]
        self._pair([(row, only[_section_of(row)]) for row in rows if _section_of(row) in only])

    def _leave_out_repeats(self) -> None:
        """Stops matching rows that duplicate an unchanged memory, or they might pass for edits of another."""
        paired = ((row, self.pairs[row.index]) for row in self._rows if row.index in self.pairs)
        staying = [old for row, old in paired if old.memory.repeat_key == row.memory.repeat_key]
        keys = {
            old.memory.repeat_key for old in [*staying, *self.skipped] if old.memory.status == Status.ACTIVE
        }
        self._rows = [
            row for row in self._rows if row.index in self.pairs or row.memory.repeat_key not in keys
        ]

    def _overlap_needed(self, row: Row, old: StoredMemory) -> float | None:
        """Returns the share of words that the two need in common to match, or None if they cannot."""
        if not row.is_named or (row.origin.file != old.origin.file and not old.origin.checkout):
            return None
        return _REWORDED if _section_of(row) == _section_of(old) else _RENAMED

    def _pair_similar(
        self, stored: Sequence[StoredMemory], needed: Callable[[Row, StoredMemory], float | None]
    ) -> None:
        """Pairs rows and memories that share at least the `needed` fraction of words, closest first."""
        rows, scored = self._unpaired_rows(), []
        if not rows or not stored:
            return
        words = {old: [_words(old.versions[0].content), _words(old.memory.content)] for old in stored}
        for row in rows[: _MOST_COMPARISONS // len(stored)]:
            own = _words(row.memory.content)
            for old in stored:
                if (least := needed(row, old)) is not None:
                    share = max(_word_overlap(own, other) for other in words[old])
                    if share >= least:
                        scored.append((share, row, old))
        self._pair([(row, old) for _, row, old in sorted(scored, key=lambda found: -found[0])])

    def _pair_without_origin(self, scope: Scope) -> None:
        """Pairs reworded sections, by title, with memories imported before origins were stored."""
        titles = {_base_title_of(row) for row in self._unpaired_rows() if row.is_named}
        stored = [
            old
            for old in self.stored
            if not old.origin.file and not old.memory.paths and _base_title(old.versions[0].title) in titles
        ]
        if not stored:
            return
        imports = Event.objects.filter(scope=scope, action=Action.IMPORT, subject="memory")
        imported = set(imports.values_list("subject_id", flat=True))
        stored = [old for old in stored if old.memory.pk in imported]
        for old in stored:
            old.origin = Origin(repeat_key=repeat_key(old.versions[0].title, old.versions[0].content))
        base_titles = {old: _base_title(old.versions[0].title) for old in stored}
        self._pair_similar(
            stored,
            lambda row, old: _REWORDED if row.is_named and _base_title_of(row) == base_titles[old] else None,
        )


def _section_of(item: Row | StoredMemory) -> tuple[str, str]:
    return item.origin.file, item.origin.heading


def _whole_section(item: Row | StoredMemory) -> tuple[str, str, str]:
    """Returns the file, the heading, and a hash of the title, text and patterns."""
    return *_section_of(item), item.memory.repeat_key


def _base_title_of(row: Row) -> str:
    return _base_title(row.draft.short_title or row.memory.title)


def _base_title(title: str) -> str:
    """Returns a title without an ending such as "(part 2)", since releases have worded those differently."""
    return _PART.sub("", squeeze(title)).casefold()


def _word_overlap(first: set[str], second: set[str]) -> float:
    """Returns the fraction of their words that two texts have in common."""
    return 2 * len(first & second) / (len(first) + len(second))


def _words(content: str) -> set[str]:
    return set(re.findall(r"[\u3000-\u9fff]|\w+", content.casefold())) or {content}
