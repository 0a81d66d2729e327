"""Cutting a long memory into the paragraphs and bullets that recall sends on their own."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory.core.briefing.plan import Span
from memory.core.search.words import passages

# A memory this short is sent whole.
WHOLE_CHARS = 400
# A line this short says little without the one before it.
LEAST_CHARS = 60
INTRODUCTION_CHARS = 180
# Past this, a piece ends at the next nested bullet, numbered step, table row or code block.
ENOUGH_CHARS = 600
# Past this, a paragraph is cut between lines or sentences.
MOST_CHARS = 1_500

_FENCE = re.compile(r"\s*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}|~{3,})")
_HEADING = re.compile(r"#{1,6} ")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s")
_LATER_STEP = re.compile(r"(?![01][.)])\d+[.)]\s")


class Piece(NamedTuple):
    span: Span
    # What it stands under: its heading, and the line that introduces its list.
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
    for start, end in _blocks(text):
        block = text[start:end]
        so_far = text[slice(*held.span)] if held else ""
        if held and not _HEADING.match(block) and _belong_together(so_far, block):
            held = held._replace(span=(held.span[0], end))
            continue
        if held and _is_item(block) and _introduces(so_far) and len(so_far) <= INTRODUCTION_CHARS:
            introduction = (held.span,)
        else:
            yield from [held] if held else []
            introduction = introduction if _is_item(block) else ()
        heading = ((start, end),) if _HEADING.match(block) else heading
        held = None if _HEADING.match(block) else Piece((start, end), heading + introduction)
    yield from [held] if held else []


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
    # One step of a procedure would pass for all of it.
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
