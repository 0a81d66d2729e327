"""What differs between two texts: by line with context, and by word. Also merges two edits of a text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix

CONTEXT_LINES = 3
SHOWN_LINES = 2_000
# Two texts longer than this together are marked as a whole, not word by word.
WORD_CHARS = 10_000
# One diff marks the words of this many characters. Later lines are plain.
MARKED_CHARS = 200_000
# Limits on the work of aligning two texts. The exact method takes the product of their lengths. The banded
# method, for longer texts, takes their length times the number of edits.
_EXACT_STEPS = 10**8
_BANDED_STEPS = 10**9

# Thai, Lao, Myanmar, Khmer, kana and Han have no spaces, so each character counts as a word.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
)
# Combining accents, Indic signs, Hebrew and Arabic points, and emoji modifiers: `\w` leaves them out.
_ATTACHED = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff\ufe0f\U0001f3fb-\U0001f3ff"
_WORD = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_ATTACHED}])+|\s+|.(?:[{_ATTACHED}]|\u200d.)*")
_SIGNS = {"added": "+", "removed": "−"}
_PARAGRAPH_END = re.compile(r"(?<=\n\n)")


class Span(NamedTuple):
    text: str
    changed: bool = False


@dataclass(frozen=True, slots=True)
class Line:
    """A `gap` stands for unchanged lines that are not shown. Numbers start at 1."""

    kind: Literal["same", "removed", "added", "gap"]
    old_number: int | None = None
    new_number: int | None = None
    spans: Sequence[Span] = ()

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@dataclass(frozen=True, slots=True)
class Diff:
    """The changes between two texts. The counts include lines that `SHOWN_LINES` cut off."""

    lines: Sequence[Line]
    removed: int
    added: int
    is_cut: bool
    # If it was asked for, the changed lines after the cut as plain text. Each starts with "+" or "−".
    rest: str = ""


class _Block(NamedTuple):
    same: bool
    old: range
    new: range


def diff_lines(old: str, new: str, *, context: int = CONTEXT_LINES, with_rest: bool = False) -> Diff:
    """Compares two texts by line, ignoring line endings. Equal texts give a diff with no lines."""
    before, after = _split(old), _split(new)
    blocks = _align(before, after)
    changed = [block for block in blocks if not block.same]
    every_line = _lines(before, after, blocks, context)
    lines = list(islice(every_line, SHOWN_LINES + 1)) if changed else []
    rest = chain(lines[SHOWN_LINES:], every_line) if with_rest else ()
    return Diff(
        lines=lines[:SHOWN_LINES],
        removed=sum(len(block.old) for block in changed),
        added=sum(len(block.new) for block in changed),
        is_cut=len(lines) > SHOWN_LINES,
        rest="\n".join(f"{_SIGNS[line.kind]} {line.text}" for line in rest if line.kind in _SIGNS),
    )


def mark_words(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """Split both texts into spans. A span that the other text lacks is marked `changed`."""
    before, after = (_WORD.findall(t) if len(old) + len(new) <= WORD_CHARS else [t] for t in (old, new))
    blocks = _align(before, after)

    def spans(words: list[str], parts: list[tuple[range, bool]]) -> list[Span]:
        return [Span("".join(words[part.start : part.stop]), not same) for part, same in parts if part]

    return spans(before, [(b.old, b.same) for b in blocks]), spans(after, [(b.new, b.same) for b in blocks])


def merge(base: str, first: str, second: str) -> str:
    """Combines two edits of `base`, line by line, and never fails.

    A line that either edit removed is removed, and a line that either added is kept. Where both added lines
    at the same place, those of `first` come first, and a paragraph that both added appears once.
    """
    if first == base:
        return second
    if second in (base, first):
        return first
    lines = _paragraph_lines(base)
    removed: set[int] = set()
    added: dict[int, list[str]] = {}
    for edited in map(_paragraph_lines, (first, second)):
        for block in _align(lines, edited):
            if not block.same:
                removed.update(block.old)
                present = added.setdefault(block.old.stop, [])
                present += _new_paragraphs(edited[block.new.start : block.new.stop], present)
    merged = []
    for number, line in enumerate([*lines, ""]):
        merged += added.get(number, [])
        if number not in removed:
            merged.append(line)
    return "".join(merged).strip()


def _paragraph_lines(text: str) -> list[str]:
    """Ends with a blank line, so that paragraphs which two edits append stay apart."""
    return f"{text}\n\n".splitlines(keepends=True) if text else []


def _new_paragraphs(lines: list[str], present: list[str]) -> list[str]:
    known = set(_PARAGRAPH_END.split("".join(present)))
    return [paragraph for paragraph in _PARAGRAPH_END.split("".join(lines)) if paragraph not in known]


def _split(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _align(old_items: list[str], new_items: list[str]) -> list[_Block]:
    """Divide two sequences into alternating blocks that match and blocks that differ."""
    # Number the items, because rapidfuzz would compare their hashes, which can collide.
    numbers: dict[str, int] = {}
    old, new = (
        [numbers.setdefault(item, len(numbers)) for item in items] for items in (old_items, new_items)
    )
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    old_end, new_end = len(old) - tail, len(new) - tail
    matches = [(head + i, head + j, size) for i, j, size in _matches(old[head:old_end], new[head:new_end])]
    blocks, old_at, new_at = [], 0, 0
    for i, j, size in [(0, 0, head), *matches, (old_end, new_end, tail)]:
        blocks.append(_Block(False, range(old_at, i), range(new_at, j)))
        old_at, new_at = i + size, j + size
        blocks.append(_Block(True, range(i, old_at), range(j, new_at)))
    return [block for block in blocks if block.old or block.new]


def _matches(old: list[int], new: list[int]) -> list[tuple[int, int, int]]:
    """The matching stretches. For long texts that differ too much to align quickly, there are none."""
    if len(old) * len(new) <= _EXACT_STEPS:
        edits = Indel.opcodes(old, new)
    else:
        most = _BANDED_STEPS // max(len(old), len(new))
        distance = Levenshtein.distance(old, new, score_cutoff=most)
        if distance > most:
            return []
        edits = Levenshtein.opcodes(old, new, score_hint=distance)
    return [(match.a, match.b, match.size) for match in edits.as_matching_blocks() if match.size]


def _lines(old: list[str], new: list[str], blocks: list[_Block], context: int) -> Iterator[Line]:
    def same(block: _Block, part: slice) -> Iterator[Line]:
        for i, j in zip(block.old[part], block.new[part], strict=True):
            yield Line("same", i + 1, j + 1, [Span(old[i])])

    room = MARKED_CHARS
    for block in blocks:
        if not block.same:
            room -= sum(len(old[i]) for i in block.old) + sum(len(new[j]) for j in block.new)
            yield from _replaced(old, new, block, mark=room >= 0)
            continue
        lead = 0 if block is blocks[0] else context
        trail_from = len(block.old) - (0 if block is blocks[-1] else context)
        yield from same(block, slice(lead))
        if trail_from > lead:
            yield Line("gap")
        yield from same(block, slice(max(lead, trail_from), None))


def _replaced(old: list[str], new: list[str], block: _Block, *, mark: bool) -> Iterator[Line]:
    """The lines of a block that differs. Changed words are marked only if both sides have as many lines."""
    pairs = zip(block.old, block.new, strict=True) if mark and len(block.old) == len(block.new) else ()
    marked = [mark_words(old[i], new[j]) for i, j in islice(pairs, SHOWN_LINES)]
    for n, i in enumerate(block.old):
        yield Line("removed", i + 1, None, marked[n][0] if n < len(marked) else [Span(old[i])])
    for n, j in enumerate(block.new):
        yield Line("added", None, j + 1, marked[n][1] if n < len(marked) else [Span(new[j])])
