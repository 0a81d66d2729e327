"""What each real client sends to its model, after only `carryover login` and `carryover connect`."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from memory.formats.clients import catalog
from tests.client.hook.running import commit
from tests.clients.headless import CLIENTS
from tests.clients.team import DELEGATE, FACT, HEADING, PROMPT, RULE, STANDING, SUBTASK, counts

NOTE = "The staging database is rebuilt on Sundays."
TEXTS = (HEADING, STANDING, FACT, RULE)
# Each client loads some of these by itself, and must get the others from the hook.
FILES = {
    "AGENTS.md": "Releases leave on Tuesdays.",
    "CLAUDE.md": "Prices are whole cents.",
    "GEMINI.md": "Logs hold no addresses.",
    ".github/copilot-instructions.md": "Branches carry ticket numbers.",
    "web/AGENTS.md": "Components have one root.",
    "web/GEMINI.md": "Styles are scoped.",
}


@pytest.fixture(autouse=True)
def _memories(team):
    team.add(title="Deploys", content=STANDING, importance="high")
    team.add(title="Courier rate of heavy parcels", content=FACT, paths=["rates/**"])
    team.add(title="Templates", content=RULE, paths=["*.vue"])


@pytest.mark.parametrize("client", CLIENTS)
def test_it_is_told_everything_once_and_remembers(team, client):
    commit(team.checkout, {name: f"# About {name}\n{rule}\n" for name, rule in FILES.items()})
    team.carryover("import", "--checkout")
    team.connect(*catalog.CLIENTS)
    remember = [(CLIENTS[client].remember, {"content": NOTE})]
    requests = team.run(PROMPT, {PROMPT: [team.read("web/Cart.vue"), team.read("web/Pay.vue"), remember]})[
        PROMPT
    ]
    assert counts(requests[0], *TEXTS) == [1, 1, 1, 0]
    assert counts(requests[1], *TEXTS) == counts(requests[-1], *TEXTS) == [1, 1, 1, 1]
    assert counts(requests[-1], *FILES.values()) == [1] * len(FILES)
    assert NOTE in team.carryover("search", "staging database"), requests[-1][-2_000:]

    [resumed] = team.run("Carry on", {"Carry on": []}, *CLIENTS[client].resume)["Carry on"]
    assert counts(resumed, HEADING, STANDING) == [1, 1]


@pytest.mark.parametrize("client", CLIENTS)
def test_it_hears_once_of_a_dispute_an_edit_and_an_expiry(team, client):
    doubted = team.add(title="Refunds", content="Refunds take nine days.")
    later = team.add(title="Support", content="Support answers in Welsh.")
    edited = team.add(title="Backups", content="Backups go to tape.")
    expiring = team.add(title="Freeze", content="Nobody merges during the audit.")
    team.write("POST", f"/{doubted['id']}/flags", reason="The bank says otherwise.")
    team.connect(client)

    def change():
        team.write("POST", f"/{later['id']}/flags", reason="The rota says otherwise.")
        team.write("PATCH", f"/{edited['id']}", content="Backups go to the vault.")
        end = datetime.now(UTC) + timedelta(seconds=5)
        team.write("PATCH", f"/{expiring['id']}", expiresAt=end.isoformat())
        time.sleep(max(0, end.timestamp() - time.time()))
        return team.read("web/Cart.vue")

    first, told, last = team.run(PROMPT, {PROMPT: [change, team.read("web/Pay.vue")]})[PROMPT]
    marked = [line for line in first.splitlines() if "disputed]" in line]
    assert [doubted["id"][:8] in line for line in marked] == [True]
    news = (
        f"Now disputed, so check before you rely on it: {later['id'][:8]}",
        "Backups go to the vault.",
        f"Expired, so it no longer holds: {expiring['id'][:8]}",
    )
    assert counts(first, expiring["content"], *news) == [1, 0, 0, 0]
    assert counts(told, *news) == counts(last, *news) == [1, 1, 1]
    [fresh] = team.run(PROMPT, {PROMPT: []})[PROMPT]
    assert counts(fresh, expiring["content"], edited["content"], "Backups go to the vault.") == [0, 0, 1]


@pytest.mark.parametrize("client", ["opencode", "copilot"])
def test_a_subagent_is_a_run_of_its_own(team, client):
    team.connect(client)
    scripts = {PROMPT: [*DELEGATE[client], team.read("web/Cart.vue")], SUBTASK: [team.read("web/Pay.vue")]}
    requests = team.run(PROMPT, scripts)
    assert counts(requests[SUBTASK][-1], HEADING, STANDING, RULE) == [1, 1, 1]
    assert counts(requests[PROMPT][-1], *TEXTS) == [1, 1, 1, 1]


@pytest.mark.parametrize("client", ["copilot"])
def test_claude_codes_hooks_alone_serve_copilot(team):
    team.connect("claude-code")
    last = team.run(PROMPT, {PROMPT: [team.read("web/Cart.vue")]})[PROMPT][-1]
    assert counts(last, *TEXTS) == [1, 1, 1, 1]


@pytest.mark.parametrize("client", ["codex"])
def test_a_patch_brings_its_files_rules(team):
    team.connect("codex")
    patch = "*** Begin Patch\n*** Add File: web/Ship.vue\n+<p>Ship</p>\n*** End Patch"
    requests = team.run(PROMPT, {PROMPT: [[("apply_patch", patch)]]})[PROMPT]
    assert [request.count(RULE) for request in requests] == [0, 1]


@pytest.mark.parametrize("client", ["codex"])
@pytest.mark.parametrize("turns", ["all", "none"])
def test_a_subagent_is_not_told_what_it_inherits(team, turns):
    team.connect("codex")
    spawn = ("collaboration.spawn_agent", {"task_name": "survey", "message": SUBTASK, "fork_turns": turns})
    wait = ("collaboration.wait_agent", {"timeout_ms": 60_000})
    child = "Message Type: NEW_TASK\nTask name: /root/survey"
    scripts = {child: [team.read("web/Pay.vue")], PROMPT: [team.read("web/Cart.vue"), [spawn], [wait]]}
    assert counts(team.run(PROMPT, scripts)[child][-1], HEADING, STANDING, RULE) == [1, 1, 1]
