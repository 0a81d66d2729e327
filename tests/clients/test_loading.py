"""Each imported rule reaches the real client's model once: from the client itself, or else from the hook."""

import json
import random

import pytest

from memory.formats.clients import catalog
from tests.client.hook.running import commit
from tests.clients import headless
from tests.clients.team import HEADING, PROMPT, RULE, STANDING, SUBTASK, counts

# Each client's tool to create a file.
WRITE = {
    "claude-code": lambda path: ("Write", {"file_path": path, "content": "new"}),
    "codex": lambda path: ("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+new\n*** End Patch"),
    "gemini": lambda path: ("write_file", {"file_path": path, "content": "new"}),
    "opencode": lambda path: ("write", {"filePath": path, "content": "new"}),
    "copilot": lambda path: ("create", {"path": path, "file_text": "new"}),
}
COPILOT = ".github/instructions/{}.instructions.md".format


def rule(name):
    """A sentence of made-up words. Rules that resemble each other would be marked as conflicts, and sent."""
    letters = random.Random(name)
    return "Always {} the {} {}.".format(*("".join(letters.choices("bdgklmnoprtu", k=7)) for _ in range(3)))


def imported(team, files):
    """Commits and imports instruction files. Each has its own rule, after the text given for it."""
    commit(team.checkout, {name: f"{text}\n# About {name}\n- {rule(name)}\n" for name, text in files.items()})
    team.carryover("import", "--checkout")


def not_once(request, files):
    return {name: count for name, count in arrivals(request, files).items() if count != 1}


def arrivals(request, files):
    return {name: request.count(rule(name)) for name in files}


def front(**fields):
    return "".join(["---\n", *(f"{key}: {json.dumps(value)}\n" for key, value in fields.items()), "---"])


@pytest.mark.parametrize("client", headless.CLIENTS)
def test_a_folders_rules_arrive_once_however_its_file_is_opened(team, client):
    commit(team.checkout, {f"{folder}/a.txt": "old" for folder in ("read", "shown", "dotted", "also")})
    files = {
        "AGENTS.md": "",
        "GEMINI.md": "@plain.md\n@_shared.md\n@10-style.md\n@a.md#top\n@my\\ notes.md\n",
        **dict.fromkeys(["plain.md", "_shared.md", "10-style.md", "a.md", "my notes.md"], ""),
        **dict.fromkeys(["read/AGENTS.md", "made/AGENTS.md", "shown/AGENTS.md"], ""),
        **dict.fromkeys(["also/CLAUDE.md", "also/GEMINI.md", "new/CLAUDE.md", "new/GEMINI.md"], ""),
        ".claude/rules/all.md": "",
        "new/.claude/rules/nested.md": "",
        ".claude/rules/read.md": front(paths=["read/**"]),
        ".claude/rules/made.md": front(paths=["made/**"]),
        ".claude/rules/dotted.md": front(paths=["./dotted/**"]),
        COPILOT("all"): front(applyTo="**"),
        COPILOT("read"): front(applyTo="read/**"),
        COPILOT("made"): front(applyTo="made/**"),
    }
    imported(team, files)
    team.connect(client)
    turns = [
        *(team.read(f"{folder}/a.txt") for folder in ("read", "dotted", "also")),
        *([WRITE[client](str(team.checkout / folder / "b.txt"))] for folder in ("made", "new")),
        team.shell("cat shown/a.txt"),
    ]
    allow = ("--allowedTools", "Write,Bash") if client == "claude-code" else headless.ALLOW_COMMANDS[client]
    last = team.run(PROMPT, {PROMPT: turns}, *allow)[PROMPT][-1]
    assert (team.checkout / "made/b.txt").exists()
    assert not_once(last, files) == {}


@pytest.mark.parametrize("client", ["claude-code"])
def test_rules_that_claude_code_skips_arrive_unless_a_person_excluded_them(team):
    team.checkout = team.checkout.rename(team.env["HOME"] / "shop")
    (team.env["HOME"] / "CLAUDE.md").write_text("Be brief.")
    sent, excluded = (
        ["AGENTS.md", ".claude/rules/all.md", "api/CLAUDE.md"],
        ["web/CLAUDE.md", ".claude/rules/old.md"],
    )
    imported(team, dict.fromkeys(sent + excluded, ""))
    agent = front(name="bare", description="Works alone", omitClaudeMd=True) + "\nSurvey."
    settings = json.dumps({"claudeMdExcludes": ["**/web/CLAUDE.md", "**/rules/old.md"]})
    commit(
        team.checkout,
        {".claude/agents/bare.md": agent, ".claude/settings.json": settings, "api/a.txt": "old"},
    )
    team.connect("claude-code")
    tasks = {"bare": SUBTASK, "general-purpose": "Count the pages", "Explore": "List the folders"}
    delegate = [
        [
            (
                "Agent",
                {"description": "Work", "prompt": task, "subagent_type": kind, "run_in_background": False},
            )
        ]
        for kind, task in tasks.items()
    ]
    read = team.read("web/Cart.vue", "api/a.txt")
    scripts = {PROMPT: [read, *delegate], **{task: [read] for task in tasks.values()}}
    for conversation in team.run(PROMPT, scripts).values():
        assert list(arrivals(conversation[-1], sent + excluded).values()) == [1, 1, 1, 0, 0]

    team.env["CLAUDE_CODE_DISABLE_CLAUDE_MDS"] = "1"
    last = team.run(PROMPT, {PROMPT: [read]})[PROMPT][-1]
    assert list(arrivals(last, sent + excluded).values()) == [0] * 5
    assert counts(last, HEADING, "you have loaded") == [1, 0]


@pytest.mark.parametrize("client", ["copilot"])
def test_a_file_stays_out_only_for_the_copilot_agent_that_it_excludes(team):
    agents = {"coding-agent": 0, "cloud-agent": 0, "code-review": 1}
    files = {COPILOT(agent): front(applyTo="web/**", excludeAgent=agent) for agent in agents}
    imported(team, files)
    team.connect("copilot")
    last = team.run(PROMPT, {PROMPT: [team.read("web/Cart.vue")]})[PROMPT][-1]
    assert list(arrivals(last, files).values()) == list(agents.values())


@pytest.mark.parametrize("client", headless.CLIENTS)
def test_it_is_briefed_once_in_a_subfolder_and_at_the_root(team, client):
    team.add(title="Deploys", content=STANDING, importance="high")
    team.add(title="Templates", content=RULE, paths=["web/*.vue"])
    names = ["AGENTS.md", "GEMINI.md", "web/AGENTS.md", "web/GEMINI.md", ".github/copilot-instructions.md"]
    files = {**dict.fromkeys([*names, ".claude/rules/all.md"], ""), COPILOT("all"): front(applyTo="**")}
    imported(team, files)
    team.carryover("connect", client, "--subfolders")
    for folder in ["web", "."] if catalog.CLIENTS[client].user_files() else ["web"]:
        script = {PROMPT: [team.read("web/Cart.vue")]}
        last = headless.run(client, team.checkout, team.env, PROMPT, script, subfolder=folder)[PROMPT][-1]
        assert counts(last, HEADING, STANDING, RULE) == [1, 1, 1]
        assert not_once(last, files) == {}
