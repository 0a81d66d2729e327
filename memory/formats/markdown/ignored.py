"""Finds the parts of Markdown that an import ignores: front matter, comments, `@file` lines and so on."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from memory.formats.instruction_files import POINTER_LINE
from memory.formats.markdown import front_matter
from memory.formats.markdown.markup import Span, blanked, code_and_comments, merge_spans
from memory.formats.markdown.outline import BULLET, HEADING_LINE, heading

COLOUR_CODE = re.compile(r"\x1b\[[\d;:]*+[mK]")
_DIVIDER = re.compile(r"^ {0,3}([-*_])(?:[ \t]*+\1){2,}+[ \t]*+$", re.MULTILINE)
# Dashes are a divider only below these lines. Below a paragraph they turn it into a heading.
_NO_PARAGRAPH = re.compile(rf"\s*+(?:$|\0|{heading(6)}|{BULLET}|\||[-*_]{{3}})")
_VISIBLE = re.compile(r"\S")
_REST_OF_LINE = re.compile(r"[ \t]*+(?:\n|\Z)(?P<blank>[ \t]*+(?:\n|\Z))?")


def find_ignored(text: str) -> list[Span]:
    """Returns the ignored spans in order, with any line or heading that they would leave empty."""
    front = front_matter.end_of(text)
    code, comments = code_and_comments(text, front)
    spans = [(0, front), *comments] if front else comments
    masked = blanked(blanked(text, code), spans, " ")
    pointers = POINTER_LINE.finditer(masked) if "@" in masked else ()
    lines = sorted([*(line.span() for line in pointers), *_dividers(masked)])
    spans = merge_spans(spans + lines)
    spans = merge_spans([*spans, *_emptied_headings(blanked(masked, lines, " "), spans)])
    colours = (found.span() for found in COLOUR_CODE.finditer(text))
    return merge_spans([*(_with_its_line(text, *span) for span in spans), *colours])


def _dividers(masked: str) -> Iterator[Span]:
    for divider in _DIVIDER.finditer(masked):
        above = masked[masked.rfind("\n", 0, max(divider.start() - 1, 0)) + 1 : divider.start()]
        if divider[1] != "-" or _NO_PARAGRAPH.match(above):
            yield divider.span()


def _emptied_headings(masked: str, ignored: list[Span]) -> Iterator[Span]:
    """Yields headings with only ignored text below. They would join the next section's title."""
    starts = [start for start, _ in ignored]
    end, kept, kept_depth = len(masked), len(masked), 0
    for line in reversed(list(HEADING_LINE.finditer(masked)) if ignored else []):
        had_ignored = bisect_left(starts, line.end()) < bisect_left(starts, kept)
        if had_ignored and len(line[1]) >= kept_depth and not _VISIBLE.search(masked, line.end(), end):
            yield line.span()
        else:
            kept, kept_depth = line.start(), len(line[1])
        end = line.start()


def _with_its_line(text: str, start: int, end: int) -> Span:
    """Widens a span that ends its line to the line break before it, so no empty line remains."""
    rest = _REST_OF_LINE.match(text, end)
    if rest:
        before = " \t\n" if rest["blank"] is not None else " \t"
        while start and text[start - 1] in before:
            start -= 1
        if start and text[start - 1] == "\n":
            start -= 1
    return start, end
