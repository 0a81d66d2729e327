"""Tables and progress lines. The usual library for these would double the size of the client package."""

import contextlib
import shutil
import sys
import textwrap
import threading
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest

import click

from memory.client.commands.terminal import one_line, show

_PATIENCE_SECONDS = 1.0
_REDRAW_SECONDS = 0.2
_GAP, _NARROWEST_COLUMN = "  ", 8
_drawing = threading.RLock()
# The progress line that is on the screen.
_drawn = ""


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


def _draw(line: str) -> None:
    global _drawn
    with _drawing:
        if line != _drawn:
            click.echo(f"\r{' ' * _width(_drawn)}\r{line}", nl=False, err=True)
            _drawn = line


@contextlib.contextmanager
def progress_bar(label: str, *, then: str, delay: float = 0) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the fraction done. At 100%, the text `then` replaces `label`."""
    started, ended, status = time.monotonic(), threading.Event(), label

    def redraw() -> None:
        if sys.stderr.isatty() and (seconds := time.monotonic() - started) >= delay:
            line = one_line(f"{status} ({seconds:.0f} s)")
            _draw(_wrapped(line, shutil.get_terminal_size().columns - 1)[0])

    def advance(share: float) -> None:
        nonlocal status
        status = f"{label} {share:.0%}" if share < 1 else then
        redraw()

    def keep_time() -> None:
        while not ended.wait(_REDRAW_SECONDS):
            redraw()

    clock = threading.Thread(target=keep_time, daemon=True)
    clock.start()
    try:
        yield advance
    finally:
        ended.set()
        clock.join()
        _draw("")


def under_way(label: str) -> contextlib.AbstractContextManager[object]:
    """Shows a progress line with this label, but only if the `with` block takes more than a moment."""
    return progress_bar(label, then=label, delay=_PATIENCE_SECONDS)


@contextlib.contextmanager
def bars_hidden() -> Iterator[None]:
    """Erases the progress line, and keeps it from being redrawn while the command waits for a person."""
    with _drawing:
        _draw("")
        yield
