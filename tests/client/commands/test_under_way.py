import contextlib
import threading

from memory.client.commands import tables


def test_a_long_wait_shows_a_bar_until_it_ends_and_a_short_one_none(monkeypatch):
    seen, shown = [], threading.Event()

    @contextlib.contextmanager
    def bar(label, then):
        seen.append(then)
        yield lambda share: shown.set()
        seen.append("gone")

    monkeypatch.setattr(tables, "progress_bar", bar)
    monkeypatch.setattr(tables, "_PATIENCE_SECONDS", 3_600)
    with tables.under_way("Quick"):
        pass
    monkeypatch.setattr(tables, "_PATIENCE_SECONDS", 0)
    with tables.under_way("Searching"):
        shown.wait()
        assert seen == ["Searching"]
    assert seen == ["Searching", "gone"]
