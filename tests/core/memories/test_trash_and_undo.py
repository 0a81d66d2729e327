from datetime import timedelta

import pytest
from django.utils import timezone

from memory.common.refusals import Forbidden, NotFound
from memory.core import retention, settings
from memory.core.briefing.composing import compose
from memory.core.memories import editing, erasing, notes, reading
from memory.core.memories.pruned import list_pruned
from memory.core.undo import undo
from memory.models import Event, Memory, Revision
from tests.factories import add_many, add_memory, make_key_actor


def status_of(memory):
    memory.refresh_from_db()
    return memory.status, memory.archive_reason


def test_clear_all_takes_own_memories_and_notes_and_undo_brings_them_back(
    admin, member, agent, scope, org_scope
):
    add_many(member, scope, 3)
    notes.remember(agent, scope, content="A note")
    inherited = add_memory(admin, org_scope)
    before = compose(member, scope).text

    outcome = editing.clear(member, scope)
    assert list(reading.list_memories(member, scope, inherited=True)) == [inherited]
    assert undo(member, str(outcome.batch)).reversed == 4
    assert compose(member, scope).text == before
    assert undo(member, str(outcome.batch)).reversed == 0


def test_undo_prunes_no_equal_and_names_what_came_back_archived(admin, scope):
    settings.configure(admin, scope, max_memories=10)
    low, high, twin = (add_memory(admin, scope, importance=level) for level in ("low", "high", "high"))
    batch = editing.clear(admin, scope).batch
    newer = [
        *add_many(admin, scope, 8, "low"),
        add_memory(admin, scope, title=twin.title, content=twin.content),
    ]

    assert set(undo(admin, str(batch)).archived) == {low, twin}
    assert set(reading.list_memories(admin, scope)) == {high, *newer}
    assert (status_of(low), status_of(twin)) == (("archived", "pruned"), ("archived", "superseded"))


def test_undo_gives_back_the_slots_that_less_important_memories_took(admin, scope):
    settings.configure(admin, scope, max_memories=10)
    high, [low] = add_many(admin, scope, 9, "high"), add_many(admin, scope, 1, "low")
    batch = editing.clear(admin, scope).batch
    newer = [add_memory(admin, scope, importance="low") for _ in range(3)]

    undone = undo(admin, str(batch))
    assert (undone.pruned, undone.archived) == (newer[:2], [low])
    assert set(reading.list_memories(admin, scope)) == {*high, newer[2]}
    assert set(list_pruned(admin, scope)) == {low, *newer[:2]}
    assert undo(admin, str(batch)).pruned == []

    undo(admin, str(Event.objects.latest("pk").batch))
    assert set(reading.list_memories(admin, scope)) == set(newer)


def test_undo_does_not_prune_the_repeat_that_stands_in_for_a_memory(admin, scope):
    settings.configure(admin, scope, max_memories=10)
    high = add_many(admin, scope, 10, "high")
    batch = editing.archive(admin, high).batch
    repeat = add_memory(admin, scope, title=high[0].title, content=high[0].content, importance="low")
    other = add_memory(admin, scope, importance="low")
    assert undo(admin, str(batch)).pruned == [other]
    assert set(reading.list_memories(admin, scope)) == {repeat, *high[1:]}


def test_undoing_an_approval_returns_the_note_and_what_it_pruned(admin, member, agent, scope):
    settings.configure(admin, scope, max_memories=10)
    held = add_many(admin, scope, 10)
    note = notes.remember(agent, scope, content="A note").memory
    batch = str(notes.approve(admin, [note], "high").batch)
    with pytest.raises(Forbidden):
        undo(member, batch)
    undo(admin, batch)
    assert set(reading.list_memories(admin, scope, source="manual")) == set(held)
    assert list(reading.list_memories(admin, scope, source="learned")) == [note]


def test_undoing_a_move(admin, outsider, scope, org_scope):
    memory = add_memory(admin, scope)
    batch = str(editing.move(admin, [memory], org_scope).batch)
    with pytest.raises(NotFound):
        undo(outsider, batch)
    undo(admin, batch)
    assert list(reading.list_memories(admin, scope)) == [memory]
    assert [entry.organization for entry in compose(admin, scope).plan.entries] == [False]


def test_what_was_archived_leaves_the_trash_archived(member, scope):
    memory = add_memory(member, scope)
    editing.archive(member, [memory])
    editing.delete(member, [memory])
    editing.restore(member, [memory])
    assert status_of(memory) == ("archived", "person")


def test_the_trash_is_invisible_to_keys_and_empties_after_30_days(admin, scope):
    key = make_key_actor(admin)
    old, recent = add_many(admin, scope, 2)
    editing.delete(key, [old])
    with pytest.raises(NotFound):
        reading.get_memory(key, scope, old.short_id)
    with pytest.raises(Forbidden):
        reading.list_trash(key, scope)

    Memory.objects.filter(pk=old.pk).update(trashed_at=timezone.now() - timedelta(days=31))
    assert not reading.list_trash(admin, scope)
    editing.delete(admin, [recent])
    retention.sweep()
    assert list(Memory.objects.all()) == [recent]


def test_erase_is_for_admins_and_leaves_no_text(admin, reviewer, scope):
    memory = add_memory(admin, scope, content="Regrettable")
    editing.edit_memory(admin, memory, content="Still regrettable")
    with pytest.raises(Forbidden):
        erasing.erase(reviewer, [memory])
    erasing.erase(admin, [memory])
    assert (Memory.objects.count(), Revision.objects.count()) == (0, 0)
    assert "egrettable" not in compose(admin, scope).text


def test_undo_is_no_way_for_a_reviewer_to_delete_an_organization_memory(admin, reviewer, org_scope):
    memory = add_memory(admin, org_scope)
    editing.delete(admin, [memory])
    batch = str(editing.restore(admin, [memory]).batch)
    with pytest.raises(Forbidden):
        undo(reviewer, batch)
    assert status_of(memory) == ("active", "")
    undo(admin, batch)
    assert status_of(memory) == ("trashed", "")


def test_undo_gives_each_author_their_own_room_for_notes(admin, member, project, scope):
    for person in (admin, member):
        agent = make_key_actor(person, "agent", project)
        for number in range(10):
            notes.remember(agent, scope, content=f"{person.name} {number} " + "word " * 380)
    undone = undo(admin, str(editing.clear(admin, scope).batch))
    assert (undone.reversed, undone.archived) == (20, [])
