"""A run loses no rule to a short outage, and waits little for a server that stays away."""

import time
from types import SimpleNamespace

import pytest

from memory.client.hook import delivery
from memory.client.hook.delivery import UNAVAILABLE
from tests.client.hook.test_guards import ran, tries
from tests.client.hook.test_guest import says
from tests.factories import add_memory


def away(*_):
    raise delivery.Outage("The server is restarting.")


def asked(stub):
    return [(body["event"], body.get("prompt"), body.get("paths")) for body in stub.posted]


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(delivery, "MID_RUN_SECONDS", 30)


@pytest.mark.parametrize("answer", [None, (503, ""), (429, ""), (200, "<html>"), (200, "{}")])
def test_a_failed_prompt_is_told_and_asked_for_at_the_next_event(stubbed, stub, patient, monkeypatch, answer):
    stubbed.start()
    stub.answer = answer
    with monkeypatch.context() as patch:
        patch.setattr(delivery, "MID_RUN_SECONDS", 0.5)
        assert stubbed.prompt("Fix it") == UNAVAILABLE
    stub.answer = says("A fact.")
    assert stubbed.open("a.py") == "A fact.\n\nA fact."
    assert asked(stub)[-2:] == [("prompt", "Fix it", []), ("file", "Fix it", ["a.py"])]
    assert stubbed.open("b.py") == "A fact."


def test_every_missed_prompt_file_and_command_arrives_by_the_next_event(session, admin, scope, monkeypatch):
    session.start()
    rules = [f"Files of part{n} need owner{n}." for n in range(30)]
    for n, rule in enumerate(rules):
        add_memory(admin, scope, title=f"Part {n}", content=rule, paths=[f"part{n}/**"])
    facts = ["Courier rates come from pickCourierRate.", "Run pytest with -x."]
    add_memory(admin, scope, content=facts[0], paths=["rates/**"])
    add_memory(admin, scope, title="Testing", content=facts[1])
    with monkeypatch.context() as patch:
        patch.setattr(delivery, "ask", away)
        told = [session.prompt("Fix the courier rate"), session.prompt("go on"), ran(session, "pytest")]
        told += [session.open(session.folder / f"part{n}/a.py") for n in range(30)]
    assert [text for text in told if text] == [UNAVAILABLE]
    caught_up = ran(session, "ls")
    assert [caught_up.count(text) for text in rules + facts] == [1] * 32
    assert ran(session, "ls") == ""


def test_only_the_failing_runs_tool_calls_back_off_and_only_for_seconds(
    stubbed, new_session, stub, patient, monkeypatch
):
    other = new_session(stub.url, "session-2")
    stub.answer = (429, "")
    assert stubbed.open("a.py") + stubbed.open("b.py") == UNAVAILABLE
    stub.answer = says("A fact.")
    assert (stubbed.open("c.py"), other.open("d.py")) == ("", "A fact.")
    monkeypatch.setattr(delivery, "time", SimpleNamespace(time=lambda: time.time() + 6))
    assert stubbed.open("a.py").count("A fact.") == 3
    assert [paths for *_, paths in asked(stub)[-3:]] == [["a.py"], ["b.py"], ["c.py"]]


def test_a_prompt_ends_a_pause_and_a_new_outage_is_told_again(stubbed, stub, patient):
    for _ in range(2):
        stub.answer = (429, "")
        assert stubbed.open("a.py") + stubbed.open("a.py") == UNAVAILABLE
        stub.answer = says("A fact.")
        assert stubbed.prompt("Fix it").count("A fact.") == 2


@pytest.mark.parametrize("status", [400, 500])
def test_a_request_that_would_fail_again_does_not_hold_up_later_ones(stubbed, stub, patient, status):
    stub.answer = (status, "")
    stubbed.open("refused.py")
    stubbed.open("a.py")
    stub.answer = says("A fact.")
    assert (stubbed.open("a.py"), stub.posted[-1]["paths"]) == ("A fact.", ["a.py"])


def test_a_missed_prompt_is_not_sent_once_prompts_are_turned_off(stubbed, stub, patient, monkeypatch):
    stub.answer = (503, "")
    stubbed.prompt("Private")
    monkeypatch.setenv("CARRYOVER_PROMPTS", "0")
    stubbed.open("a.py")
    assert asked(stub)[1:] == [("file", "", ["a.py"])]


def test_an_outage_never_refuses_a_command(session, admin, scope, monkeypatch):
    add_memory(admin, scope, content="Use uv.", commands=["pip install"])
    session.start()
    with monkeypatch.context() as patch:
        patch.setattr(delivery, "ask", away)
        assert tries(session, "pip install a") == ""
    assert "Use uv." in tries(session, "pip install a")
