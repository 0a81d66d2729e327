import functools
import json
import os
import time

import pytest

from memory.cli import hook
from memory.rules.limits import BYTES_PER_TOKEN, HOOK_BUDGET
from tests.cli.running import ok, run
from tests.factories import add_many


@pytest.fixture
def start(stub):
    return functools.partial(run, "briefing", "--hook", url=stub.url, key="k", CARRYOVER_PROJECT="shop")


@pytest.fixture
def copy(start, home):
    ok(start())
    [path] = (home / "XDG_CACHE_HOME/carryover").iterdir()
    return path


@pytest.mark.parametrize("content", ["word " * 60, "数据" * 60])
def test_a_full_project_fits_and_says_how_to_get_the_rest(cli, admin, scope, content):
    add_many(admin, scope, 100, content=content)
    text = ok(cli("briefing", "--hook", "--budget", 50_000))
    assert 9_000 < len(text.encode()) <= 10_000
    assert "run `carryover briefing`" in text


@pytest.mark.parametrize(
    ("facts", "is_cut"),
    [({"cut": True, "omittedCount": 0}, True), ({"cut": False}, False), ({"omittedCount": 2}, True)],
)
def test_the_reply_and_not_its_text_says_whether_there_is_more(start, stub, facts, is_cut):
    stub.answer = (200, json.dumps({"text": "A file's own heading:\n## Left out\n", **facts}))
    assert ("For the whole briefing" in ok(start())) == is_cut


def test_the_largest_copy_fits_with_its_marker(start, stub, copy):
    copy.write_text(json.dumps({"text": "\x1b" * HOOK_BUDGET * BYTES_PER_TOKEN, "cut": True}))
    stub.answer = (503, "")
    assert 9_600 < len(ok(start())) <= 10_000


@pytest.mark.parametrize("answer", [(429, ""), (502, "<html>"), None])
def test_an_outage_gives_the_copy_with_its_age(start, stub, copy, answer, monkeypatch):
    assert copy.stat().st_mode & 0o777 == 0o600
    os.utime(copy, (time.time() - 7_300,) * 2)
    stub.answer = answer
    monkeypatch.setattr(hook, "WAIT_SECONDS", 0.1)
    marker, text = ok(start()).split("\n\n")
    assert "2 hours old" in marker
    assert text == "# Briefing: Shop\n"


def test_a_copy_serves_only_its_own_key_and_project(start, stub, copy):
    stub.stop()
    assert "# Briefing" in ok(start())
    assert "Cannot reach" in ok(start(key="other"))
    assert "Cannot reach" in ok(start("--project", "blog"))
    copy.write_text("{")
    assert "Cannot reach" in ok(start())


@pytest.mark.parametrize("status", [401, 403, 404])
def test_lost_access_drops_the_copy(start, stub, copy, status):
    stub.answer = (status, '{"error": "refused", "message": "The cause."}')
    assert ok(start()) == "Carryover sent no briefing. The cause.\n"
    assert not copy.exists()


def test_nothing_makes_it_fail(start, stub, home):
    assert "no API key" in ok(start(key=None))
    assert "--budget" in ok(start("--budget", "lots"))
    (home / "XDG_CACHE_HOME").write_text("not a folder")
    assert "# Briefing" in ok(start())
    stub.answer = (200, "{}")
    assert "as Carryover does" in ok(start())
    assert "as Carryover does" in ok(start(CARRYOVER_PROJECT=None))
