"""Cuts memories into the paragraphs and bullets that recall sends, and indexes those pieces."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol

from memory.common.globs import covering, globs
from memory.core.briefing.plan import Span
from memory.core.recall.plan import Candidate, Stretch
from memory.core.search.words.passages import Passage, passages
from memory.core.search.words.ranking import Words
from memory.core.search.words.text_index import TextIndex
from memory.core.snapshot.entry import Entry, File

# A memory this short is sent whole.
WHOLE_CHARS = 400
# A line this short says little without the one before it.
LEAST_CHARS = 60
INTRODUCTION_CHARS = 180
# Once a piece is this long, it ends at the next nested bullet, numbered step, table row or code block.
ENOUGH_CHARS = 600
# A paragraph longer than this is cut between lines or sentences.
MOST_CHARS = 1_500

_FENCE = re.compile(r"\s*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}|~{3,})")
_HEADING = re.compile(r"#{1,6} ")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s")
_LATER_STEP = re.compile(r"(?![01][.)])\d+[.)]\s")
_SENTENCE_END = re.compile(r"[.!?]\s+")
# The opening words of a paragraph or bullet that refers to the one before it.
_REFERS_BACK = re.compile(
    r"[-*+_\s]*(instead\b(?! of)|(otherwise|then|next,|afterwards?|after that|in (that|this) case|if (so|not)"
    r"|however|exception|the exception|(this|that) (is|means|also)|these|it|they)\b)",
    re.I,
)


class Piece(NamedTuple):
    span: Span
    # What the piece depends on: its heading, its list's introduction, and the text that it continues.
    leads: tuple[Span, ...] = ()


def pieces(text: str) -> list[Piece]:
    found = (
        [part for piece in _pieces(text) for part in _parts(text, piece)] if len(text) > WHOLE_CHARS else []
    )
    return found or [Piece((0, len(text)))]


def _parts(text: str, piece: Piece) -> list[Piece]:
    start, end = piece.span
    if end - start <= MOST_CHARS:
        return [piece]
    cut = passages(text[start:end])
    return [Piece((start + part.offset, start + part.offset + len(part.text)), piece.leads) for part in cut]


def _pieces(text: str) -> Iterator[Piece]:
    heading: tuple[Span, ...] = ()
    introduction: tuple[Span, ...] = ()
    held: Piece | None = None
    # The latest block that is not nested in another. For a table, it is the header row.
    parent: tuple[Span, ...] = ()
    for start, end in _blocks(text):
        block, above = text[start:end], parent
        is_nested = block[0].isspace() or (block[0] == "|" and any(text[at] == "|" for at, _ in parent))
        parent = parent if is_nested else ((start, end),)
        so_far = text[slice(*held.span)] if held else ""
        if held and not _HEADING.match(block) and _belong_together(so_far, block):
            held = held._replace(span=(held.span[0], end))
            continue
        if held and _is_item(block) and _introduces(so_far) and len(so_far) <= INTRODUCTION_CHARS:
            introduction = (held.span,)
        else:
            yield from [held] if held else []
            introduction = introduction if _is_item(block) else ()
            if held and _is_item(block) and _introduces(so_far) and not is_nested:
                introduction = (_last_sentence(text, held.span),)
        continues = held and (is_nested or _LATER_STEP.match(block) or _REFERS_BACK.match(block))
        earlier = [span for span in above if continues and span[1] - span[0] <= ENOUGH_CHARS]
        heading = ((start, end),) if _HEADING.match(block) else heading
        leads = tuple(sorted({*heading, *introduction, *earlier}))
        held = None if _HEADING.match(block) else Piece((start, end), leads)
    yield from [held] if held else []


def _last_sentence(text: str, span: Span) -> Span:
    return max((end.end() for end in _SENTENCE_END.finditer(text, *span)), default=span[0]), span[1]


def _is_item(block: str) -> bool:
    return bool(_BULLET.match(block)) or block.startswith("|")


def _introduces(text: str) -> bool:
    return text.rstrip("*_").endswith((":", "："))


def _belong_together(so_far: str, block: str) -> bool:
    if _introduces(so_far) and not _is_item(block):
        return True
    if len(so_far) < LEAST_CHARS and not _introduces(so_far):
        return True
    depends = _FENCE.match(block) or block[0].isspace() or (block.startswith("|") and so_far.startswith("|"))
    # Keep numbered steps together, or an agent could take one step for the whole procedure.
    return bool(depends or _LATER_STEP.match(block)) and len(so_far) + len(block) <= ENOUGH_CHARS


def _blocks(text: str) -> Iterator[Span]:
    """Headings, paragraphs, bullets, table rows and fenced code."""
    start = end = position = 0
    fence, closed = "", True
    for line in text.splitlines(keepends=True):
        mark = _FENCE.match(line)
        begins = closed or _HEADING.match(line) or _BULLET.match(line) or mark or line.startswith("|")
        if not fence and line.strip() and begins:
            if end > start:
                yield start, end
            start = position
        if mark and (not fence or mark[1].startswith(fence)):
            fence = "" if fence else mark[1]
        closed = not fence and (not line.strip() or bool(mark) or bool(_HEADING.match(line)))
        end = position + len(line.rstrip()) if line.strip() else end
        position += len(line)
    if end > start:
        yield start, end


# Limits the work of matching paths in one recall. A pattern costs its steps times the path's, plus `_FEE`.
MOST_MATCHING = 150_000
_FEE = 40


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

Patterns = tuple[str, ...]


class Covered(NamedTuple):
    """Memories that share the same `paths`, with the index of the pattern that matches a file."""

    # The length of each memory, by id.
    ids: Mapping[str, int]
    pattern: int
    depth: int
    size: int


class Findable(Protocol):
    """An index of pieces. Each piece's key starts with the id of its memory or file, and a colon."""

    @property
    def words(self) -> Words: ...

    @property
    def unscoped_chars(self) -> int: ...

    def candidate(self, key: str) -> Candidate: ...

    def keys_of(self, source_id: str) -> Sequence[str]: ...

    def covered(self, paths: Sequence[str]) -> Iterator[Covered]: ...


class PieceIndex:
    """Memories' pieces, by words and by paths."""

    def __init__(self) -> None:
        self.words = TextIndex(phrases=False)
        # The total length of the memories that have no paths.
        self.unscoped_chars = 0
        self._entries: dict[str, tuple[Entry, list[str]]] = {}
        self._candidates: dict[str, Candidate] = {}
        self._scopes: dict[Patterns, dict[str, int]] = defaultdict(dict)
        self._sizes: dict[Patterns, int] = defaultdict(int)
        self._by_folder: dict[str, dict[Patterns, None]] = defaultdict(dict)

    def put(self, entry: Entry) -> None:
        self._entries[entry.id] = (entry, list(self._cut(entry)))
        self.unscoped_chars += 0 if entry.paths else len(entry.content)
        if entry.paths:
            self._scopes[entry.paths][entry.id] = len(entry.content)
            self._sizes[entry.paths] += len(entry.content)
            for folder in _folders(entry.paths):
                self._by_folder[folder][entry.paths] = None

    def remove(self, memory_id: str) -> None:
        entry, keys = self._entries.pop(memory_id)
        for key in keys:
            self.words.remove(key)
            del self._candidates[key]
        self.unscoped_chars -= 0 if entry.paths else len(entry.content)
        if entry.paths:
            self._sizes[entry.paths] -= self._scopes[entry.paths].pop(memory_id)
            if not self._scopes[entry.paths]:
                del self._scopes[entry.paths], self._sizes[entry.paths]
                for folder in _folders(entry.paths):
                    del self._by_folder[folder][entry.paths]

    @property
    def term_count(self) -> int:
        return self.words.term_count

    def candidate(self, key: str) -> Candidate:
        return self._candidates[key]

    def keys_of(self, source_id: str) -> Sequence[str]:
        return self._entries[source_id][1] if source_id in self._entries else ()

    def covered(self, paths: Sequence[str]) -> Iterator[Covered]:
        for path in paths:
            names, room = path.lower().split("/"), MOST_MATCHING // len(paths)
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
            titles = [entry.title, *(lead.text for lead in leads if len(lead.text) <= INTRODUCTION_CHARS)]
            self.words.add(key, " ".join(titles), f"{stretch.text} {about}")
            yield key


class Passages(NamedTuple):
    """A scope's files, using the passages into which search has already cut them."""

    words: Words
    files: Mapping[str, File]
    passages: Mapping[str, tuple[str, Passage]]
    unscoped_chars: int = 0

    def candidate(self, key: str) -> Candidate:
        passage = self.passages[key][1]
        stretch = Stretch((passage.offset, passage.offset + len(passage.text)), passage.text)
        start, header = passage.table_header or (0, "")
        leads = (Stretch((start, start + len(header)), header),) if header else ()
        return Candidate(self.files[source_of(key)], stretch, leads, _merit(passage.text) + REFERENCE)

    def keys_of(self, source_id: str) -> Sequence[str]:
        # A match in one passage of a file says nothing about its other passages.
        return ()

    def covered(self, paths: Sequence[str]) -> Iterator[Covered]:
        return iter(())


def source_of(key: str) -> str:
    return key.partition(":")[0]


def _folders(patterns: Patterns) -> set[str]:
    return {glob.folder for pattern in patterns for glob in globs(pattern)}


def _merit(text: str) -> float:
    """A piece's worth apart from any query: rules score higher, and code and long pieces lower."""
    lower = f" {text.lower()}"
    wording = OBLIGATION * bool(_OBLIGATION.search(lower)) + OCCASION * bool(_OCCASION.search(lower))
    wording = wording or LISTING * bool(_LISTING.match(text))
    return wording + CODE * ("```" in text) - 0.7 * math.log((len(text) + 60) / 300)
