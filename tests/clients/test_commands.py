"""Shell commands in each real client: guards stop them once, and a hook in trouble stops nothing."""

import json

import pytest

from memory.formats.clients import catalog
from memory.formats.clients.hooks import HOOKS
from tests.client.hook.running import commit
from tests.clients.headless import ALLOW_COMMANDS, CLIENTS
from tests.clients.team import CLIENT_PATH, HEADING, PROMPT, RULE, counts

SQL_RULE = "Table names are plural."
pytestmark = pytest.mark.parametrize("client", CLIENTS)


def record_events(team):
    """Makes the hook keep what the client sends it. Returns a function that reads those events."""
    folder = team.patient_hook.parent
    real = team.patient_hook.rename(folder / "real-hook")
    team.patient_hook.write_text(f'#!/bin/sh\ntee "{folder}/$$.json" | "{real}" "$@"\n')
    team.patient_hook.chmod(0o755)
    return lambda: [json.loads(file.read_text()) for file in folder.glob("*.json")]


def test_a_command_brings_the_rules_of_its_files_even_if_it_fails(team, client):
    commit(team.checkout, {"db/orders.sql": "select 1;"})
    team.add(title="Tables", content=SQL_RULE, paths=["db/*.sql"])
    team.add(title="Templates", content=RULE, paths=["*.vue"])
    team.connect(client)
    sent = record_events(team)
    works, fails = "cat db/orders.sql", "cd web && sed -i s/Cart/Bag/ Cart.vue && cat gone.txt"
    turns = [team.shell(works), team.shell(fails)]
    requests = team.run(PROMPT, {PROMPT: turns}, *ALLOW_COMMANDS[client])[PROMPT]
    assert [counts(request, SQL_RULE, RULE) for request in requests] == [[0, 0], [1, 0], [1, 1]]
    events = filter(None, map(HOOKS[client].read, sent()))
    assert {(event.kind, event.command, event.failed) for event in events if event.command} == {
        ("before_tool", works, False),
        ("file", works, False),
        ("before_tool", fails, False),
        ("file", fails, client != "codex"),
    }


def test_a_missing_broken_or_slow_hook_stops_nothing(team, client):
    team.connect(*catalog.CLIENTS)
    team.patient_hook.unlink()
    team.env["PATH"] = f"{team.patient_hook.parent}:{CLIENT_PATH}"

    def with_hook(script, trace):
        def turn():
            team.patient_hook.write_text(f"#!/bin/sh\n{script}\n")
            team.patient_hook.chmod(0o755)
            return team.shell(f"touch {trace}")

        return turn

    turns = [
        team.shell("touch missing.txt"),
        with_hook("echo Traceback >&2; exit 2", "broken.txt"),
        # It hangs once, for longer than any client waits.
        with_hook('rm "$0"; exec sleep 20', "slow.txt"),
    ]
    last = team.run(PROMPT, {PROMPT: turns}, *ALLOW_COMMANDS[client])[PROMPT][-1]
    assert {file.stem for file in team.checkout.glob("*.txt")} == {"missing", "broken", "slow"}
    assert counts(last, HEADING, "Traceback", "hook did not run") == [0, 0, 0]
