"""Learning in the real clients. The mock model follows a script, so only what reaches it is tested."""

import re

import pytest

from tests.clients.headless import ALLOW_COMMANDS, CLIENTS
from tests.clients.team import PROMPT, Team, counts
from tests.installation import Installation
from tests.server.callers import browser, log_in, post_form

ASK = "save it with the `remember` tool"
CORRECTION = "no, we always use uv here"
LESSON = "Install Python packages with uv, never with pip"
# Stands in for pip, and leaves a trace of each run.
PIP = '#!/bin/sh\ntouch "$2.installed"\n'
ADD_TEAMMATE = """
from accounts.models import Project
from tests.factories import make_person, make_token
project = Project.objects.get()
print(make_token(make_person(project.organization), "agent", project))
"""


@pytest.mark.parametrize("client", CLIENTS)
def test_a_correction_and_a_mended_command_each_ask_for_a_note(team, client):
    (team.checkout / "seed.sh").write_text("true\n")
    team.connect(client)
    turns = [team.shell("no-such-shell seed.sh"), team.shell("sh seed.sh"), team.shell("sh seed.sh")]
    requests = team.run(CORRECTION, {CORRECTION: turns}, *ALLOW_COMMANDS[client])[CORRECTION]
    assert [request.count(ASK) for request in requests] == [1, 1, 2, 2]


@pytest.mark.parametrize("client", ["claude-code"])
def test_a_lesson_goes_from_a_correction_to_a_teammates_guard(team, client, tmp_path, installed):
    made = Installation(tmp_path / "data").run("manage", "shell", "--verbosity=0", "--command", ADD_TEAMMATE)
    assert made.returncode == 0, made.stderr
    (tmp_path / "teammate").mkdir()
    teammate = Team(client, tmp_path / "teammate", team.server, made.stdout.strip(), installed)
    pip = teammate.patient_hook.with_name("pip")
    pip.write_text(PIP)
    pip.chmod(0o755)
    team.connect(client)
    teammate.connect(client)

    def teammate_installs(package):
        turns = [teammate.shell(f"pip install {package}")]
        requests = teammate.run(PROMPT, {PROMPT: turns}, *ALLOW_COMMANDS[client])[PROMPT]
        told = [LESSON in request for request in requests]
        return told, (teammate.checkout / f"{package}.installed").exists()

    remember = (CLIENTS[client].remember, {"content": LESSON, "commands": ["pip install"]})
    assert counts(team.run(CORRECTION, {CORRECTION: [[remember]]})[CORRECTION][0], ASK, LESSON) == [1, 0]
    # The person's next run has the note, and their teammate's does not.
    assert counts(team.run(CORRECTION, {CORRECTION: []})[CORRECTION][0], LESSON) == [1]
    assert teammate_installs("before") == ([False, False], True)

    with browser() as reviewer:
        log_in(reviewer, team.server)
        queue = reviewer.get(f"{team.server.url}/o/acme/p/shop/review/")
        [item] = re.findall(r'name="item" value="([^"]+)"', queue.text)
        post_form(reviewer, f"{queue.url}decide/approve/", item=item).raise_for_status()

    assert teammate_installs("after") == ([False, True], False)
    insights = team.call("GET", "/insights")
    figures = [insights[name] for name in ("runs", "people", "notesLearned", "notesApproved", "guardsFired")]
    assert figures == [4, 2, 1, 1, 1]
