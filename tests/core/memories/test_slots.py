import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.common.refusals import Duplicate, Invalid, MemoryFull
from memory.core import settings
from memory.core.memories import editing, notes, reading, slots
from memory.core.memories.slots import usage
from memory.core.snapshot.scopes import unlocked
from memory.models import Event, Memory
from tests.factories import add_many, add_memory, new_scope

WEIGHT = {"low": 0, "medium": 1, "high": 2}


@pytest.fixture
def small(admin, scope):
    return settings.configure(admin, scope, max_memories=10)


def active_ids(actor, scope):
    return {memory.pk for memory in reading.list_memories(actor, scope, source="manual")}


@given(st.lists(st.sampled_from(list(WEIGHT)), min_size=10, max_size=20))
def test_any_order_of_writes_prunes_the_oldest_of_the_least_important(admin, importances):
    scope = new_scope(admin, max_memories=10)
    held = []
    for importance in importances:
        leaving = min(held, key=lambda m: WEIGHT[m.importance]) if len(held) == 10 else None
        if leaving and (leaving.importance == "high" or WEIGHT[leaving.importance] > WEIGHT[importance]):
            with pytest.raises(MemoryFull):
                add_memory(admin, scope, importance=importance)
            continue
        held = [m for m in held if m != leaving] + [add_memory(admin, scope, importance=importance)]
    assert active_ids(admin, scope) == {memory.pk for memory in held}


def test_a_refusal_changes_nothing(admin, small):
    add_many(admin, small, 10, "high")
    before = Event.objects.count(), Memory.objects.count()
    with pytest.raises(MemoryFull, match="All 10 slots"):
        add_memory(admin, small, importance="high")
    assert (Event.objects.count(), Memory.objects.count()) == before


def test_oldest_means_active_for_longest(admin, small):
    *_, second, oldest = add_many(admin, small, 10)
    editing.archive(admin, [oldest])
    editing.restore(admin, [oldest])
    assert usage(admin, small).next_out == second


def test_restore_approve_and_move_all_prune(admin, agent, small, org_scope):
    archived = add_memory(admin, small)
    editing.archive(admin, [archived])
    *_, third, second, first = add_many(admin, small, 10, "low")
    note = notes.remember(agent, small, content="Learned").memory

    assert editing.restore(admin, [archived]).pruned == [first]
    assert notes.approve(admin, [note], "high").pruned == [second]
    assert editing.move(admin, [add_memory(admin, org_scope)], small).pruned == [third]
    assert usage(admin, small).used == 10


def test_a_bulk_restore_is_all_or_nothing(admin, small):
    archived = add_many(admin, small, 2, "high")
    editing.archive(admin, archived)
    held = add_many(admin, small, 9, "high")
    with pytest.raises(MemoryFull):
        editing.restore(admin, archived)
    assert active_ids(admin, small) == {memory.pk for memory in held}


def test_the_limit_cannot_go_below_what_is_in_use(admin, scope):
    add_many(admin, scope, 12)
    with pytest.raises(Invalid, match="12 slots are in use"):
        settings.configure(admin, scope, max_memories=11)
    with pytest.raises(Invalid, match="from 10 to 10,000"):
        settings.configure(admin, scope, max_memories=10_001)


def test_one_fact_sent_50_times_stores_one_copy_and_prunes_nothing(admin, scope):
    add_many(admin, scope, 99, "low")
    outcomes = [
        editing.create_memory(admin, scope, title="Auth", content="At /login", category="infra")
        for _ in range(50)
    ]
    assert [outcome.duplicate for outcome in outcomes] == [False] + [True] * 49
    assert not any(outcome.pruned for outcome in outcomes)
    assert reading.list_memories(admin, scope, status="all").count() == usage(admin, scope).used == 100


def test_an_edit_restore_or_move_that_would_repeat_names_the_other(admin, scope, org_scope):
    fact = {"title": "Auth", "content": "At /login"}
    archived = add_memory(admin, scope, **fact)
    editing.archive(admin, [archived])
    other = add_memory(admin, scope, **fact)
    edited, moved = add_memory(admin, scope), add_memory(admin, org_scope, **fact)
    for attempt in (
        lambda: editing.edit_memory(admin, edited, title="AUTH", content="At  /login"),
        lambda: editing.restore(admin, [archived]),
        lambda: editing.move(admin, [moved], scope),
    ):
        with pytest.raises(Duplicate, match=other.short_id):
            attempt()
    assert reading.get_memory(admin, scope, edited.short_id).version == 1


def test_an_add_counts_no_rows_while_the_snapshot_shows_room(admin, small, monkeypatch):
    add_memory(admin, small)
    monkeypatch.setattr(slots, "slots_used", lambda _: pytest.fail("The rows were counted."))
    add_memory(admin, small)


def test_the_limit_holds_when_another_worker_has_filled_the_project(admin, small):
    add_memory(admin, small)
    [index] = unlocked([small])
    earlier = index.latest
    add_many(admin, small, 9)
    # Another worker's write leaves this worker's snapshot behind.
    index.latest = earlier
    add_memory(admin, small)
    assert len(active_ids(admin, small)) == 10
