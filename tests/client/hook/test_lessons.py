"""The line that asks the agent for a note: when it comes, and when it does not."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from memory.client.hook import delivery
from memory.client.hook.corrections import teaches
from memory.client.hook.main import respond
from tests.client.hook.test_guards import ran, tries
from tests.client.hook.test_guest import says

ASK, CORRECTION = "`remember` tool", "no, we always use uv here"


@pytest.fixture
def run(stubbed, stub, monkeypatch):
    monkeypatch.setattr(delivery, "MID_RUN_SECONDS", 30)
    stub.answer = says("")
    return stubbed


def fails(session, command):
    return session.send("PostToolUseFailure", tool_name="Bash", tool_input={"command": command})


def labelled(name):
    lines = Path(__file__).with_name(f"{name}_prompts.txt").read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(
    ("prefix", "sizes", "least", "most"), [("", (90, 210), 89, 3), ("held_out_", (60, 140), 50, 0)]
)
def test_the_labelled_prompts_keep_their_published_figures(prefix, sizes, least, most):
    teaching, ordinary = labelled(f"{prefix}teaching"), labelled(f"{prefix}ordinary")
    assert (len(teaching), len(ordinary)) == sizes
    assert sum(map(teaches, teaching)) >= least
    assert sum(map(teaches, ordinary)) <= most


@pytest.mark.parametrize(
    "prompt",
    [
        "Fix this:\n```\nwarning: never use eval\nAlways pass a key\n```",
        "> Never push to main\nWho wrote that",
        "<task-notification>Done. Never run it twice.</task-notification>",
    ],
)
def test_text_that_the_person_did_not_write_is_no_correction(run, prompt):
    assert run.prompt(prompt) == ""


def test_a_subagents_task_is_no_correction(run):
    assert run.send("UserPromptSubmit", prompt=CORRECTION, agent_id="a") == ""


def test_a_run_is_asked_twice_at_most_even_after_a_compaction(run):
    line = run.prompt(CORRECTION)
    assert all(word in line for word in (ASK, "one general sentence", "`paths`", "`commands`", "flag_memory"))
    assert (run.open("a.py"), run.prompt(CORRECTION)) == ("", line)
    run.start("compact")
    run.start("resume")
    assert run.prompt(CORRECTION) + ran(run, "gh pr view --comments") == ""
    run.start("clear")
    assert run.prompt(CORRECTION) == line


def test_it_asks_with_prompts_kept_at_home_and_the_server_away(run, stub, home, monkeypatch):
    monkeypatch.setenv("CARRYOVER_PROMPTS", "0")
    stub.answer = (503, "")
    assert ASK in run.prompt(CORRECTION)
    fails(run, "pip install hushhush")
    assert ASK in ran(run, "uv add hushhush")
    kept = [path.read_text() for path in (home / "XDG_CACHE_HOME").rglob("*") if path.is_file()]
    assert not [text for text in (*kept, json.dumps(stub.posted)) if "always" in text or "hushhush" in text]


def test_the_line_fits_beside_a_late_briefing(run, stub):
    stub.answer = (503, "")
    run.start()
    stub.answer = says("x" * 9_900)
    # `prompt` checks that the client's limit is kept.
    assert ASK in run.prompt(CORRECTION)


@pytest.mark.parametrize(
    ("failed", "worked", "is_asked"),
    [
        ("pip install httpx", "uv add httpx", True),
        ("pytest tests/a.py", "uv run pytest tests/a.py", True),
        ("npm test", "cd web && npm test", True),
        ("make test", "just test", True),
        ("pytest", "DB=sqlite pytest", True),
        ("npm install", "npm install --legacy-peer-deps", True),
        ("python seed.py", "python3 seed.py", True),
        ("docker-compose up -d", "docker compose up -d", True),
        ("pytest", "pytest", False),
        ("pytest tests/a.py", "pytest -x -k cart tests/b.py", False),
        ("pytest", "uv run pytest | tail", False),
        ("pytest tests/a.py", "ruff check tests/a.py", False),
        ("python seed.py", "cat seed.py", False),
        ("ruff check .", "mypy .", False),
        ("ls docs", "ls -a doc", False),
        ("git commit -m a", "git commit --no-verify -m a", False),
    ],
)
def test_a_failed_command_that_works_in_another_form(run, failed, worked, is_asked):
    assert fails(run, failed) + ran(run, "ls") + tries(run, worked) == ""
    assert (ASK in ran(run, worked)) == is_asked


def test_a_command_that_works_after_an_edit_teaches_nothing(run):
    fails(run, "pytest")
    run.send("PostToolUse", tool_name="Edit", tool_input={"file_path": "a.py"})
    assert ran(run, "uv run pytest") == ""


@pytest.mark.parametrize(
    ("command", "is_asked"),
    [
        ("gh pr view 12 --comments", True),
        ("gh pr view --json title,reviews | jq .", True),
        ("gh api repos/a/b/pulls/12/comments --paginate", True),
        ("gh api -X GET repos/a/b/pulls/12/reviews", True),
        ("glab mr view 3 -c", True),
        ("gh pr view 12", False),
        ("gh pr comment 12 --body Done", False),
        ("gh api repos/a/b/pulls/12/comments -f body=Done", False),
        ("echo gh pr view --comments", False),
    ],
)
def test_reading_review_comments_is_asked_about_once(run, command, is_asked):
    assert fails(run, command) == ""
    assert [ASK in ran(run, command) for _ in range(2)] == [is_asked, False]


def told(run, client, name, **fields):
    replies = []
    respond(client, run.flags, run.event(name, conversation_id="c", **fields).encode(), replies.append)
    return ASK in "".join(replies)


@pytest.mark.parametrize("client", ["cursor", "copilot"])
def test_a_client_that_takes_no_text_at_a_prompt_is_asked_after_the_next_tool(run, client):
    name = "beforeSubmitPrompt" if client == "cursor" else "UserPromptSubmit"
    assert not told(run, client, name, prompt=CORRECTION)
    assert [told(run, client, "PostToolUse") for _ in range(2)] == [True, False]


def test_a_failure_in_codex_is_recognized_by_its_output(run):
    def shell(command, output):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": output}
        return told(run, "codex", "PostToolUse", **call)

    assert not shell("pytest", "bash: pytest: command not found\n")
    assert shell("uv run pytest", "3 passed\n")


def test_none_of_it_is_loaded_before_a_command():
    code = "import sys, memory.client.hook.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {f"memory.client.hook.{name}" for name in ("lessons", "corrections", "backlog")} & set(loaded)
