"""Tables and progress bars. `rich` is slow to load, so it is imported only when output is a terminal."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence

from memory.client.commands.terminal import one_line, show

_PATIENCE_SECONDS = 1.0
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
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, no_wrap=heading not in wrap, overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console().print(table)


@contextlib.contextmanager
def progress_bar(label: str, *, then: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the fraction done. From 1 on, the bar pulses with the label `then`."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.console import Console, RenderableType
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()

    class Bar(Progress):
        def get_renderables(self) -> Iterable[RenderableType]:
            return () if _bars_are_hidden.is_set() else super().get_renderables()

    with Bar(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(one_line(label), total=1)

        def advance(share: float) -> None:
            bar.update(task, completed=share, visible=share < 1)
            if share >= 1:
                bar.add_task(one_line(then), total=None)

        _redraws.append(bar.refresh)
        try:
            yield advance
        finally:
            _redraws.remove(bar.refresh)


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
    """Shows a pulsing bar with this label, but only if the block takes more than a moment."""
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
