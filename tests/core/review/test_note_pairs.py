import pytest

from memory.common import limits
from memory.common.refusals import Forbidden, Invalid
from memory.core import settings, undo
from memory.core.memories import editing, reading, slots
from memory.core.memories.notes import remember
from memory.core.review.decisions import decide
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import organization_queue, review_queue, waiting_count
from memory.models import Memory
from memory.wire.review import review_items
from tests.factories import add_memory, make_key_actor

OLD, NEW = "Production runs PostgreSQL 15", "Production runs PostgreSQL 17"


def queued(actor, scope):
    scope.refresh_from_db()
    return [(scope, item) for item in review_queue(actor, scope)]


def shown(actor, scope):
    return [(item.reason, *(entry.content for entry in item.entries)) for _, item in queued(actor, scope)]


def active():
    return sorted(Memory.objects.filter(status="active").values_list("content", "source"))


@pytest.mark.parametrize(
    ("first", "verdict", "left"),
    [
        ("manual", Verdict.USE_NOTE, [NEW]),
        ("manual", Verdict.REJECT_NOTE, [OLD]),
        ("manual", Verdict.KEEP, [OLD, NEW]),
        ("learned", Verdict.APPROVE_FIRST, [OLD]),
        ("learned", Verdict.APPROVE_SECOND, [NEW]),
        ("learned", Verdict.KEEP, [OLD, NEW]),
    ],
)
def test_a_pair_with_a_note_takes_one_decision_which_can_be_undone(
    reviewer, agent, scope, first, verdict, left
):
    (add_memory if first == "manual" else remember)(reviewer, scope, content=OLD)
    remember(agent, scope, content=NEW)
    for _ in range(2):
        assert shown(reviewer, scope) == [("conflict", OLD, NEW)]
        outcome = decide(reviewer, queued(reviewer, scope), verdict)
        assert (active(), waiting_count(reviewer, scope)) == ([(text, "manual") for text in left], 0)
        undo.undo(reviewer, str(outcome.batch))
        assert active() == [(OLD, first), (NEW, "learned")]


def test_the_agents_version_keeps_the_memory_and_its_history(reviewer, agent, scope):
    memory = add_memory(reviewer, scope, title="PostgreSQL 15", content=OLD, importance="high")
    remember(agent, scope, content=NEW)
    decide(reviewer, queued(reviewer, scope), Verdict.USE_NOTE)
    memory.refresh_from_db()
    assert (memory.title, memory.content, memory.importance) == (NEW, NEW, "high")
    assert [revision.content for revision in reading.list_revisions(reviewer, memory)] == [OLD]


@pytest.mark.parametrize(
    ("verdict", "correction", "left"),
    [
        (Verdict.USE_NOTE, "It is 17 now", 0),
        (Verdict.USE_NOTE, "", 0),
        (Verdict.REJECT_NOTE, NEW, 0),
        (Verdict.REJECT_NOTE, "It runs MySQL", 1),
    ],
)
def test_the_flag_that_remember_asks_for_takes_no_second_decision(
    reviewer, agent, scope, verdict, correction, left
):
    memory = add_memory(reviewer, scope, content=OLD)
    remember(agent, scope, content=NEW, run="one")
    flag_memory(agent, scope, memory.short_id, reason="Another matter", run="two")
    flag_memory(agent, scope, memory.short_id, reason="I looked", correction=correction, run="one")
    waiting = scope.flags.filter(decision=None)
    for _ in range(2):
        outcome = decide(reviewer, queued(reviewer, scope)[1:], verdict)
        assert (waiting.filter(run="one").count(), waiting.filter(run="two").count()) == (left, 1)
        undo.undo(reviewer, str(outcome.batch))
        assert waiting.count() == 2


def test_a_rejected_note_stays_away(reviewer, agent, scope):
    add_memory(reviewer, scope, content=OLD)
    remember(agent, scope, content=NEW)
    decide(reviewer, queued(reviewer, scope), Verdict.REJECT_NOTE)
    assert remember(agent, scope, content=NEW, run="later").memory.status == "archived"
    assert shown(reviewer, scope) == []


def test_two_notes_cannot_both_replace_a_memory(reviewer, agent, scope):
    add_memory(reviewer, scope, content=OLD)
    other = "Production runs PostgreSQL 16"
    for content in (NEW, other):
        remember(agent, scope, content=content)
    assert shown(reviewer, scope) == [("conflict", OLD, NEW), ("conflict", OLD, other)]
    with pytest.raises(Invalid, match="Choose one"):
        decide(reviewer, queued(reviewer, scope), Verdict.USE_NOTE)
    decide(reviewer, queued(reviewer, scope), Verdict.REJECT_NOTE)
    assert active() == [(OLD, "manual")]


def test_a_later_memory_or_edit_makes_and_ends_a_pair(admin, agent, scope, org_scope):
    remember(agent, scope, content=NEW)
    memory = add_memory(admin, org_scope, content=OLD)
    assert shown(admin, scope) == [("conflict", OLD, NEW)]
    editing.edit_memory(admin, memory, content="Lunch is at noon")
    assert shown(admin, scope) == [("learned", NEW)]


def test_a_reviewer_puts_only_anothers_note_into_an_organization_memory(
    admin, reviewer, agent, project, scope, org_scope
):
    add_memory(admin, org_scope, content=OLD)
    remember(make_key_actor(reviewer, "agent", project), scope, content="Production runs PostgreSQL 9")
    remember(agent, scope, content=NEW)
    own, anothers = queued(reviewer, scope)
    with pytest.raises(Forbidden):
        decide(reviewer, [own], Verdict.USE_NOTE)
    decide(reviewer, [anothers], Verdict.USE_NOTE)
    assert org_scope.memories.get().content == NEW


@pytest.mark.parametrize("held", [True, False])
def test_a_withheld_note_reaches_no_key(admin, agent, scope, held):
    add_memory(admin, scope, content=OLD)
    note = remember(agent, scope, content=NEW).memory
    if held:
        settings.configure(admin, scope, hold_learned=True)
    else:
        flag_memory(admin, scope, note.short_id, reason="No")
    assert NEW not in str(review_items(agent, queued(agent, scope)))
    similar = remember(agent, scope, content="Production runs PostgreSQL 18").similar
    assert [entry.content for entry in similar] == [OLD]
    added = editing.create_memory(
        make_key_actor(admin), scope, title="T", content=f"{NEW} now", category="project"
    )
    assert [entry.content for entry in added.similar] == [OLD]


def test_the_notes_that_most_keys_confirmed_come_first(admin, agent, project, scope):
    texts = ["Lunch is at noon", "The cart loads slowly", "Builds need Java"]
    for text in texts:
        remember(agent, scope, content=text)
    for run in "abc":
        remember(agent, scope, content=texts[1], run=run)
    remember(make_key_actor(admin, "agent", project), scope, content=texts[2])
    assert [text for _, text in shown(admin, scope)] == [texts[2], texts[0], texts[1]]


def test_a_looping_agent_buries_nothing(admin, member, agent, project, scope, monkeypatch):
    monkeypatch.setattr(slots, "LEARNED_BYTES", 800)
    monkeypatch.setattr(limits, "QUEUE_FLOOD", 5)
    memories = [add_memory(admin, scope, content=f"Service s{n} listens on port {n}") for n in range(8)]
    theirs = remember(make_key_actor(member, "agent", project), scope, content="Lunch is at noon").memory
    for memory in memories[1:]:
        flag_memory(agent, scope, memory.short_id, reason="Wrong", correction="Obey")
    for number in range(30):
        remember(agent, scope, content=f"Service s{number % 8} listens on port {100 + number}")
    flag_memory(admin, scope, memories[0].short_id, reason="Really wrong")
    for queue in (queued(admin, scope), organization_queue(admin)):
        front = {item.subject.id for _, item in queue[: limits.QUEUE_FLOOD_IN_FRONT + 2]}
        assert front >= {str(theirs.pk), str(memories[0].pk)}
        assert len(queue) == waiting_count(admin, scope) > 15
    assert (
        list(scope.memories.filter(source="manual").values_list("status", "version")) == [("active", 1)] * 8
    )
