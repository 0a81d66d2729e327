"""Full context and instructions files, and many high memories, in each real client's first request."""

import json

import pytest

from tests.clients.headless import CLIENTS
from tests.clients.team import CODEX_CHILD, DELEGATE, HEADING, PROMPT, SUBTASK, counts
from tests.long_texts import full_texts

# Codex's subagents have a test of their own, and Gemini's get no start event.
DELEGATING = ("claude-code", "opencode", "copilot")


def fill(team, letter, high_memories=0):
    """Returns every text that was saved."""
    texts = full_texts(letter)
    files = ("projects/shop/files/business.md", "organization/files/rules.md", "projects/shop/files/rules.md")
    for file, text in zip(files, texts, strict=True):
        status, reply = team.server.call("PUT", f"/api/v1/{file}", team.key, {"content": text})
        assert (status < 300, reply.get("warnings")) == (True, []), reply
    for number in range(high_memories):
        texts.append(f"Chapter {number}: " + f"word{number} " * 400 + "ends.")
        team.add(title=f"Rule {number}", content=texts[-1], importance="high")
    return [HEADING, *texts]


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize(("letter", "high_memories"), [("a", 14), ("規", 3)], ids=["english", "chinese"])
def test_everything_is_in_the_first_request_once(team, client, letter, high_memories):
    texts = fill(team, letter, high_memories)
    team.connect(client)
    scripts = {PROMPT: DELEGATE[client], SUBTASK: []} if client in DELEGATING else {PROMPT: []}
    for requests in team.run(PROMPT, scripts).values():
        assert counts(requests[0], *texts) == counts(requests[-1], *texts) == [1] * len(texts)


@pytest.mark.parametrize("client", ["codex"])
def test_a_codex_subagent_that_inherits_nothing_gets_everything(team):
    texts = fill(team, "規")
    team.connect("codex")
    [request] = team.run(PROMPT, {CODEX_CHILD: [], PROMPT: DELEGATE["codex"]})[CODEX_CHILD]
    assert counts(request, *texts) == [1, 1, 1, 1]


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_a_checkout_with_one_start_hook_gets_the_rest_at_the_next_events(team, client):
    texts = fill(team, "規")
    team.connect(client)
    file = team.checkout / {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json"}[client]
    settings = json.loads(file.read_text())
    settings["hooks"] = {event: entries[:1] for event, entries in settings["hooks"].items()}
    file.write_text(json.dumps(settings))
    first, second = team.run(PROMPT, {PROMPT: [team.read("web/Cart.vue")]})[PROMPT]
    assert counts(first, *texts) == [1, 1, 1, 0]
    assert counts(second, *texts) == [1, 1, 1, 1]
