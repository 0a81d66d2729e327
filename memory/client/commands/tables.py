"""Prints tables and progress lines. Using `rich` for these would double the size of the client package."""

import contextlib
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest

import click

from memory.client.commands.terminal import one_line, show

_GAP, _NARROWEST_COLUMN = "  ", 8
# The progress line that is on the screen.
_progress_line = ""


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]], wrap: Sequence[str] = ()) -> None:
    """The `wrap` columns wrap on a narrow terminal. A pipe gets whole cells, separated by tabs."""
    cells = [[one_line("" if cell is None else str(cell)) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        show("\n".join("\t".join(row) for row in [headings, *cells]))
        return
    widths = [max(map(_width, column)) for column in zip(headings, *cells, strict=True)]
    room = shutil.get_terminal_size().columns - len(_GAP) * (len(headings) - 1)
    wrapping = [index for index, heading in enumerate(headings) if heading in wrap]
    while sum(widths) > room and any(widths[index] > _NARROWEST_COLUMN for index in wrapping):
        widths[max(wrapping, key=widths.__getitem__)] -= 1
    for row in [headings, ["─" * width for width in widths], *cells]:
        for line in zip_longest(*map(_wrapped, row, widths), fillvalue=""):
            padded = (text + " " * (width - _width(text)) for text, width in zip(line, widths, strict=True))
            show(_GAP.join(padded).rstrip())


def _width(text: str) -> int:
    """Counts a terminal's columns: two for a wide character, and none for an accent that joins a letter."""
    spacing = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(each) in ("W", "F") else 1 for each in spacing)


def _wrapped(text: str, width: int) -> list[str]:
    if _width(text) <= width:
        return [text]
    # `textwrap` counts characters, so a text with wide ones needs fewer on each line.
    attempts = (textwrap.wrap(text, length) for length in range(width, 0, -1))
    return next((lines for lines in attempts if all(_width(line) <= width for line in lines)), [text])


def show_progress(line: str) -> None:
    """Replaces the progress line on a terminal. An empty line erases it."""
    global _progress_line
    line = _wrapped(one_line(line), shutil.get_terminal_size().columns - 1)[0]
    if sys.stderr.isatty() and line != _progress_line:
        click.echo(f"\r{' ' * _width(_progress_line)}\r{line}", nl=False, err=True)
        _progress_line = line


@contextlib.contextmanager
def under_way(label: str) -> Iterator[None]:
    """Shows the label until the `with` block ends."""
    show_progress(f"{label}…")
    try:
        yield
    finally:
        show_progress("")


@contextlib.contextmanager
def progress_bar(label: str, *, then: str) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the fraction done. At 100%, the text `then` replaces `label`."""
    with under_way(label):
        yield lambda done: show_progress(f"{label} {done:.0%}" if done < 1 else f"{then}…")
