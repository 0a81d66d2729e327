import pytest

from memory.core import settings, undo
from memory.core.memories.notes import remember
from memory.core.review.decisions import decide
from memory.core.review.items import Verdict
from memory.core.review.queue import review_queue, waiting
from memory.core.snapshot.current import current_snapshot
from memory.models import Event, Memory
from memory.wire.review import review_items
from tests.factories import add_many, add_memory, make_key_actor
from tests.review_items import tally_is_the_queue

TAB = "/o/acme/p/shop/review/"
WORDINGS = {
    "Use uv for Python dependencies, never pip.": ["pip install"],
    "Python dependencies are managed with uv rather than pip.": [],
    "Don't use pip here; add Python dependencies with uv.": ["pip3 install"],
}
SECTION = (
    "## Tools\n\n- Keep functions short.\n- Never use `pip install`.\n- The build runs on Node 18. Ask first."
)


@pytest.fixture
def agents(admin, reviewer, member, project, scope):
    """Three people's agents, which each learned the lesson after one of them learned something else."""
    agents = [make_key_actor(person, "agent", project) for person in (admin, reviewer, member)]
    remember(agents[0], scope, content="Lunch is at noon")
    for agent, (content, commands) in zip(agents, WORDINGS.items(), strict=True):
        remember(agent, scope, content=content, commands=commands)
    return agents


def queue(actor, scope):
    scope.refresh_from_db()
    return review_queue(actor, scope)


def active():
    return sorted(Memory.objects.filter(status="active").values_list("content", "source", "commands"))


def test_one_click_approves_a_lesson_with_its_guards_and_one_undo_takes_it_back(
    client, reviewer, scope, agents
):
    client.force_login(reviewer.user)
    before = active()
    for _ in range(2):
        page = client.get(TAB)
        assert "Learned by 3 people’s agents" in page.text
        assert tally_is_the_queue(reviewer) == 2
        client.post(f"{TAB}decide/approve/", {"item": page.context["rows"][0].reference})
        approved = Memory.objects.get(source="manual")
        assert (sorted(approved.commands), approved.importance) == (["pip install", "pip3 install"], "medium")
        assert [item.subject.content for item in queue(reviewer, scope)] == ["Lunch is at noon"]
        undo.undo(reviewer, str(Event.objects.filter(action="approve").latest("pk").batch))
        assert active() == before


def test_one_click_approves_a_lone_note_with_its_guard(client, reviewer, agent, scope):
    remember(agent, scope, content="Use uv", commands=["pip install"])
    client.force_login(reviewer.user)
    client.post(f"{TAB}decide/approve/", {"item": client.get(TAB).context["rows"][0].reference})
    assert active() == [("Use uv", "manual", ["pip install"])]


def test_an_approval_that_would_prune_asks_first(client, admin, agent, scope):
    settings.configure(admin, scope, max_memories=10)
    add_many(admin, scope, 10, importance="low")
    remember(agent, scope, content="Use uv")
    client.force_login(admin.user)
    before = active()
    reply = client.post(f"{TAB}decide/approve/", {"item": client.get(TAB).context["rows"][0].reference})
    assert "Medium: prunes “Fact" in reply.text
    assert active() == before


@pytest.mark.parametrize(
    ("paths", "approved"),
    [(["web/**"], ["api/**", "web/**"]), ([], []), (["web/**", "!web/old/**"], None)],
)
def test_an_approved_lesson_applies_wherever_its_wordings_did(reviewer, agent, scope, paths, approved):
    for content, own in zip(WORDINGS, (["api/**"], paths), strict=False):
        remember(agent, scope, content=content, paths=own)
    items = queue(reviewer, scope)
    assert len(items) == (2 if approved is None else 1)
    if approved is not None:
        decide(reviewer, [(scope, items[0])], Verdict.APPROVE)
        assert sorted(Memory.objects.get(status="active").paths) == approved


@pytest.mark.parametrize(
    ("verdict", "approved"), [(Verdict.ARCHIVE, 0), (Verdict.EDIT, 1), (Verdict.KEEP, 3)]
)
def test_every_decision_settles_the_whole_group(reviewer, scope, agents, verdict, approved):
    decide(reviewer, [(scope, queue(reviewer, scope)[0])], verdict)
    assert sorted(source for _, source, _ in active()) == ["learned"] + ["manual"] * approved


def test_an_agent_sees_no_other_authors_wording(scope, agents):
    for agent, own in zip(agents, WORDINGS, strict=True):
        scope.refresh_from_db()
        shown = str(review_items(agent, waiting(agent, scope)))
        assert [text for text in WORDINGS if text in shown] == [own]


@pytest.mark.parametrize(("verdict", "left"), [("use_note", 1), ("reject_note", 1), ("keep", 2)])
def test_a_lesson_that_contradicts_a_memory_is_one_item(admin, reviewer, scope, agents, verdict, left):
    add_memory(admin, scope, content="Use pip for Python dependencies, never uv.")
    conflict, _ = queue(reviewer, scope)
    assert (conflict.reason, conflict.people, len(conflict.repeats)) == ("conflict", 3, 2)
    decide(reviewer, [(scope, conflict)], Verdict(verdict))
    assert (len(queue(reviewer, scope)), len(active())) == (1, left + 1)
    assert any(len(commands) == 2 for *_, commands in active()) == (verdict != "reject_note")


@pytest.mark.parametrize(
    ("note", "reason", "rule"),
    [
        ("Use pip install", "conflict", "Never use `pip install`."),
        ("The build runs on Node 20", "conflict", "The build runs on Node 18."),
        ("Do not use pip install", "duplicate", "Never use `pip install`."),
    ],
)
def test_a_note_is_compared_with_each_rule_of_a_section(client, reviewer, agent, scope, note, reason, rule):
    add_memory(reviewer, scope, title="Tools", content=SECTION, paths=["src/**"])
    remember(agent, scope, content=note)
    [item] = queue(reviewer, scope)
    assert (item.reason, item.rule) == (reason, rule)
    client.force_login(reviewer.user)
    assert "Keep functions short" not in client.get(TAB).text
    assert client.post(f"{TAB}decide/use_note/", {"item": f"shop:{item.key}"}).status_code >= 400
    decide(reviewer, [(scope, item)], Verdict.REJECT_NOTE)
    assert active() == [(SECTION, "manual", [])]


def test_a_note_that_only_shares_words_with_a_rule_is_no_conflict(reviewer, agent, scope):
    add_memory(
        reviewer, scope, title="Git", content="- Short commit messages\n- Sign every tag\n- Rebase often"
    )
    remember(agent, scope, content="Write commit messages in English.")
    assert [item.reason for item in queue(reviewer, scope)] == ["learned"]


def test_an_approved_note_is_briefed_once(reviewer, agent, scope, org_scope):
    remember(agent, scope, content="Lunch is at noon")
    decide(reviewer, [(scope, queue(reviewer, scope)[0])], Verdict.APPROVE)
    scope.refresh_from_db()
    [memory] = current_snapshot([org_scope, scope]).memories
    assert memory.bullet().count("Lunch is at noon") == 1
