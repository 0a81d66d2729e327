"""Outages, missing keys, strange input and privacy."""

import json
import os
import socket
import subprocess
import sys
import time
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from memory.client import saved_login
from memory.client.bridge.session import Upstream
from memory.client.connect.command import connect
from memory.client.hook.delivery import UNAVAILABLE
from tests.factories import fake_token
from tests.installation import CARRYOVER


def says(text, *seen):
    return 200, json.dumps({"text": text, "seen": seen})


def age(home, kind, seconds):
    for path in (home / "XDG_CACHE_HOME/carryover" / kind).iterdir():
        os.utime(path, (time.time() - seconds,) * 2)


def test_a_missed_briefing_comes_at_the_next_event(stubbed, stub):
    stub.answer = (503, "")
    assert "sent no briefing" in stubbed.start()
    stub.answer = says("Text.", "one")
    assert stubbed.prompt("Fix it") == "Text.\n\nText."
    assert [(body["event"], body.get("seen")) for body in stub.posted[1:]] == [
        ("start", None),
        ("prompt", ["one"]),
    ]
    assert stubbed.prompt("Fix it") == "Text."


def test_a_late_briefing_leaves_recall_only_the_room_that_is_left(stubbed, stub):
    stub.answer = (503, "")
    stubbed.start()
    stub.answer = says("x" * 9_900)
    assert len(stubbed.prompt("Fix it")) == 9_900


@pytest.mark.parametrize(("fresh", "is_replaced"), [("Old.", False), ("New.", True)])
def test_the_saved_copy_stands_in_until_the_server_is_back(stubbed, stub, home, fresh, is_replaced):
    stub.answer = says("Old.")
    stubbed.start()
    age(home, "briefings", 7_300)
    stub.answer = (502, "")
    assert stubbed.start().endswith("2 hours old.]\n\nOld.")
    assert stubbed.start("resume") == ""
    stub.answer = says(fresh)
    assert ("replaces the saved copy.]\n\nNew." in stubbed.start("resume")) == is_replaced


def test_seen_grows_without_text_and_keeps_its_newest(stubbed, stub):
    stub.answer = says("Briefing.", *map(str, range(5_000)))
    stubbed.start()
    stub.answer = says("", "new")
    assert stubbed.prompt("a") + stubbed.prompt("b") == ""
    assert stub.posted[-1]["seen"] == [*map(str, range(1, 5_000)), "new"]


def test_no_key_is_said_once(new_session, stub):
    session = new_session(stub.url)
    assert "no API key" in session.start()
    later = [session.prompt("a"), session.start("resume"), session.send("SubagentStart", agent_id="a")]
    assert (later, stub.keys) == (["", "", ""], [])


def test_the_checkout_cannot_send_the_key_elsewhere(stubbed, stub, monkeypatch):
    monkeypatch.setenv("CARRYOVER_URL", f"{stub.url}/ours")
    assert "the key was not sent" in stubbed.start()
    assert stubbed.prompt("a") == ""
    monkeypatch.delenv("CARRYOVER_URL")
    monkeypatch.delenv("CARRYOVER_API_KEY")
    saved_login.save(saved_login.Login(f"{stub.url}/ours", "saved"))
    assert "The saved key is not for" in stubbed.start()
    assert stub.keys == []
    saved_login.save(saved_login.Login(stub.url, "saved"))
    assert ("# Briefing" in stubbed.start(), stub.keys) == (True, ["Bearer saved"])


@pytest.mark.parametrize(
    "address", ["https://memory.invalid", "http://127.0.0.1.invalid", "http://localhost.invalid"]
)
@pytest.mark.parametrize("chosen_by", ["variable", "login", "connect"])
def test_a_key_in_the_environment_goes_only_to_a_server_that_its_owner_chose(
    stubbed, monkeypatch, address, chosen_by
):
    monkeypatch.setattr("socket.create_connection", Mock(side_effect=OSError))
    stubbed.flags = ["--base-url", address, "--project", "shop"]
    bridge = Upstream(address, "shop")
    assert "CARRYOVER_API_KEY was not sent" in stubbed.start()
    assert "CARRYOVER_API_KEY was not sent" in bridge.problem()
    socket.create_connection.assert_not_called()
    if chosen_by == "variable":
        monkeypatch.setenv("CARRYOVER_URL", address)
    elif chosen_by == "login":
        saved_login.save(saved_login.Login(address, "saved"))
    else:
        monkeypatch.chdir(stubbed.folder)
        assert CliRunner().invoke(connect, ["claude-code", *stubbed.flags]).exit_code == 0
    assert bridge.problem() == ""
    assert "was not sent" in Upstream("https://other.invalid", "shop").problem()


def test_it_can_be_turned_off(stubbed, stub, monkeypatch):
    monkeypatch.setenv("CARRYOVER_OFF", "1")
    assert (stubbed.start(), stubbed.prompt("a"), stub.keys) == ("", "", [])


def test_prompts_can_stay_at_home(stubbed, stub, home, monkeypatch):
    monkeypatch.setenv("CARRYOVER_PROMPTS", "0")
    stubbed.prompt("Private")
    stubbed.open("a.py")
    assert [(body["prompt"], body["paths"]) for body in stub.posted] == [("", []), ("", ["a.py"])]
    assert not (home / "XDG_CACHE_HOME/carryover/prompts").exists()


def test_a_prompt_is_kept_for_a_day(stubbed, stub, home):
    stubbed.prompt("Fix it")
    age(home, "prompts", 86_401)
    stubbed.open("a.py")
    assert stub.posted[-1]["prompt"] == ""
    assert not list((home / "XDG_CACHE_HOME/carryover/prompts").iterdir())


def test_no_part_of_a_secret_at_the_cut_is_sent(stubbed, stub):
    stubbed.prompt(f"{'x' * 1_980} {fake_token()} {'- ' * 3_000}{fake_token()} {'y' * 1_980}")
    assert stub.posted[-1]["prompt"].replace("-", " ").split() == [
        "x" * 1_980,
        *["[redacted]"] * 2,
        "y" * 1_980,
    ]


def test_a_file_is_asked_for_with_the_task_and_the_earlier_files(stubbed, stub):
    task = "Let customers pay for an order in several parts"
    stubbed.prompt(task)
    stubbed.open("pay.py")
    stubbed.prompt("ok go ahead")
    stubbed.prompt("<task-notification>The courier tests have ended</task-notification>")
    assert stub.posted[-1]["prompt"] == ""
    stubbed.open("cart.py")
    assert (stub.posted[-1]["prompt"], stub.posted[-1]["touched"]) == (f"{task}\nok go ahead", ["pay.py"])


def test_it_works_without_a_cache_folder(stubbed, home):
    (home / "XDG_CACHE_HOME").write_text("not a folder")
    assert "# Briefing" in stubbed.start()


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        (["claude-code"], b""),
        (["claude-code"], b"\xff{"),
        (["claude-code"], b"[" * 5_000),
        (["claude-code"], b'{"hook_event_name": "PreToolUse", "session_id": "a"}'),
        (["claude-code", "--new-flag", "--base-url"], b'{"hook_event_name": [], "session_id": 1}'),
        (["a-later-client"], b"{}"),
        ([], b""),
    ],
    ids=range(7),
)
def test_the_program_exits_0_in_silence(arguments, stdin):
    done = subprocess.run([f"{CARRYOVER}-hook", *arguments], input=stdin, capture_output=True)
    assert (done.returncode, done.stdout, b"Traceback" in done.stderr) == (0, b"", False)


def test_the_program_outlasts_a_frozen_server_and_an_open_stdin(stubbed, stub):
    stub.answer = None
    command = [f"{CARRYOVER}-hook", "claude-code", *stubbed.flags]
    event = stubbed.event("UserPromptSubmit", prompt="a").encode()
    assert UNAVAILABLE.encode() in subprocess.check_output(command, input=event, timeout=30)
    with subprocess.Popen(command, stdin=subprocess.PIPE) as waiting:
        assert waiting.wait(30) == 0


def test_a_prompt_loads_nothing_slow():
    code = "import sys, memory.client.hook.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"dataclasses", "subprocess", "tempfile", "urllib.request"} & set(loaded)
