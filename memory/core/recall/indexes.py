"""The indexes in which recall finds pieces of memories and passages of files, by words and by paths."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.common.globs import covering, globs
from memory.core.recall.pieces import INTRODUCTION_CHARS, candidates_in
from memory.core.recall.plan import Candidate, Stretch
from memory.core.search.words.passages import Passage
from memory.core.search.words.text_index import TextIndex, source_of
from memory.core.snapshot.entry import Entry, File

# Limits the work of matching paths in one recall. Trying a pattern on a path counts as the number of parts
# between slashes in the pattern, times that number in the path, plus `_WORK_PER_PATTERN`.
MOST_MATCHING = 150_000
_WORK_PER_PATTERN = 40
_MOST_PATHS_REMEMBERED = 1_000

# These two are for lower-case text after a space, which is several times faster than `re.I` and `\b`.
_OBLIGATION = re.compile(r"\W(?:must|never|always|do not|don't|should|avoid|prefer|required?|only)\b")
# Matches rules such as "When adding a field, …", whose words a task seldom repeats.
_OCCASION = re.compile(
    r"\W(?:when|whenever|before|after|if)( you( are)?| \w+)? "
    r"(add|chang|modif|writ|creat|edit|updat|remov|introduc|touch|mov|renam)"
)
# Merit bonuses for a piece that: is a rule, says when it applies, has code, is from a file, is important.
OBLIGATION, OCCASION, CODE, REFERENCE, HIGH = 0.4, 1.1, -0.2, -0.7, 0.3
# Matches an entry in a map of the code, such as "- `api/`: the routes". An agent can see that for itself.
_LISTING = re.compile(r"[-*+|] +[*`]+[^\s`*]*(/|\.\w{1,4})[*`]+ *[-–—→:|/,(]")
LISTING = -1.0
# No passage of a file has more merit than this.
_MOST_PASSAGE_MERIT = 2.0

Patterns = tuple[str, ...]

# What ranking knows of each piece before it reads it: its merit, the number of its `PathGroup`, and whether
# it was imported. A table with these columns has a row for each number in the index of words.
_COLUMNS = np.dtype([("merit", float), ("group", int), ("imported", int)])
# The group numbers of a row that is not in use, and of a piece whose memory has no paths.
UNUSED, NO_PATHS = 0, 1


@dataclass(eq=False)
class PathGroup:
    """The memories that have the same `paths`."""

    number: int
    paths: Patterns
    # The total length of the memories.
    chars: int = 0
    count: int = 0
    # The length of each imported memory, by its id.
    imported: dict[str, int] = field(default_factory=dict)


class PathMatch(NamedTuple):
    """The place in a group's `paths` of the pattern that covers a file, and how specific that pattern is."""

    pattern: int
    depth: int


class PieceIndex:
    """The pieces of memories."""

    def __init__(self) -> None:
        self.words = TextIndex(phrases=False)
        self.unscoped = PathGroup(NO_PATHS, ())
        # One more than the highest number that a group has had.
        self.group_count = NO_PATHS + 1
        self._rows = np.zeros(0, _COLUMNS)
        self._candidates: dict[int, Candidate] = {}
        self._groups = {self.unscoped.paths: self.unscoped}
        self._by_folder: dict[str, dict[Patterns, PathGroup]] = defaultdict(dict)
        # A run sends its earlier paths again with every call, so the groups that cover each are remembered.
        self._by_path: dict[tuple[str, int], list[tuple[PathGroup, PathMatch]]] = {}

    def put(self, entry: Entry) -> None:
        origin, group = entry.origin, self._groups.get(entry.paths) or self._new_group(entry.paths)
        group.chars += len(entry.content)
        group.count += 1
        if origin.file:
            group.imported[entry.id] = len(entry.content)
        about = " ".join([*entry.paths, origin.file.rpartition(".")[0], origin.description])
        for _, stretch, leads, *_ in candidates_in(entry):
            titles = [entry.title, *(lead.text for lead in leads if len(lead.text) <= INTRODUCTION_CHARS)]
            number = self.words.add(f"{entry.id}:{stretch.span[0]}", " ".join(titles), stretch.text, about)
            merit = _merit(stretch.text) + HIGH * (entry.importance == "high")
            self._candidates[number] = Candidate(entry, stretch, leads, merit)
            if number == len(self._rows):
                self._rows = np.resize(self._rows, 2 * number + 1)
            self._rows[number] = (merit, group.number, bool(origin.file))

    def remove(self, memory_id: str) -> None:
        for number in self.words.parts[memory_id]:
            entry = self._candidates.pop(number).source
            self._rows[number] = (0, UNUSED, False)
        self.words.remove(memory_id)
        assert isinstance(entry, Entry)
        group = self._groups[entry.paths]
        group.chars -= len(entry.content)
        group.count -= 1
        group.imported.pop(memory_id, None)
        if entry.paths and not group.count:
            del self._groups[entry.paths]
            self._by_path.clear()
            for folder in _folders(entry.paths):
                del self._by_folder[folder][entry.paths]

    def _new_group(self, paths: Patterns) -> PathGroup:
        group = self._groups[paths] = PathGroup(self.group_count, paths)
        self.group_count += 1
        self._by_path.clear()
        for folder in _folders(paths):
            self._by_folder[folder][paths] = group
        return group

    @property
    def term_count(self) -> int:
        return self.words.term_count

    @property
    def rows(self) -> NDArray[np.void]:
        return self._rows[: len(self.words.keys)]

    def candidate(self, number: int) -> Candidate:
        return self._candidates[number]

    def covered(self, paths: Sequence[str]) -> dict[PathGroup, PathMatch]:
        """The groups that cover any of these files, each with its most specific match."""
        found: dict[PathGroup, PathMatch] = {}
        # The paths share the limit. A share is rounded, so that a longer list can reuse earlier answers.
        room = MOST_MATCHING >> (len(paths) - 1).bit_length()
        if len(self._by_path) > _MOST_PATHS_REMEMBERED:
            self._by_path.clear()
        for path in paths if self._by_folder else ():
            if (path, room) not in self._by_path:
                self._by_path[path, room] = list(self._covering(path, room))
            for group, match in self._by_path[path, room]:
                if group not in found or match.depth > found[group].depth:
                    found[group] = match
        return found

    def _covering(self, path: str, room: int) -> Iterator[tuple[PathGroup, PathMatch]]:
        """Tries the groups of the nearest folder first, until it has done `room` steps of work."""
        names = path.lower().split("/")
        folders = ["", *accumulate(names, lambda above, name: f"{above}/{name}")]
        for folder in reversed(folders):
            for patterns, group in self._by_folder.get(folder, {}).items():
                room -= sum(
                    _WORK_PER_PATTERN + len(glob.steps) * len(names)
                    for each in patterns
                    for glob in globs(each)
                )
                if room < 0:
                    return
                if found := covering(patterns, path):
                    yield group, PathMatch(*found)


class Passages(NamedTuple):
    """Offers recall the passages into which search has already cut a scope's files. They have no paths."""

    words: TextIndex
    files: Mapping[str, File]
    passages: Mapping[str, Passage]
    unscoped: PathGroup = PathGroup(NO_PATHS, ())
    group_count: int = NO_PATHS + 1

    @property
    def rows(self) -> NDArray[np.void]:
        """A passage's merit is worked out only if it is picked, so the rows assume the best."""
        row = np.array((_MOST_PASSAGE_MERIT, NO_PATHS, False), _COLUMNS)
        return np.broadcast_to(row, len(self.words.keys))

    def candidate(self, number: int) -> Candidate:
        passage = self.passages[key := self.words.keys[number]]
        stretch = Stretch((passage.offset, passage.offset + len(passage.text)), passage.text)
        start, header = passage.table_header or (0, "")
        leads = (Stretch((start, start + len(header)), header),) if header else ()
        return Candidate(self.files[source_of(key)], stretch, leads, _merit(passage.text) + REFERENCE)

    def covered(self, paths: Sequence[str]) -> dict[PathGroup, PathMatch]:
        return {}


RecallIndex = PieceIndex | Passages


def _folders(patterns: Iterable[str]) -> set[str]:
    return {glob.folder for pattern in patterns for glob in globs(pattern)}


@lru_cache(maxsize=5_000)
def _merit(text: str) -> float:
    """A piece's worth apart from any query: rules score higher, and code and long pieces lower."""
    lower = f" {text.lower()}"
    wording = OBLIGATION * bool(_OBLIGATION.search(lower)) + OCCASION * bool(_OCCASION.search(lower))
    wording = wording or LISTING * bool(_LISTING.match(text))
    return wording + CODE * ("```" in text) - 0.7 * math.log((len(text) + 60) / 300)
