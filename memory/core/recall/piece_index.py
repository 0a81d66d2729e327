"""The pieces of a scope's memories, found by their words and by the paths that they apply to."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol

from memory.common.globs import covering, globs
from memory.core.recall.pieces import pieces
from memory.core.recall.plan import Candidate, Stretch
from memory.core.search.words import Passage, TextIndex, Words
from memory.core.snapshot.entry import Entry, File

# Bounds the matching of paths in one recall: each pattern costs its steps times the path's, and a fee.
MOST_MATCHING = 150_000
_FEE = 40


_OBLIGATION = re.compile(r"\b(must|never|always|do not|don't|should|avoid|prefer|required?|only)\b", re.I)
# "When adding a field, …" is a rule for a kind of work, in words that a task seldom repeats.
_OCCASION = re.compile(
    r"\b(when|whenever|before|after|if)( you( are)?)? "
    r"(add|chang|modif|writ|creat|edit|updat|remov|introduc|touch|mov|renam)",
    re.I,
)
OBLIGATION, OCCASION, CODE, REFERENCE, HIGH = 0.4, 1.1, -0.2, -0.7, 0.3

Patterns = tuple[str, ...]


class Covered(NamedTuple):
    """The memories that have the same paths, and which of those covers a file."""

    ids: Mapping[str, object]
    pattern: int
    depth: int
    size: int


class Findable(Protocol):
    """A key is its source's id, a colon, and more."""

    @property
    def words(self) -> Words: ...

    def candidate(self, key: str) -> Candidate: ...

    def keys_of(self, source_id: str) -> Sequence[str]: ...

    def covered(self, paths: Sequence[str]) -> Iterator[Covered]: ...


class PieceIndex:
    """A memory is cut by the first recall after it was added."""

    def __init__(self) -> None:
        self.words = TextIndex()
        self._waiting: dict[str, Entry] = {}
        self._entries: dict[str, tuple[Entry, list[str]]] = {}
        self._candidates: dict[str, Candidate] = {}
        self._scopes: dict[Patterns, dict[str, int]] = defaultdict(dict)
        self._sizes: dict[Patterns, int] = defaultdict(int)
        self._by_folder: dict[str, dict[Patterns, None]] = defaultdict(dict)

    def put(self, entry: Entry) -> None:
        self.remove(entry.id)
        self._waiting[entry.id] = entry

    def remove(self, memory_id: str) -> None:
        self._waiting.pop(memory_id, None)
        if memory_id not in self._entries:
            return
        entry, keys = self._entries.pop(memory_id)
        for key in keys:
            self.words.remove(key)
            del self._candidates[key]
        if entry.paths:
            self._sizes[entry.paths] -= self._scopes[entry.paths].pop(memory_id)
            if not self._scopes[entry.paths]:
                del self._scopes[entry.paths], self._sizes[entry.paths]
                for folder in _folders(entry.paths):
                    del self._by_folder[folder][entry.paths]

    def settle(self) -> "PieceIndex":
        for entry in self._waiting.values():
            self._entries[entry.id] = (entry, list(self._cut(entry)))
            if entry.paths:
                self._scopes[entry.paths][entry.id] = len(entry.content)
                self._sizes[entry.paths] += len(entry.content)
                for folder in _folders(entry.paths):
                    self._by_folder[folder][entry.paths] = None
        self._waiting.clear()
        return self

    def candidate(self, key: str) -> Candidate:
        return self._candidates[key]

    def keys_of(self, source_id: str) -> Sequence[str]:
        return self._entries[source_id][1] if source_id in self._entries else ()

    def covered(self, paths: Sequence[str]) -> Iterator[Covered]:
        for path in paths:
            names, room = path.split("/"), MOST_MATCHING // len(paths)
            folders = ["", *accumulate(names, lambda above, name: f"{above}/{name}")]
            for patterns in (
                each for folder in reversed(folders) for each in self._by_folder.get(folder, ())
            ):
                room -= sum(
                    _FEE + len(glob.steps) * len(names) for pattern in patterns for glob in globs(pattern)
                )
                if room < 0:
                    break
                if found := covering(patterns, path):
                    yield Covered(self._scopes[patterns], *found, self._sizes[patterns])

    def _cut(self, entry: Entry) -> Iterator[str]:
        text, origin = entry.content, entry.origin
        about = " ".join([*entry.paths, origin.file.rpartition(".")[0], origin.description])
        for span, lead_spans in pieces(text):
            stretch, *leads = (Stretch(each, text[slice(*each)]) for each in (span, *lead_spans))
            key, merit = f"{entry.id}:{span[0]}", _merit(stretch.text) + HIGH * (entry.importance == "high")
            self._candidates[key] = Candidate(entry, stretch, tuple(leads), merit)
            self.words.add(
                key, " ".join([entry.title, *(lead.text for lead in leads)]), f"{stretch.text} {about}"
            )
            yield key


class Passages(NamedTuple):
    """A scope's files, as search has already cut them."""

    words: Words
    files: Mapping[str, File]
    passages: Mapping[str, tuple[str, Passage]]

    def candidate(self, key: str) -> Candidate:
        passage = self.passages[key][1]
        stretch = Stretch((passage.offset, passage.offset + len(passage.text)), passage.text)
        return Candidate(self.files[source_of(key)], stretch, merit=_merit(passage.text) + REFERENCE)

    def keys_of(self, source_id: str) -> Sequence[str]:
        # A file is too large for one passage to speak for the others.
        return ()

    def covered(self, paths: Sequence[str]) -> Iterator[Covered]:
        return iter(())


def source_of(key: str) -> str:
    return key.partition(":")[0]


def _folders(patterns: Patterns) -> set[str]:
    return {glob.folder for pattern in patterns for glob in globs(pattern)}


def _merit(text: str) -> float:
    """Of two that are as likely to matter, the shorter is worth more of the budget."""
    wording = OBLIGATION * bool(_OBLIGATION.search(text)) + OCCASION * bool(_OCCASION.search(text))
    return wording + CODE * ("```" in text) - 0.7 * math.log((len(text) + 60) / 300)
