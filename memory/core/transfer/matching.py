"""Which stored memory each row of an import is: the one that an earlier import made of its section."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from memory.common.origins import Origin
from memory.common.text import content_key, repeat_key, squeeze
from memory.common.vocabulary import Source, Status
from memory.core.transfer.rows import Row
from memory.core.transfer.sources import SourceFile
from memory.formats.drafts import Draft
from memory.models import Action, Event, Memory, Revision, Scope

# The share of words that two texts have in common: under the same heading, and under another.
_REWORDED = 0.5
_RENAMED = 0.7
_MOST_COMPARISONS = 250_000
_PART = re.compile(r" › .*| \((?:part )?\d+\)$")


@dataclass(eq=False)
class Held:
    memory: Memory
    # Oldest first, and the memory itself last.
    versions: list[Memory | Revision]
    # For a memory with no origin, this is filled in once it is recognized.
    origin: Origin

    @cached_property
    def keys(self) -> list[str]:
        return [content_key(version.content) for version in self.versions]

    @property
    def is_edited(self) -> bool:
        return self.memory.repeat_key != self.origin.repeat_key


def load_held(scope: Scope) -> list[Held]:
    """Active ones first, and those with an origin before those without."""
    memories = scope.memories.filter(source=Source.MANUAL).exclude(status=Status.TRASHED)
    earlier: dict[UUID, list[Memory | Revision]] = defaultdict(list)
    for revision in Revision.objects.filter(memory__in=memories).order_by("version"):
        earlier[revision.memory_id].append(revision)
    held = [
        Held(memory, [*earlier[memory.pk], memory], Origin(**memory.origin or {}))
        for memory in memories.defer("folded").order_by("-created_at", "id")
    ]
    return sorted(held, key=lambda one: (not one.origin.file, one.memory.status != Status.ACTIVE))


class Matching:
    """Pairs rows with memories, the surest way first. Each is paired once."""

    def __init__(
        self,
        scope: Scope,
        files: Sequence[SourceFile],
        rows: Sequence[Row],
        *,
        checkout: bool,
        repository: str,
    ) -> None:
        self.held = load_held(scope)
        # Another repository's files have the same names, and often the same headings.
        self._own = [one for one in self.held if one.origin.may_be_from(repository)]
        self.pairs: dict[int, Held] = {}
        self._rows = [row for row in rows if row.may_update]
        self._keys = {row.index: content_key(row.memory.content) for row in self._rows}
        self._recognize(files)
        names = {file.name for file in files}
        self._names = names if checkout else {name for name in names if self._is_same_file(name)}
        # Those whose section should be among the rows.
        self.unpaired = [
            one for one in self._own if one.origin.file in self._names or (checkout and one.origin.checkout)
        ]
        self._pair_equal(lambda row: (row.origin.file, row.origin.heading), lambda one: one.origin[:2])
        self._pair_equal(lambda row: row.origin.file, lambda one: one.origin.file)
        self._pair_by_heading()
        self._pair_equal(lambda row: row.memory.title, lambda one: one.versions[0].title)
        self._pair_alike(self.unpaired, self._could_be_reworded)
        self._adopt_outdated(scope)

    def _recognize(self, files: Sequence[SourceFile]) -> None:
        """Gives a memory with no origin that of the section which it once said, word for word."""
        sections: dict[tuple[str, str], tuple[SourceFile, Draft]] = {}
        for file in files:
            for draft in file.reading.drafts:
                sections.setdefault((_stem(draft.title), content_key(draft.content)), (file, draft))
        for one in (one for one in self.held if not one.origin.file):
            for version, key in zip(one.versions, one.keys, strict=True):
                if not (found := sections.get((_stem(version.title), key))):
                    continue
                file, draft = found
                if tuple(one.memory.paths) in ((), draft.paths or file.applies.paths):
                    said = repeat_key(version.title, version.content, version.paths)
                    one.origin = Origin(file.name, draft.section, repeat_key=said)
                    break

    def _is_same_file(self, name: str) -> bool:
        """Outside a checkout, another file may come under the same name. It must not replace this one."""
        rows = [row for row in self._rows if row.origin.file == name]
        held = [one for one in self._own if one.origin.file == name]
        if {self._keys[row.index] for row in rows} & {key for one in held for key in one.keys}:
            return True
        now, before = {row.origin.heading for row in rows} - {""}, {one.origin.heading for one in held} - {""}
        if not now and not before:
            now = {word for row in rows if row.is_named for word in _words(row.memory.content)}
            before = {word for one in held for word in _words(one.versions[0].content)}
        return len(now & before) * 2 >= max(len(now), len(before), 1)

    def _waiting(self) -> list[Row]:
        return [row for row in self._rows if row.index not in self.pairs]

    def _pair(self, pairs: Sequence[tuple[Row, Held]]) -> None:
        taken = set()
        for row, one in pairs:
            if row.index not in self.pairs and one not in taken:
                self.pairs[row.index] = one
                taken.add(one)
        self.unpaired = [one for one in self.unpaired if one not in taken]

    def _pair_equal(self, of_row: Callable[[Row], Hashable], of_held: Callable[[Held], Hashable]) -> None:
        """The same text, in any version of the memory, and the same in one more respect."""
        by_text = defaultdict(list)
        for one in self.unpaired:
            for key in dict.fromkeys(one.keys):
                by_text[of_held(one), key].append(one)
        pairs, taken = [], set()
        for row in self._waiting():
            equal = by_text[of_row(row), self._keys[row.index]]
            # The same text may stand twice, for other paths.
            place = next((n for n, one in enumerate(equal[:20]) if one.memory.paths == row.memory.paths), 0)
            if equal and (one := equal.pop(place)) not in taken:
                pairs.append((row, one))
                taken.add(one)
        self._pair(pairs)

    def _pair_by_heading(self) -> None:
        """Where a heading has several memories, as with bullets, it does not say which is which."""
        now = Counter(row.origin[:2] for row in self._rows)
        before = Counter(one.origin[:2] for one in [*self.unpaired, *self.pairs.values()])
        only = {one.origin[:2]: one for one in self.unpaired if before[one.origin[:2]] == 1}
        self._pair(
            [
                (row, only[place])
                for row in self._waiting()
                if now[place := row.origin[:2]] == 1 and place in only and row.is_named
            ]
        )

    def _could_be_reworded(self, row: Row, one: Held) -> float | None:
        if not row.is_named or (row.origin.file != one.origin.file and not one.origin.checkout):
            return None
        return _REWORDED if row.origin[:2] == one.origin[:2] else _RENAMED

    def _pair_alike(self, held: Sequence[Held], needed: Callable[[Row, Held], float | None]) -> None:
        rows, scored = self._waiting(), []
        if not rows or not held:
            return
        words = {one: [_words(one.versions[0].content), _words(one.memory.content)] for one in held}
        for row in rows[: _MOST_COMPARISONS // len(held)]:
            own = _words(row.memory.content)
            for one in held:
                if (least := needed(row, one)) is not None:
                    share = max(2 * len(own & other) / (len(own) + len(other)) for other in words[one])
                    if share >= least:
                        scored.append((share, row, one))
        self._pair([(row, one) for _, row, one in sorted(scored, key=lambda found: -found[0])])

    def _adopt_outdated(self, scope: Scope) -> None:
        """A memory that the first release imported, whose section has been reworded since."""
        titles = {_stem(row.memory.title) for row in self._waiting() if row.is_named}
        held = [
            one
            for one in self.held
            if not one.origin.file and not one.memory.paths and _stem(one.versions[0].title) in titles
        ]
        if not held:
            return
        imports = Event.objects.filter(scope=scope, action=Action.IMPORT, subject="memory")
        imported = set(imports.values_list("subject_id", flat=True))
        held = [one for one in held if one.memory.pk in imported]
        for one in held:
            one.origin = Origin(repeat_key=repeat_key(one.versions[0].title, one.versions[0].content))
        stems = {one: _stem(one.versions[0].title) for one in held}
        self._pair_alike(
            held,
            lambda row, one: _REWORDED if row.is_named and _stem(row.memory.title) == stems[one] else None,
        )


def _stem(title: str) -> str:
    """Without what names a part, which has changed between releases."""
    return _PART.sub("", squeeze(title)).casefold()


def _words(content: str) -> set[str]:
    return set(re.findall(r"[\u3000-\u9fff]|\w+", content.casefold())) or {content}
