import sys
import threading

import pytest

from memory.client.commands import tables


@pytest.fixture
def screen(monkeypatch):
    """The lines that are drawn, each over the one before. An empty line erases the bar."""
    lines, drawn = [], threading.Event()

    def echo(text, **_):
        lines.append(text.rpartition("\r")[2].partition(" (")[0])
        drawn.set()

    monkeypatch.setattr(tables.click, "echo", echo)
    monkeypatch.setattr(tables, "_REDRAW_SECONDS", 0.001)
    return lines, drawn


def test_a_long_wait_shows_a_bar_until_it_ends_and_a_short_one_none(screen, monkeypatch):
    lines, drawn = screen
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(tables, "_PATIENCE_SECONDS", 3_600)
    with tables.under_way("Quick"):
        assert not drawn.wait(0.02)
    monkeypatch.setattr(tables, "_PATIENCE_SECONDS", 0)
    with tables.under_way("Searching"):
        assert drawn.wait(30)
        assert set(lines) == {"Searching"}
    assert lines[-1] == ""


def test_the_bar_is_hidden_while_a_person_is_asked(screen, monkeypatch):
    lines, drawn = screen
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with tables.progress_bar("Sending", then="Importing") as advance:
        advance(1)
        with tables.bars_hidden():
            drawn.clear()
            assert not drawn.wait(0.02)
            assert lines[-1] == ""
        assert drawn.wait(30)
        assert lines[-1] == "Importing"
