"""What the real Claude Code sends to its model: subagents, corrections, compaction and outages."""

import os
import signal

import pytest

from tests.client.hook.running import commit
from tests.clients.team import CLIENT_PATH, FACT, HEADING, PROMPT, RULE, STANDING, SUBTASK, counts

CORRECTED = "Deploys wait for Monday."


@pytest.fixture
def client():
    return "claude-code"


@pytest.fixture(autouse=True)
def _connected(team):
    team.connect("claude-code")


def test_everything_arrives_at_its_moment_and_once(team):
    standing = team.add(title="Deploys", content=STANDING, importance="high")
    team.add(title="Courier rate of heavy parcels", content=FACT, paths=["rates/**"])
    team.add(title="Templates", content=RULE, paths=["*.vue"])

    def correct():
        team.write("PATCH", f"/{standing['id']}", content=CORRECTED)
        return team.read("web/Cart.vue")

    delegate = {"description": "Survey", "prompt": SUBTASK, "run_in_background": False}
    turns = [
        team.read("web/Cart.vue", "web/Pay.vue"),
        [("Agent", delegate)],
        correct,
        team.read("web/Pay.vue"),
    ]
    requests = team.run(PROMPT, {PROMPT: turns, SUBTASK: [team.read("web/Pay.vue")]})
    main, subagent = requests[PROMPT], requests[SUBTASK]
    texts = (HEADING, STANDING, FACT, RULE, CORRECTED)
    assert counts(main[0], *texts) == [1, 1, 1, 0, 0]
    assert counts(main[1], *texts) == [1, 1, 1, 1, 0]
    assert counts(main[3], *texts) == counts(main[4], *texts) == [1, 1, 1, 1, 1]
    assert counts(subagent[0], HEADING, STANDING, RULE) == [1, 1, 0]
    assert counts(subagent[1], HEADING, STANDING, RULE) == [1, 1, 1]

    [resumed] = team.run("go on", {PROMPT: []}, "--continue")[PROMPT]
    assert counts(resumed, *texts) == [1, 1, 1, 1, 1]
    team.run("/compact", {}, "--continue")
    compacted = team.run("Carry on", {"Carry on": [team.read("web/Cart.vue")]}, "--continue")["Carry on"]
    assert counts(compacted[-1], HEADING, STANDING, CORRECTED, RULE) == [1, 0, 1, 1]


@pytest.mark.parametrize("top", ["CLAUDE.md", "AGENTS.md"])
def test_an_imported_file_that_stays_in_the_checkout_is_read_once(team, top):
    rules = {
        top: "Releases leave on Tuesdays.",
        "docs/money.md": "Prices are whole cents.",
        "web/AGENTS.md": "Components have one root.",
        ".claude/rules/vue.md": "Styles are scoped.",
    }
    files = {name: f"# About {name}\n{rule}\n" for name, rule in rules.items()}
    files[top] += "\n@docs/money.md\n"
    files[".claude/rules/vue.md"] = "---\npaths: ['**/*.vue']\n---\n" + files[".claude/rules/vue.md"]
    commit(team.checkout, files)
    team.carryover("import", "--checkout")
    last = team.run(PROMPT, {PROMPT: [team.read("web/Cart.vue")]})[PROMPT][-1]
    assert counts(last, HEADING, *rules.values()) == [1, 1, 1, 1, 1]


@pytest.mark.parametrize("trouble", ["not installed", "frozen server", "unknown key"])
def test_the_client_works_whatever_is_wrong(team, trouble):
    if trouble == "not installed":
        team.env["PATH"] = CLIENT_PATH
    elif trouble == "frozen server":
        team.patient_hook.unlink()
        os.killpg(team.server.process.pid, signal.SIGSTOP)
    else:
        team.env["CARRYOVER_API_KEY"] = "cok_unknown"
    last = team.run(PROMPT, {PROMPT: [team.read("web/Cart.vue")]}, "--strict-mcp-config")[PROMPT][-1]
    said = int(trouble != "not installed")
    assert counts(last, "<p>Cart</p>", HEADING, "Carryover sent no briefing") == [1, 0, said]
