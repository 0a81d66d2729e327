import pytest

from memory.common.refusals import Forbidden, Invalid, NotFound
from memory.core import settings
from memory.core.briefing.composing import compose
from memory.core.memories import editing, reading, slots
from memory.core.memories.notes import approve, remember, what_became_of
from memory.core.memories.slots import usage
from memory.wire.memories import remembered
from tests.factories import add_many, add_memory, fake_token, make_key_actor


def test_a_note_has_defaults_and_takes_no_slot(admin, agent, scope):
    add_many(admin, scope, 100, "high")
    note = remember(agent, scope, content="First line\nSecond", run="r1").memory
    assert (note.title, note.category, note.importance, note.run) == ("First line", "project", "low", "r1")
    assert usage(admin, scope).used == 100


def test_the_oldest_notes_are_trimmed_by_bytes(admin, agent, scope):
    outcomes = [remember(agent, scope, title="T", content=char * 4000) for char in "数据库"]
    assert [outcome.trimmed for outcome in outcomes] == [[], [], [outcomes[0].memory]]
    assert usage(admin, scope).note_bytes == 2 * 12_001


def test_only_the_newest_trimmed_notes_of_a_key_are_kept(admin, agent, scope, monkeypatch):
    monkeypatch.setattr(slots, "TRIMMED_NOTES_PER_KEY", 2)
    other = remember(make_key_actor(admin, "agent"), scope, content="😀" * 4000).memory
    notes = [remember(agent, scope, content=f"{n}{'😀' * 3999}").memory for n in range(5)]
    assert set(reading.list_memories(admin, scope, status="archived")) == {other, *notes[2:4]}


def test_a_note_that_repeats_or_was_rejected_is_not_stored(admin, agent, scope, org_scope):
    add_memory(admin, org_scope, content="Known to all")
    editing.archive(admin, [remember(agent, scope, content="Wrong").memory])
    for content, why in [("Known  to all", "already says"), ("Wrong", "does not come back")]:
        outcome = remember(agent, scope, content=content)
        assert outcome.duplicate
        assert why in what_became_of(outcome)
    assert usage(admin, scope).notes == 0


def test_a_manual_memory_supersedes_the_note_it_repeats(member, agent, scope):
    note = remember(agent, scope, content="Login is at /login").memory
    add_memory(member, scope, content="Login is at /login")
    assert reading.get_memory(member, scope, note.short_id).archive_reason == "superseded"


def test_a_held_note_reaches_no_key_until_it_is_approved(admin, reviewer, member, agent, scope):
    settings.configure(admin, scope, hold_learned=True)
    outcome = remember(agent, scope, title="Private title", content="Unchecked")
    assert outcome.held
    assert "Unchecked" not in compose(agent, scope).text
    assert remember(make_key_actor(admin), scope, content="Unchecked").memory.title == "Unchecked"
    with pytest.raises(Forbidden):
        approve(member, [outcome.memory], "high")

    approved = approve(reviewer, [outcome.memory], "high").memory
    assert (approved.source, approved.importance, approved.author) == ("manual", "high", agent.name)
    assert "Unchecked" in compose(agent, scope).text


def test_notes_are_read_only_and_beyond_the_memory_routes(admin, agent, scope):
    note, key = remember(agent, scope, content="Mine").memory, make_key_actor(admin)
    assert not reading.list_memories(key, scope, status="all")
    with pytest.raises(NotFound):
        editing.archive(key, [note])
    with pytest.raises(Invalid, match="read-only"):
        editing.edit_memory(admin, note, content="Changed")


def test_a_secret_in_the_run_label_is_redacted(agent, scope):
    outcome = remember(agent, scope, content="Fine", run=f"job {fake_token()}")
    assert outcome.memory.run == "job [redacted]"
    assert "run" in outcome.warnings[0]


def test_a_repeat_is_counted_once_for_each_other_run(admin, agent, scope):
    other = make_key_actor(admin, "agent")
    calls = [(agent, "r1"), (agent, "r1"), (agent, "r2"), (agent, "r2"), (other, ""), (other, "")]
    outcomes = [remember(key, scope, content="Cache is Redis", run=run) for key, run in calls]
    assert [outcome.memory.confirmations for outcome in outcomes] == [0, 0, 1, 1, 2, 2]
    assert scope.memories.get().confirmations == 2


def test_the_reply_names_the_nearest_entries(admin, agent, scope):
    memory = add_memory(admin, scope, content="Staging data is wiped every Sunday. " + "Plan for it. " * 50)
    add_memory(admin, scope, content="Lunch is at noon")
    reply = remembered(remember(agent, scope, content="A job resets staging on Sundays"))
    [similar] = reply.similar
    assert (similar.id, len(similar.text), similar.unreviewed) == (memory.pk, 200, False)
    assert "flag it" in reply.message
    assert "flag" not in remembered(remember(agent, scope, content="Builds need Java")).message


def test_a_filler_in_common_makes_nothing_similar(admin, agent, scope):
    add_memory(admin, scope, content="Never use npm for installs")
    assert remembered(remember(agent, scope, content="Never use the blue courier")).similar == []


def test_a_key_that_names_a_note_is_told_who_decides_unless_it_is_another_authors(
    admin, member, agent, scope
):
    note = remember(agent, scope, content="Cache is Redis").memory
    with pytest.raises(NotFound, match=r"people decide notes.*Review tab"):
        reading.get_memory(agent, scope, note.short_id)
    settings.configure(admin, scope, hold_learned=True)
    with pytest.raises(NotFound, match="people decide notes"):
        reading.get_memory(agent, scope, note.short_id)
    with pytest.raises(NotFound, match="There is no memory"):
        reading.get_memory(make_key_actor(member, "write", scope.project), scope, note.short_id)
