"""Against the real server: which tool calls are stopped, and what the server learns of them."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from memory.client.hook import delivery
from memory.client.hook.main import respond
from memory.client.hook.state import CacheFile
from memory.common.command_kinds import known_commands
from memory.common.shell import simple_commands
from memory.core.memories import notes
from memory.core.memories.editing import edit_memory
from memory.formats.clients.catalog import CLIENTS, Target
from memory.models import Memory, Receipt
from tests.client.bridge.test_bridge import call, talk
from tests.client.commands.conftest import cli  # noqa: F401
from tests.client.commands.running import ok
from tests.client.hook.running import commit
from tests.factories import add_memory, make_token

UV, PIP = "Add packages with uv.", "cd api && pip install httpx"
SUBJECTS = "Commit messages must name their ticket."


def before(session, tool, tool_input, **more):
    """The reason for which the call is refused, or an empty string."""
    replies, event = [], session.event("PreToolUse", tool_name=tool, tool_input=tool_input, **more)
    respond("claude-code", session.flags, event.encode(), replies.append)
    return "".join(json.loads(reply)["hookSpecificOutput"]["permissionDecisionReason"] for reply in replies)


def tries(session, command, **more):
    return before(session, "Bash", {"command": command}, **more)


def edits(session, path):
    return before(session, "Edit", {"file_path": str(session.folder / path)})


def ran(session, command):
    return session.send("PostToolUse", tool_name="Bash", tool_input={"command": command})


@pytest.fixture
def rule(session, admin, scope):
    return add_memory(admin, scope, title="Packages", content=UV, commands=["pip install"])


@pytest.fixture
def requests(monkeypatch):
    """The body of each request that the hook makes."""
    bodies, ask = [], delivery.ask
    monkeypatch.setattr(delivery, "ask", lambda *given: bodies.append(given[-1]) or ask(*given))
    return bodies


def test_a_command_is_stopped_once_even_if_the_run_has_had_the_rule(session, rule):
    assert UV not in session.start()
    assert UV in session.prompt("Which packages does uv add?")
    reason = tries(session, PIP)
    assert (UV in reason, "NOT run" in reason) == (True, True)
    session.start("compact")
    assert tries(session, PIP) + tries(session, "pip install rich") == ""


def test_parallel_calls_and_each_subagent_are_stopped_once(session, rule):
    session.start()
    with ThreadPoolExecutor(4) as pool:
        assert sum(map(bool, pool.map(lambda _: tries(session, PIP), range(4)))) == 1
    assert [bool(tries(session, PIP, agent_id=name)) for name in "aabb"] == [True, False, True, False]


def test_every_rule_for_a_call_comes_in_one_stop_or_is_named(session, admin, scope):
    contents = [f"{word} " * 550 for word in ("apple", "berry", "cherry")]
    memories = [add_memory(admin, scope, content=text, commands=["make *"]) for text in contents]
    session.start()
    reason = tries(session, "make all")
    assert len(reason) < 10_000
    assert all(str(memory.pk)[:8] in reason for memory in memories)
    assert tries(session, "make all") == ""


def test_a_commit_is_stopped_only_for_rules_that_the_run_lacks(session, admin, scope, requests):
    add_memory(admin, scope, content="Never commit to the release branch.")
    session.start()
    add_memory(admin, scope, content="Always commit the transaction before you queue a job.")
    session.prompt("go on")
    requests.clear()
    assert (tries(session, "git commit -m x"), requests) == ("", [])
    add_memory(admin, scope, content=SUBJECTS)
    session.prompt("go on")
    assert SUBJECTS in tries(session, "git -C . commit -m x")
    assert tries(session, "git commit -m x") + ran(session, "git commit -m x") == ""


def test_the_first_edit_is_stopped_for_a_high_memory_that_the_run_lacks(session, admin, scope):
    add_memory(admin, scope, content="Prices are in cents.", paths=["db/**"], importance="high")
    add_memory(admin, scope, content="Views stay thin.", paths=["web/**"], importance="high")
    add_memory(admin, scope, content="Docs use short lines.", paths=["docs/**"], importance="medium")
    session.start()
    session.open("web/cart.py")
    assert edits(session, "web/cart.py") + edits(session, "docs/a.md") == ""
    new_file = {"file_path": str(session.folder / "db/new/a.sql"), "content": ""}
    assert "in cents" in before(session, "Write", new_file)
    assert edits(session, "db/a.sql") + edits(session, "db/b.sql") + session.open("db/a.sql") == ""


def test_a_changed_guard_takes_effect_by_the_next_request(session, rule, admin, scope):
    session.start()
    edit_memory(admin, rule, content="Use poetry now.")
    assert "Use poetry now." in tries(session, PIP)
    other = add_memory(admin, scope, content="Deploys need a ticket.", commands=["deploy", "ship"])
    ran(session, "ls")
    edit_memory(admin, other, commands=["ship"])
    assert tries(session, "deploy") == ""
    edit_memory(admin, other, status="archived")
    assert tries(session, "ship") == ""


@pytest.mark.parametrize("door", ["bridge", "command line"])
def test_a_note_guards_only_once_it_is_approved(session, admin, cli, door):  # noqa: F811
    key = make_token(admin, "agent")
    if door == "bridge":
        talk(cli, call("remember", content=UV, commands=["pip install"]), flags=["--project=shop"], key=key)
    else:
        ok(cli("remember", UV, "--command", "pip install", "--project=shop", key=key))
    note = Memory.objects.get()
    assert note.commands == ["pip install"]
    session.start()
    assert tries(session, PIP) == ""
    notes.approve(admin, [note], "medium")
    session.prompt("go on")
    assert UV in tries(session, PIP)


def test_a_rule_in_a_file_that_the_client_loads_still_stops_its_command(session, cli):  # noqa: F811
    commit(session.folder, {".claude/rules/uv.md": f'---\ncommands: ["pip install"]\n---\n# Packages\n{UV}'})
    ok(cli("import", "--checkout", str(session.folder), "--project=shop"))
    assert UV not in session.start() + session.prompt("Which packages does uv add?")
    assert UV in tries(session, PIP)


def test_a_rule_that_cannot_stop_its_command_arrives_after_it(session, admin, scope, monkeypatch):
    add_memory(admin, scope, content="Deploys need a ticket.", commands=["ship --live"])
    session.start()
    assert "a ticket" in tries(session, "ship --live")
    assert ran(session, "ship --live") == ""
    assert "a ticket" not in session.start("compact")
    assert tries(session, "ship --live") + ran(session, "ship --dry-run") == ""
    text = ran(session, "ship --live")
    assert ("a ticket" in text, "NOT run" in text, ran(session, "ship --live")) == (True, False, "")
    monkeypatch.setenv("CARRYOVER_GUARDS", "0")
    session.start()
    assert "a ticket" in ran(session, "ship --live")


def test_cursor_is_given_a_refusal_or_no_decision(session, rule, live_server):
    [file] = [
        each for each in CLIENTS["cursor"].files(Target(live_server.url, "shop")) if "hooks" in each.path
    ]
    hooks, programs = json.loads(file.merge(""))["hooks"], os.path.dirname(sys.executable)

    def send(name, command="", path=programs):
        event = {"hook_event_name": name, "conversation_id": "c", "tool_input": {"command": command}}
        how = {"input": json.dumps(event), "env": {**os.environ, "PATH": path}, "text": True}
        done = subprocess.run(hooks[name][0]["command"], shell=True, capture_output=True, **how)
        return done.returncode, json.loads(done.stdout or "{}").get("permission")

    start = {"hook_event_name": "sessionStart", "conversation_id": "c"}
    respond("cursor", session.flags, json.dumps(start).encode(), print)
    assert [send("preToolUse", PIP), send("preToolUse", PIP)] == [(0, "deny"), (1, None)]
    assert send("preToolUse", PIP, path="/nowhere") == (127, None)
    assert send("beforeSubmitPrompt") == (0, None)


def test_nothing_is_stopped_when_guards_are_off_or_cannot_work(session, rule, monkeypatch):
    def away(*_):
        raise delivery.Outage("The server is away.")

    session.start()
    with monkeypatch.context() as patch:
        patch.setenv("CARRYOVER_GUARDS", "0")
        assert tries(session, PIP) == ""
    with monkeypatch.context() as patch:
        patch.setattr(CacheFile, "save", lambda *_: None)
        assert tries(session, PIP) == ""
    with monkeypatch.context() as patch:
        patch.setattr(delivery, "ask", away)
        assert tries(session, PIP) == ""
        ran(session, PIP)
    assert UV in session.prompt("go on")
    session.start("resume")
    assert UV in tries(session, PIP)


def test_a_known_kind_of_command_brings_its_rules_once(session, admin, scope):
    session.start()
    add_memory(admin, scope, title="Testing", content="Run pytest with -x.")
    assert ran(session, "ls tests") + ran(session, "git status") + ran(session, "grep -r pytest .") == ""
    assert "with -x" in ran(session, "uv run pytest -k cart")
    assert ran(session, "pytest") == ""


def test_the_timeline_shows_a_guard_and_whether_the_command_changed(session, rule, client, admin):
    session.start()
    tries(session, PIP)
    guards = Receipt.objects.filter(kind="guard")
    assert guards.get().command_changed is None
    ran(session, "uv add httpx")
    assert guards.get().command_changed is True
    ran(session, PIP)
    ran(session, "ls")
    assert guards.get().command_changed is False
    client.force_login(admin.user)
    page = client.get(f"/o/acme/p/shop/briefing/runs/{guards.get().pk.hex}/").text
    assert all(text in page for text in ("Guard at a command", "ran the same command", "NOT run", UV))
    assert "A rule for this command." in page


def test_no_argument_or_output_is_on_the_wire(stubbed, stub):
    guard = {"id": "command:1", "version": 1, "commands": ["pip install *"], "paths": []}
    stub.answer = 200, json.dumps({"text": "A rule.", "guards": [guard], "receiptId": "r"})
    stubbed.start()
    lines = ["pip install private", "pytest private", "git commit -m private", "git checkout -b private"]
    for line in [
        *lines,
        "python private_test.py",
        "A=private make test private",
        "uv run --with private-gen x",
        "names=(private-lint other)",
        "time -o private-docs ls",
    ]:
        tries(stubbed, line)
        stubbed.send("PostToolUse", tool_name="Bash", tool_input={"command": line}, tool_response="private")
    assert "private" not in json.dumps(stub.posted)
    sent = [name for body in stub.posted for name in body.get("commands", [])]
    assert sent == ["pip install", "pytest", "git commit", "git branch"]


def test_a_command_that_matches_no_guard_loads_no_network_code(session, rule):
    session.start()
    event = session.event("PreToolUse", tool_name="Bash", tool_input={"command": "ls"}).encode()
    call = f"respond('claude-code', {session.flags}, {event}, print)"
    code = f"import sys; from memory.client.hook.main import respond; {call}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "memory.client.hook.guards" in loaded
    assert not {"socket", "http.client", "memory.common.secrets"} & set(loaded)


@pytest.mark.parametrize(
    ("line", "known"),
    [
        ("python -m pytest tests/a.py", {"test": "pytest"}),
        ("npm run lint && git push -f", {"format": "npm lint", "push": "git push"}),
        ("uv run python manage.py migrate shop", {"migrate": "manage.py migrate"}),
        ("uv pip install x", {"install": "uv install"}),
        ("gh pr create --fill", {"pr": "gh pr create"}),
        ("test -f a; git add .; git branch -a; gh pr view; cat test; python test; go run gen", {}),
    ],
)
def test_a_command_is_known_by_its_program_and_subcommand(line, known):
    assert known_commands(simple_commands(line)) == known


@pytest.mark.parametrize("added", [["#"], [""], [";", "exit", "0"]], ids=["sh", "PowerShell", "cmd"])
def test_the_arguments_that_a_shell_adds_make_no_difference(session, rule, added):
    respond("claude-code", [*session.flags, *added], session.event("SessionStart").encode(), print)
    assert UV in tries(session, PIP)
