"""Finds code on a PDF page, and works out its indentation from where its lines start."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from memory.formats.documents.converted import fenced
from memory.formats.documents.pdf_page import BREAK, Piece

_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]+[,.]?(?!\S)")
# So many in a typical line are prose from a typewriter.
_PROSE_WORDS = 6
_MOST_INDENT = 80


def with_code(lines: list[Piece | str]) -> Iterator[Piece | str]:
    """Neighbouring lines in a fixed-width font become one fenced block."""
    run: list[Piece] = []
    for line in lines:
        if run and not (isinstance(line, Piece) and _follows(run[-1], line)):
            yield from _block(run)
            run = []
        if isinstance(line, Piece) and line.code:
            run.append(line)
        else:
            yield line
    yield from _block(run)


def _follows(above: Piece, line: Piece) -> bool:
    return line.code and abs(line.size - above.size) < 0.5 and 0 < line.y - above.y < 5 * line.size


def _block(run: list[Piece]) -> list[Piece] | list[str]:
    if len(run) < 2 or median(len(_PLAIN_WORD.findall(line.text)) for line in run) >= _PROSE_WORDS:
        return run
    margin = min(line.left for line in run)
    # PDFium gives several spaces as one, which makes a line's letters seem wider than they are.
    letter = max(min((line.right - line.left) / len(line.text) for line in run), 0.4 * run[0].size)
    steps = [line.y - above.y for above, line in pairwise(run)]
    gap = 1.6 * min(*steps, 1.4 * run[0].size)
    texts = (
        "\n" * (step > gap) + " " * min(round((line.left - margin) / letter), _MOST_INDENT) + line.text
        for line, step in zip(run, [0, *steps], strict=True)
    )
    return [fenced("\n".join(texts).replace(BREAK, "-"))]
