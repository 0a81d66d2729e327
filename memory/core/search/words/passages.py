"""Cutting a file into passages, which are the units that search returns."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory.common.limits import TITLE_CHARS

MOST_CHARS = 1_000
# Once a passage is this long, it ends at the next blank line or table row.
ENOUGH_CHARS = 400

# A line, or as much of a long one as fits: up to a sentence's end if there is one, else up to a space.
_PIECE = re.compile(
    rf".{{0,{MOST_CHARS - 1}}}(?:\n|\Z)|.{{{ENOUGH_CHARS},{MOST_CHARS - 2}}}(?:[.!?] |[。！？])"
    rf"|.{{{ENOUGH_CHARS},{MOST_CHARS - 1}}} |.{{{MOST_CHARS}}}"
)
_HEADING = re.compile(r"#{1,6} +(\S.*)")
_FENCE = re.compile(r" {0,3}(?:```|~~~)")
# A table: its header row, the line of dashes, and the other rows.
TABLE = re.compile(r"^(?=.*\|)(?P<header>.++)\n(?=.*-)[ :-]*+\|[ |:-]*+(?P<rows>(?:\n(?=.*\|).++)++)", re.M)


class Passage(NamedTuple):
    """`line` counts from 1, and `offset` counts characters from 0. `heading` is the nearest one above.

    If the passage starts inside a table, `table_header` has the offset and text of the table's header row.
    `heading` then names the columns too, so that a search for a column and a row finds that row.
    """

    line: int
    offset: int
    heading: str
    text: str
    table_header: tuple[int, str] | None = None


def passages(text: str) -> Iterator[Passage]:
    line, counted = 1, 0
    for start, end, heading, header in _spans(text):
        if body := text[start:end].strip():
            offset = text.index(body[0], start)
            line += text.count("\n", counted, offset)
            counted = offset
            if header:
                heading = f"{heading}: {header[1][:ENOUGH_CHARS].strip('| ')}".removeprefix(": ")
            yield Passage(line, offset, heading, body, header)


def _spans(text: str) -> Iterator[tuple[int, int, str, tuple[int, str] | None]]:
    start, heading, fenced, has_body = 0, "", False, False
    tables = TABLE.finditer(text)
    table, header = next(tables, None), None
    for piece in _PIECE.finditer(text):
        while table and table.end() <= piece.start():
            table = next(tables, None)
        is_row = table is not None and table.start("rows") < piece.start() and not fenced
        fenced ^= bool(_FENCE.match(piece[0]))
        title = None if fenced else _HEADING.match(piece[0])
        may_end = (is_row or piece[0].isspace()) and piece.start() - start >= ENOUGH_CHARS
        if (title and has_body) or may_end or piece.end() - start > MOST_CHARS:
            yield start, piece.start(), heading, header
            start, has_body = piece.start(), False
            header = (table.start(), table["header"][:MOST_CHARS]) if table and is_row else None
        if title:
            heading = title[1].strip()[:TITLE_CHARS]
        elif piece[0].strip():
            has_body = True
    yield start, len(text), heading, header
