"""Matches the rows of an import to the memories of earlier imports."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from memory.common.origins import Origin
from memory.common.text import content_key, repeat_key, squeeze
from memory.common.vocabulary import ArchiveReason, Source, Status
from memory.core.memories.fields import fields_of
from memory.core.transfer.rows import Import, Row
from memory.models import Action, Event, Memory, Revision, Scope

PATTERN_FIELDS = ("paths", "commands")
# Two texts match if they share this fraction of their words. The bar is higher if the heading changed.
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
        return [content_key(version.content) for version in self.versions]

    @property
    def is_edited(self) -> bool:
        return self.memory.repeat_key != self.origin.repeat_key

    @property
    def may_be_overwritten(self) -> bool:
        """Whether an import may overwrite the memory: it is active, and nobody has edited or moved it."""
        return self.memory.status == Status.ACTIVE and not self.is_edited and not self.origin.moved


def load_stored(scope: Scope) -> list[StoredMemory]:
    """Loads the scope's manual memories, preferred matches first: imported ones, then active ones."""
    memories = scope.memories.filter(source=Source.MANUAL).exclude(status=Status.TRASHED)
    memories = memories.exclude(archive_reason=ArchiveReason.REMOVED)
    earlier: dict[UUID, list[Memory | Revision]] = defaultdict(list)
    for revision in Revision.objects.filter(memory__in=memories).order_by("version"):
        earlier[revision.memory_id].append(revision)
    stored = [
        StoredMemory(memory, [*earlier[memory.pk], memory], Origin(**memory.origin or {}))
        for memory in memories.defer("folded").order_by("-created_at", "id")
    ]
    return sorted(stored, key=lambda one: (not one.origin.file, one.memory.status != Status.ACTIVE))


def has_changed(scope: Scope, version: int) -> bool:
    """Whether `load_stored` may give something else than it did at this version of the scope."""
    later = scope.events.filter(scope_version__gt=version, subject="memory")
    return later.exclude(action__in=[Action.REMEMBER, Action.SHARE, Action.TRIM]).exists()


class Matching:
    """Pairs each row with at most one stored memory, trying the most reliable evidence first."""

    def __init__(
        self, scope: Scope, stored: list[StoredMemory], result: Import, *, checkout: bool, repository: str
    ) -> None:
        self.stored = stored
        # Ignore other repositories' memories, since their files often have the same names and headings.
        self._own = [one for one in self.stored if one.origin.may_be_from(repository)]
        self.pairs: dict[int, StoredMemory] = {}
        self._rows = [row for row in result.rows if row.may_update]
        self._keys = {row.index: content_key(row.memory.content) for row in self._rows}
        self._recognize(result.rows)
        names = {file.name for file in result.files}
        earlier = set() if checkout else {one for name in names for one in self._earlier(name, repository)}
        # These memories came from the uploaded files. Any that stay unpaired have lost their section.
        self.unpaired = [
            one
            for one in self._own
            if one in earlier or (checkout and (one.origin.file in names or one.origin.checkout))
        ]
        self._accept_exported_edits()
        self._pair_equal(lambda row: (row.origin.file, row.origin.heading), lambda one: one.origin[:2])
        self._pair_equal(lambda row: row.origin.file, lambda one: one.origin.file)
        # An archived memory keeps its section out only while the section's text is unchanged.
        self.unpaired = [
            one for one in self.unpaired if one.memory.status == Status.ACTIVE or not one.origin.is_tracked
        ]
        self._pair_by_heading()
        self._pair_equal(lambda row: row.memory.title, lambda one: one.versions[0].title)
        self._pair_alike(self.unpaired, self._could_be_reworded)
        self._adopt_outdated(scope)
        self._accept_exported_titles()

    def forget(self, one: StoredMemory) -> None:
        """Takes a memory out of this import, so that it is neither updated nor counted as gone."""
        self.pairs = {index: other for index, other in self.pairs.items() if other is not one}
        self.unpaired = [other for other in self.unpaired if other is not one]

    def _accept_exported_edits(self) -> None:
        """Counts memories as unedited once their section has the same lines, even if it is cut elsewhere."""
        in_file: dict[Hashable, Counter[str]] = defaultdict(Counter)
        here: dict[Hashable, Counter[str]] = defaultdict(Counter)
        active = [one for one in self.unpaired if one.memory.status == Status.ACTIVE]
        if not any(one.is_edited for one in active):
            return
        for row in self._rows:
            in_file[row.origin[:2]].update(filter(None, row.memory.content.split("\n")))
        for one in active:
            here[one.origin[:2]].update(filter(None, one.memory.content.split("\n")))
        for one in active:
            # The import would take back an edited title or paths, so only the text may have changed.
            title, patterns = one.memory.title, fields_of(one.memory, PATTERN_FIELDS)
            keys = (repeat_key(title, old.content, **patterns) for old in one.versions)
            if in_file[one.origin[:2]] == here[one.origin[:2]] and one.origin.repeat_key in keys:
                one.origin = one.origin._replace(repeat_key=one.memory.repeat_key)

    def _accept_exported_titles(self) -> None:
        """Counts a memory as unedited once its section has its text, and its new title as the heading."""
        for row in self._rows:
            if not (one := self.pairs.get(row.index)) or not one.origin.file:
                continue
            titles = (one.origin.heading, row.origin.heading, one.memory.title)
            old, new, edited = (title.rpartition(" › ")[2] for title in titles)
            if old != new == edited and one.memory.content_key == row.memory.content_key:
                one.origin = one.origin._replace(repeat_key=one.memory.repeat_key)

    def _recognize(self, rows: Sequence[Row]) -> None:
        """Assigns an origin to each memory that has none, if one of its versions equals a section."""
        if all(one.origin.file for one in self.stored):
            return
        sections = {(_stem_of(row), content_key(row.draft.content)): row for row in reversed(rows)}
        for one in (one for one in self.stored if not one.origin.file):
            for version, key in zip(one.versions, one.keys, strict=True):
                row = sections.get((_stem(version.title), key))
                if row and tuple(one.memory.paths) in ((), row.draft.paths):
                    # Commands that the file does not have were added here, so they count as an edit.
                    commands = row.draft.commands if version.commands else ()
                    imported_key = repeat_key(version.title, version.content, version.paths, commands)
                    one.origin = Origin(row.origin.file, row.origin.heading, repeat_key=imported_key)
                    break

    def _earlier(self, name: str, repository: str) -> list[StoredMemory]:
        """Returns the memories from earlier versions of this file, but not from other files of its name."""
        rows = [row for row in self._rows if row.origin.file == name]
        by_file = defaultdict(list)
        for one in self._own:
            if one.origin.file == name:
                by_file[one.origin.file_hash].append(one)
        earlier, left_behind = [], []
        for stored in by_file.values():
            # A first commit, which follows the "@", proves that both are from the same repository.
            known = stored[0].origin.repository
            if (repository and known and "@" in repository + known) or self._is_same_file(rows, stored):
                earlier += stored
            elif not any(one.may_be_overwritten for one in stored):
                # An edited or archived memory keeps the hash of an older version of its file.
                left_behind += stored
        return earlier + left_behind if earlier else []

    def _is_same_file(self, rows: Sequence[Row], stored: Sequence[StoredMemory]) -> bool:
        """Whether half of the sections have the same text, or nearly. Equal headings alone prove nothing."""
        keys = {key for one in stored for key in one.keys}
        before: dict[str, set[str]] = defaultdict(set)
        for one in stored:
            before[one.origin.heading] |= _words(one.memory.content)
        alike = sum(
            self._keys[row.index] in keys
            or (row.is_named and _share(_words(row.memory.content), before[row.origin.heading]) >= _RENAMED)
            for row in rows
        )
        return alike > 0 and alike * 2 >= min(len(rows), len(stored))

    def _waiting(self) -> list[Row]:
        return [row for row in self._rows if row.index not in self.pairs]

    def _pair(self, pairs: Sequence[tuple[Row, StoredMemory]]) -> None:
        taken = set()
        for row, one in pairs:
            if row.index not in self.pairs and one not in taken:
                self.pairs[row.index] = one
                taken.add(one)
        self.unpaired = [one for one in self.unpaired if one not in taken]

    def _pair_equal(
        self, of_row: Callable[[Row], Hashable], of_stored: Callable[[StoredMemory], Hashable]
    ) -> None:
        """Pairs a row and a memory if their keys are equal and any of its versions has the row's text."""
        by_text = defaultdict(list)
        for one in self.unpaired:
            for key in dict.fromkeys(one.keys):
                by_text[of_stored(one), key].append(one)
        pairs, taken = [], set()
        for row in self._waiting():
            equal = by_text[of_row(row), self._keys[row.index]]
            # If several memories have this text, prefer the one with the row's patterns.
            own = fields_of(row.memory, PATTERN_FIELDS)
            place = next(
                (n for n, one in enumerate(equal[:20]) if fields_of(one.memory, PATTERN_FIELDS) == own), 0
            )
            if equal and (one := equal.pop(place)) not in taken:
                pairs.append((row, one))
                taken.add(one)
        self._pair(pairs)

    def _pair_by_heading(self) -> None:
        """Pairs by file and heading, but only where the heading has exactly one row and one memory."""
        uploaded = Counter(row.origin[:2] for row in self._rows)
        before = Counter(one.origin[:2] for one in [*self.unpaired, *self.pairs.values()])
        only = {one.origin[:2]: one for one in self.unpaired if before[one.origin[:2]] == 1}
        self._pair(
            [
                (row, only[place])
                for row in self._waiting()
                if uploaded[place := row.origin[:2]] == 1 and place in only and row.is_named
            ]
        )

    def _could_be_reworded(self, row: Row, one: StoredMemory) -> float | None:
        """Returns the share of words that the two need in common to match, or None if they cannot."""
        if not row.is_named or (row.origin.file != one.origin.file and not one.origin.checkout):
            return None
        return _REWORDED if row.origin[:2] == one.origin[:2] else _RENAMED

    def _pair_alike(
        self, stored: Sequence[StoredMemory], needed: Callable[[Row, StoredMemory], float | None]
    ) -> None:
        """Pairs rows and memories that share at least the `needed` fraction of words, closest first."""
        rows, scored = self._waiting(), []
        if not rows or not stored:
            return
        words = {one: [_words(one.versions[0].content), _words(one.memory.content)] for one in stored}
        for row in rows[: _MOST_COMPARISONS // len(stored)]:
            own = _words(row.memory.content)
            for one in stored:
                if (least := needed(row, one)) is not None:
                    share = max(_share(own, other) for other in words[one])
                    if share >= least:
                        scored.append((share, row, one))
        self._pair([(row, one) for _, row, one in sorted(scored, key=lambda found: -found[0])])

    def _adopt_outdated(self, scope: Scope) -> None:
        """Pairs reworded sections, by title, with memories imported before origins were stored."""
        titles = {_stem_of(row) for row in self._waiting() if row.is_named}
        stored = [
            one
            for one in self.stored
            if not one.origin.file and not one.memory.paths and _stem(one.versions[0].title) in titles
        ]
        if not stored:
            return
        imports = Event.objects.filter(scope=scope, action=Action.IMPORT, subject="memory")
        imported = set(imports.values_list("subject_id", flat=True))
        stored = [one for one in stored if one.memory.pk in imported]
        for one in stored:
            one.origin = Origin(repeat_key=repeat_key(one.versions[0].title, one.versions[0].content))
        stems = {one: _stem(one.versions[0].title) for one in stored}
        self._pair_alike(
            stored, lambda row, one: _REWORDED if row.is_named and _stem_of(row) == stems[one] else None
        )


def _stem_of(row: Row) -> str:
    return _stem(row.draft.short_title or row.memory.title)


def _stem(title: str) -> str:
    """Returns a title without an ending such as "(part 2)", since releases have worded those differently."""
    return _PART.sub("", squeeze(title)).casefold()


def _share(first: set[str], second: set[str]) -> float:
    """Returns the fraction of their words that two texts have in common."""
    return 2 * len(first & second) / (len(first) + len(second))


def _words(content: str) -> set[str]:
    return set(re.findall(r"[\u3000-\u9fff]|\w+", content.casefold())) or {content}
