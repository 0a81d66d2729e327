"""What was pruned lately: the Memory tab's notice, and restoring it in one step."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from memory.common.refusals import MemoryFull
from memory.core.memories import editing, notes, pruned, slots
from memory.core.settings import configure
from memory.core.transfer.importing import imports
from memory.core.undo import undo
from memory.models import Event
from tests.clock import DAY, move_clock
from tests.factories import add_many, add_memory

TAB = "/o/acme/p/shop/"
RESTORE = f"{TAB}pruned/restore/"
HTMX = {"HX-Request": "true"}


@pytest.fixture
def lost(admin, scope):
    """Three memories that gave way in a project of ten slots, the first to go first."""
    configure(admin, scope, max_memories=10)
    return [add_memory(admin, scope) for _ in range(13)][:3]


def state(scope):
    scope.refresh_from_db()
    return scope.max_memories, slots.slots_used(scope)


def test_an_instruction_file_that_added_facts_pushed_out_comes_back_in_one_step(client, admin, scope):
    text = "\n".join(f"# Section {number}\nRule {number}" for number in range(12))
    imports.run_import(admin, scope, imports.ImportRequest([imports.Upload("AGENTS.md", text.encode())]))
    for _ in range(150):
        add_memory(admin, scope)
    client.force_login(admin.user)
    page = client.get(TAB).text
    assert "62 memories were pruned in the last 14 days" in page
    assert "and 59 more. Of these, 12 came from AGENTS.md." in page
    assert "Raise the limit to 250 and restore them" in page
    assert "Section 11" in client.get(TAB, {"view": "pruned", "q": "section"}).text

    reply = client.post(RESTORE, headers=HTMX).text
    assert "Raised the limit to 250. Restored 62 memories." in reply
    assert "were pruned" not in client.get(TAB).text
    again = client.post(RESTORE, headers=HTMX).text
    assert "is left to restore" in again
    assert "/undo/" not in again
    assert state(scope) == (250, 162)
    assert "slots from 100 to 250" in client.get(f"{TAB}activity/").text

    client.post(re.search(r'"(/[^"]+/undo/[^"]+)"', reply)[1], headers=HTMX)
    assert state(scope) == (100, 100)
    assert "62 memories were pruned" in client.get(TAB).text


def test_others_are_told_to_ask_an_admin(client, reviewer, scope, lost):
    client.force_login(reviewer.user)
    page = client.get(TAB).text
    assert f"“{lost[2].title}”, “{lost[1].title}” and “{lost[0].title}”." in page
    assert "Ask an admin to raise the limit" in page
    assert RESTORE not in page
    assert client.post(RESTORE).status_code == 403


def test_only_what_is_recent_and_still_pruned_counts(admin, scope, lost):
    Event.objects.filter(subject_id=lost[0].pk).update(created_at=F("created_at") - timedelta(days=15))
    editing.delete(admin, [lost[1]])
    editing.archive(admin, [scope.memories.latest("created_at")])
    assert list(pruned.list_pruned(admin, scope)) == [lost[2]]
    assert pruned.restore_pruned(admin, scope).raised_to is None
    assert state(scope) == (10, 10)


def test_a_repeat_stays_archived_and_a_note_gives_way(admin, agent, scope, lost):
    add_memory(admin, scope, title=lost[0].title, content=lost[0].content)
    note = notes.remember(agent, scope, content=lost[1].content).memory
    restored = pruned.restore_pruned(admin, scope)
    assert (restored.repeats, restored.superseded_notes) == ([lost[0]], [note])
    assert state(scope) == (50, 13)
    assert pruned.summarize(admin, scope) is None
    undo(admin, str(restored.batch))
    assert pruned.summarize(admin, scope).count == 4


def test_the_highest_limit_holds(client, admin, scope, lost, monkeypatch):
    monkeypatch.setattr(pruned, "MOST_SLOTS", 12)
    client.force_login(admin.user)
    assert "Raise the limit to 12 and restore 2 of them" in client.get(TAB).text
    assert pruned.restore_pruned(admin, scope).without_room == [lost[0]]
    assert state(scope) == (12, 12)
    assert "The limit cannot be higher" in client.get(TAB).text
    with pytest.raises(MemoryFull):
        pruned.restore_pruned(admin, scope)


def test_undo_keeps_a_limit_that_newer_memories_need(admin, scope, lost):
    batch = pruned.restore_pruned(admin, scope).batch
    add_many(admin, scope, 2)
    assert undo(admin, str(batch)).spared == ["the setting “Memory slots”"]
    assert state(scope) == (50, 12)


def test_more_pruning_takes_no_more_queries(client, admin, scope, lost):
    def queries():
        client.get(TAB)
        with CaptureQueriesContext(connection) as captured:
            client.get(TAB)
        return len(captured)

    client.force_login(admin.user)
    few = queries()
    for _ in range(20):
        add_memory(admin, scope)
    assert queries() == few


def test_one_that_expired_in_the_archive_is_neither_counted_nor_restored(admin, scope, monkeypatch):
    configure(admin, scope, max_memories=10)
    add_memory(admin, scope, expires_at=DAY)
    lasting, *_ = [add_memory(admin, scope) for _ in range(11)]
    assert pruned.summarize(admin, scope).count == 2
    move_clock(monkeypatch)
    assert pruned.summarize(admin, scope).titles == [lasting.title]
    assert pruned.restore_pruned(admin, scope).memories == [lasting]
