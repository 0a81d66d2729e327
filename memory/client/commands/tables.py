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
_bars_are_hidden = threading.Event()
# For each progress bar on the screen, the function that draws it again.
_redraws: list[Callable[[], None]] = []


def show_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], *, wrap: Sequence[str] = ()
) -> None:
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


@contextlib.contextmanager
def progress_bar(label: str, *, then: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the fraction done. From 1 on, the line shows the label `then`."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    started, ended, drawing = time.monotonic(), threading.Event(), threading.Lock()
    status, drawn = label, ""

    def redraw() -> None:
        nonlocal drawn
        with drawing:
            line = one_line(f"{status} ({time.monotonic() - started:.0f} s)")
            line = _wrapped(line, shutil.get_terminal_size().columns - 1)[0]
            line = "" if ended.is_set() or _bars_are_hidden.is_set() else line
            if line != drawn:
                click.echo(f"\r{' ' * _width(drawn)}\r{line}", nl=False, err=True)
                drawn = line

    def advance(share: float) -> None:
        nonlocal status
        status = f"{label} {share:.0%}" if share < 1 else then
        redraw()

    def keep_time() -> None:
        while not ended.wait(_REDRAW_SECONDS):
            redraw()

    threading.Thread(target=keep_time, daemon=True).start()
    _redraws.append(redraw)
    try:
        yield advance
    finally:
        _redraws.remove(redraw)
        ended.set()
        redraw()


@contextlib.contextmanager
def bars_hidden() -> Iterator[None]:
    """Hides progress bars while the command waits for a person, since no work is going on."""
    _bars_are_hidden.set()
    for redraw in _redraws:
        redraw()
    try:
        yield
    finally:
        _bars_are_hidden.clear()


@contextlib.contextmanager
def under_way(label: str) -> Iterator[None]:
    """Shows a progress line with this label, but only if the block takes more than a moment."""
    ended = threading.Event()

    def pulse() -> None:
        if not ended.wait(_PATIENCE_SECONDS):
            with progress_bar(label, then=label) as advance:
                advance(1)
                ended.wait()

    thread = threading.Thread(target=pulse, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
