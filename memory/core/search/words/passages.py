"""Cutting a file into passages, which are the units that search returns."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory.common.limits import TITLE_CHARS

MOST_CHARS = 1_000
# Once a passage is this long, it ends at the next blank line.
ENOUGH_CHARS = 400

# A line, or as much of a long one as fits: up to a sentence's end if there is one, else up to a space.
_PIECE = re.compile(
    rf".{{0,{MOST_CHARS - 1}}}(?:\n|\Z)|.{{{ENOUGH_CHARS},{MOST_CHARS - 2}}}(?:[.!?] |[。！？])"
    rf"|.{{{ENOUGH_CHARS},{MOST_CHARS - 1}}} |.{{{MOST_CHARS}}}"
)
_HEADING = re.compile(r"#{1,6} +(\S.*)")
_FENCE = re.compile(r" {0,3}(?:```|~~~)")


class Passage(NamedTuple):
    """`line` counts from 1, and `offset` counts characters from 0. `heading` is the nearest one above."""

    line: int
    offset: int
    heading: str
    text: str


def passages(text: str) -> Iterator[Passage]:
    line, counted = 1, 0
    for start, end, heading in _spans(text):
        if body := text[start:end].strip():
            offset = text.index(body[0], start)
            line += text.count("\n", counted, offset)
            counted = offset
            yield Passage(line, offset, heading, body)


def _spans(text: str) -> Iterator[tuple[int, int, str]]:
    start, heading, fenced, has_body = 0, "", False, False
    for piece in _PIECE.finditer(text):
        fenced ^= bool(_FENCE.match(piece[0]))
        title = None if fenced else _HEADING.match(piece[0])
        paragraph_ends = piece[0].isspace() and piece.start() - start >= ENOUGH_CHARS
        if (title and has_body) or paragraph_ends or piece.end() - start > MOST_CHARS:
            yield start, piece.start(), heading
            start, has_body = piece.start(), False
        if title:
            heading = title[1].strip()[:TITLE_CHARS]
        elif piece[0].strip():
            has_body = True
    yield start, len(text), heading
