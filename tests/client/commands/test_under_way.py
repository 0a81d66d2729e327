import sys

from memory.client.commands.tables import progress_bar, under_way


def lines_shown(capsys):
    """Each line is written over the one before, after spaces have erased that."""
    return capsys.readouterr().err.split("\r")[2::2]


def test_a_terminal_shows_progress_until_the_work_ends(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress_bar("Sending", then="Importing") as advance:
        for done in (0.5, 0.501, 1):
            advance(done)
    assert lines_shown(capsys) == ["Sending…", "Sending 50%", "Importing…", ""]


def test_a_pipe_gets_no_progress(capsys):
    with under_way("Searching"):
        pass
    assert capsys.readouterr().err == ""
