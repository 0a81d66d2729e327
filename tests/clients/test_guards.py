"""Guards in each real client: a guarded command is stopped once in a run, with its rule."""

import pytest

from tests.clients.headless import ALLOW_COMMANDS, CLIENTS
from tests.clients.team import CODEX_CHILD, DELEGATE, PROMPT, SUBTASK, counts

# They have no full stop, since Codex drops one at the end of a refusal.
TOUCH_RULE, MKDIR_RULE = "New files need a licence line", "New folders need an owner"


@pytest.mark.parametrize(
    ("client", "connected"), [*((name, name) for name in CLIENTS), ("copilot", "claude-code")]
)
def test_a_command_is_stopped_once_in_a_run_and_in_a_subagent(team, client, connected):
    team.add(title="Files", content=TOUCH_RULE, commands=["touch"])
    team.add(title="Folders", content=MKDIR_RULE, commands=["mkdir"])
    team.connect(connected)

    def traces(pattern):
        return {path.stem for path in team.checkout.glob(pattern)}

    def second_try():
        traces_of_first_try.update(traces("*.main"))
        return team.shell("touch same.main")

    traces_of_first_try = set()
    parallel = team.shell("mkdir a.folder", "mkdir b.folder", "mkdir c.folder")
    main = [team.shell("touch same.main"), second_try, parallel, *DELEGATE[client]]
    subagent = [team.shell("touch first.sub"), team.shell("touch second.sub")]
    scripts = (
        {CODEX_CHILD: subagent, PROMPT: main} if client == "codex" else {PROMPT: main, SUBTASK: subagent}
    )
    requests = team.run(PROMPT, scripts, *ALLOW_COMMANDS[client])

    told = [counts(request, TOUCH_RULE, MKDIR_RULE) for request in requests.pop(PROMPT)]
    assert told[:4] == [[0, 0], [1, 0], [1, 0], [1, 1]]
    assert (traces_of_first_try, traces("*.main"), len(traces("*.folder"))) == (set(), {"same"}, 2)
    [subagent_requests] = requests.values()
    told = [request.count(TOUCH_RULE) for request in subagent_requests[:3]]
    # Gemini's events do not say which agent made the call, so its subagents share their parent's run.
    expected = ([0, 0, 0], {"first", "second"}) if client == "gemini" else ([0, 1, 1], {"second"})
    assert (told, traces("*.sub")) == expected
