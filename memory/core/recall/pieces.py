"""Cuts memories into the paragraphs and bullets that recall sends."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory.core.briefing.plan import Span
from memory.core.recall.plan import Candidate, Stretch
from memory.core.search.words.passages import passages
from memory.core.snapshot.entry import Entry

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


def candidates_in(memory: Entry) -> list[Candidate]:
    """Each piece of the memory, with its text and the texts that it depends on."""
    found = []
    for span, lead_spans in pieces(memory.content):
        stretch, *leads = (Stretch(each, memory.content[slice(*each)]) for each in (span, *lead_spans))
        found.append(Candidate(memory, stretch, tuple(leads)))
    return found
