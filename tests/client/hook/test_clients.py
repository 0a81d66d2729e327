"""Events of the clients besides Claude Code. Those of Cursor and VS Code are as their docs give them."""

import json

import pytest

from memory.client.hook.loaded import loaded_files
from memory.client.hook.main import respond
from memory.common.origins import file_hash
from memory.formats.clients.events import Event
from memory.formats.clients.hooks import HOOKS
from memory.models import Receipt
from tests.client.hook.running import commit, git
from tests.factories import add_memory

RULE, FACT, TASK = "Indent with tabs.", "Courier rates come from pickCourierRate.", "Fix the courier rate"
OWN_FILES = {"cursor": ".cursor/hooks.json", "copilot": ".github/hooks/carryover.json"}


@pytest.fixture(autouse=True)
def _in_checkout(checkout, monkeypatch):
    commit(checkout, {"web/Cart.vue": "", "web/My Cart.vue": ""})
    monkeypatch.chdir(checkout)


@pytest.fixture
def _memories(admin, scope):
    add_memory(admin, scope, content=RULE, paths=["*.vue"])
    add_memory(admin, scope, content=FACT, paths=["rates/**"])


def replies(session, hooks, **event):
    written = []
    for hook in hooks:
        respond(hook, session.flags, json.dumps(event).encode(), written.append)
    return [json.loads(reply) for reply in written]


def installed(checkout, client, hooks):
    if client in hooks:
        commit(checkout, {OWN_FILES[client]: f'{{"command": "carryover-hook {client}"}}'})
    return hooks


def receipts():
    return list(Receipt.objects.order_by("created_at").values_list("client", "event"))


@pytest.mark.usefixtures("_memories")
@pytest.mark.parametrize("hooks", [["cursor"], ["claude-code"], ["claude-code", "cursor"]])
def test_cursor_is_told_once_and_only_where_it_listens(session, checkout, hooks):
    installed(checkout, "cursor", hooks)
    common = {"conversation_id": "c-1", "cursor_version": "2.4.0", "workspace_roots": [str(checkout)]}

    def send(name, **more):
        return [
            reply["additional_context"]
            for reply in replies(session, hooks, hook_event_name=name, **common, **more)
        ]

    [briefing] = send("sessionStart", session_id="c-1", composer_mode="agent")
    assert briefing.startswith("# Briefing")
    assert send("beforeSubmitPrompt", prompt=TASK, attachments=[]) == []
    assert receipts() == [("cursor", "start")]
    [recall] = send("postToolUse", tool_name="Shell", tool_input={"command": "npm test"}, cwd=str(checkout))
    assert (FACT in recall, RULE in recall) == (True, False)
    read = {"tool_name": "Read", "tool_input": {"file_path": str(checkout / "web/Cart.vue")}}
    [recall] = send("postToolUse", **read)
    assert (FACT in recall, RULE in recall) == (False, True)
    assert send("postToolUse", **read) == []
    assert receipts() == [("cursor", "start"), ("cursor", "prompt"), ("cursor", "file")]


@pytest.mark.usefixtures("_memories")
def test_a_cursor_conversation_with_no_start_is_briefed_after_its_first_tool(session):
    replies(session, ["cursor"], hook_event_name="beforeSubmitPrompt", conversation_id="c-1", prompt=TASK)
    [reply] = replies(session, ["cursor"], hook_event_name="postToolUse", conversation_id="c-1")
    assert [reply["additional_context"].count(text) for text in ("# Briefing", FACT)] == [1, 1]


@pytest.mark.usefixtures("_memories")
@pytest.mark.parametrize("hooks", [["copilot"], ["claude-code"], ["copilot", "claude-code"]])
def test_vs_code_is_told_once_and_only_where_it_listens(session, checkout, hooks):
    installed(checkout, "copilot", hooks)
    common = {"timestamp": "2026-02-09T10:30:00.000Z", "cwd": str(checkout), "session_id": "s-1"}

    def send(name, **more):
        sent = replies(session, hooks, hook_event_name=name, **common, **more)
        return [reply["hookSpecificOutput"]["additionalContext"] for reply in sent]

    [briefing] = send("SessionStart", source="new")
    assert send("UserPromptSubmit", prompt=TASK) == []
    [recall] = send("PostToolUse", tool_name="read_file", tool_input={"filePath": "web/Cart.vue"})
    assert [recall.count(text) for text in (FACT, RULE)] == [1, 1]
    assert send("SubagentStart", agent_id="a-1", agent_type="Plan") == [briefing]
    assert receipts() == [("copilot", event) for event in ("start", "prompt", "file", "subagent")]


def test_copilots_unnamed_event_for_a_subagent_is_ignored(session):
    assert replies(session, ["copilot"], sessionId="s-1", timestamp=1, agentName="explore") == []
    assert receipts() == []


def test_claude_code_is_not_taken_for_copilot(session, checkout, monkeypatch):
    installed(checkout, "copilot", ["copilot"])
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
    assert session.send("SessionStart", timestamp="2026-02-09T10:30:00.000Z").startswith("# Briefing")


@pytest.fixture
def asked(stubbed, stub):
    """What the server is asked at an event."""

    def send(client, name, **more):
        replies(stubbed, [client], hook_event_name=name, session_id="s-1", **more)
        return stub.posted[-1]

    return send


@pytest.mark.parametrize(
    ("tool_input", "paths"),
    [
        ({"command": "sed -n '1,80p' web/Cart.vue|head; cat web/Cart.vue"}, ["web/Cart.vue"]),
        ({"command": 'cat "web/My Cart.vue" \'open'}, ["web/My Cart.vue"]),
        ({"command": f"rg hunter2 web gone.txt {__file__} {'x' * 300} \0"}, []),
        (
            {"command": "*** Begin Patch\n*** Update File: a b.py\n*** Move to: c.py\n+web/Cart.vue"},
            ["a b.py", "c.py"],
        ),
        ({"command": "apply_patch <<'E'\n*** Begin Patch\n*** Delete File: a.py\nE"}, ["a.py"]),
        ("*** Begin Patch\r\n*** Add File: a.py\r\n", ["a.py"]),
        ({"path": "web"}, []),
        ({"replacements": [{"filePath": "a.py"}, 7], "files": ["b.py"]}, ["b.py", "a.py"]),
        ({"command": ["cat"], "files": 7}, []),
    ],
)
def test_paths_come_from_commands_and_patches(asked, tool_input, paths):
    assert asked("codex", "PostToolUse", tool_input=tool_input)["paths"] == paths


def test_codex_names_files_from_a_commands_own_folder(asked, checkout, tmp_path):
    (tmp_path / "Cart.vue").touch()
    read = {"tool_input": {"command": "cat Cart.vue"}}
    assert asked("codex", "PostToolUse", cwd=str(checkout / "web"), **read)["paths"] == ["web/Cart.vue"]
    assert asked("codex", "PostToolUse", cwd=str(tmp_path), **read)["paths"] == []


def test_geminis_prompt_is_read_without_the_briefing(asked):
    prompt = f"<hook_context># Briefing &lt;b&gt;</hook_context>\n\n{TASK}"
    assert asked("gemini", "BeforeAgent", prompt=prompt)["prompt"] == TASK


FILES = {
    **dict.fromkeys(["AGENTS.md", "CLAUDE.md", "GEMINI.md", "web/AGENTS.md", "web/GEMINI.md"], ""),
    ".github/copilot-instructions.md": "",
    ".github/instructions/vue.instructions.md": "---\napplyTo: '*.vue'\n---\n",
    ".cursor/rules/always.mdc": "---\nglobs:\nalwaysApply: true\n---\n",
    ".cursor/rules/vue.mdc": "---\nglobs: *.vue\nalwaysApply: false\n---\n",
    ".cursor/rules/asked.mdc": "---\ndescription: Releases\nglobs: []\nalwaysApply: false\n---\n",
}


@pytest.mark.parametrize(
    ("client", "more", "names"),
    [
        ("codex", {}, "AGENTS.md"),
        ("codex", {"AGENTS.override.md": ""}, "AGENTS.override.md"),
        ("codex", {"AGENTS.md": "x" * 33_000}, ""),
        ("gemini", {}, "GEMINI.md"),
        ("gemini", {".gemini/settings.json": '{"context": {"fileName": "OTHER.md"}}'}, ""),
        ("opencode", {}, "AGENTS.md"),
        ("cursor", {}, ""),
        ("copilot", {}, ""),
    ],
)
def test_the_files_that_each_client_is_known_to_load_at_its_start(checkout, client, more, names):
    files = {name: text + name for name, text in (FILES | more).items()}
    commit(checkout, files)
    hashes = loaded_files(HOOKS[client], Event("start", "s-1"), str(checkout))
    assert {name for name, text in files.items() if file_hash(text.encode()) in hashes} == set(names.split())


def test_skipped_files_are_listed_without_starting_gits_file_monitor(checkout, monkeypatch):
    commit(checkout, {"web/CLAUDE.md": "Use pnpm."})
    git(checkout, "config", "core.fsmonitor", "touch started; false")
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1")
    monkeypatch.setattr("memory.client.hook.loaded._GIT_SECONDS", 30)
    assert "!web/CLAUDE.md" in loaded_files(HOOKS["claude-code"], Event("start", "s-1"), str(checkout))
    assert not (checkout / "started").exists()


@pytest.mark.usefixtures("_memories")
def test_a_forked_codex_subagent_has_what_its_parent_was_told(session, tmp_path):
    def send(name, **more):
        return replies(session, ["codex"], hook_event_name=name, session_id="s-1", **more)

    (transcript := tmp_path / "fork.jsonl").write_text(json.dumps(send("SessionStart")))
    assert send("UserPromptSubmit", prompt=TASK)
    assert send("SubagentStart", agent_id="fork", transcript_path=str(transcript)) == []
    assert send("UserPromptSubmit", agent_id="fork", prompt=TASK) == []
    assert send("SubagentStart", agent_id="fresh", transcript_path=None)
    assert send("UserPromptSubmit", agent_id="fresh", prompt=TASK)


@pytest.mark.parametrize(
    ("hook", "environment", "can_show"),
    [
        ("claude-code", {}, True),
        ("copilot", {}, True),
        ("copilot", {"COPILOT_CLI": "1"}, False),
        ("claude-code", {"COPILOT_CLI": "1"}, False),
        ("opencode", {}, False),
        ("cursor", {}, False),
    ],
)
def test_the_update_notice_waits_for_a_client_that_shows_it(
    session, monkeypatch, hook, environment, can_show
):
    notices = ["Carryover has an update."]
    monkeypatch.setattr("memory.client.updates.take_notice", notices.pop)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    event = "sessionStart" if hook == "cursor" else "SessionStart"
    fields = {"session_id": "s", "conversation_id": "s"} | ({"timestamp": 1} if environment else {})
    [reply] = replies(session, [hook], hook_event_name=event, **fields)
    assert ("systemMessage" in reply, not notices) == (can_show, can_show)
