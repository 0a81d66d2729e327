import re

import pytest
from django.contrib.admin.models import LogEntry

from memory.core.memories import editing, notes
from memory.core.settings import configure
from memory.models import Event, Memory
from tests.admin.helpers import LIST, act, agree, fill, said, stored, url
from tests.factories import add_many, add_memory, make_key_actor


def test_archive_delete_and_restore_across_scopes(client, admin, scope, org_scope):
    both = [add_memory(admin, scope), add_memory(admin, org_scope)]
    for action, status in [("archive", "archived"), ("restore", "active"), ("delete", "trashed")]:
        assert "2 memories" in said(act(client, action, both))
        assert {stored(memory).status for memory in both} == {status}
    assert Event.objects.filter(door="admin").count() == 6
    assert not LogEntry.objects.exists()


def test_restore_names_what_it_pruned(client, admin, scope):
    shelved = editing.archive(admin, [add_memory(admin, scope)]).memory
    oldest = fill(admin, scope, "low")
    assert f"Pruned to make room, and now in the archive: “{oldest.title}”" in said(
        agree(client, act(client, "restore", [shelved]))
    )


def test_a_refused_move_changes_none_of_the_selection(client, admin, scope, org_scope):
    fill(admin, org_scope, "medium")
    low, high = add_memory(admin, scope, importance="low"), add_memory(admin, scope, importance="high")
    assert "Nothing was changed. All 10 slots" in said(act(client, "move_to_organization", [low, high]))
    assert stored(high).scope == scope
    assert "Pruned" in said(agree(client, act(client, "move_to_organization", [high])))
    assert stored(high).scope == org_scope


def test_approve_asks_first_and_names_what_would_go(client, admin, agent, scope):
    oldest = fill(admin, scope, "medium")
    note = notes.remember(agent, scope, content="Wait for the spinner").memory
    events = Event.objects.count()
    hints = act(client, "approve", [note]).context["hints"]
    assert hints["high"] == hints["medium"] == f"prunes “{oldest.title}”"
    assert hints["low"].startswith("would be refused")
    assert (stored(note).source, stored(oldest).status, Event.objects.count()) == (
        "learned",
        "active",
        events,
    )
    assert oldest.title in said(act(client, "approve", [note], importance="high"))
    assert (stored(note).source, stored(oldest).status) == ("manual", "archived")
    assert "nothing to approve" in said(act(client, "approve", [note]))


def test_a_note_that_came_after_the_question_is_not_approved(client, agent, scope):
    seen = notes.remember(agent, scope, content="Seen").memory
    hidden_fields = dict(act(client, "approve", [seen], select_across="1").context["hidden_fields"])
    late = notes.remember(agent, scope, content="Late").memory
    act(client, "approve", [seen], select_across="1", shown=hidden_fields["shown"], importance="low")
    assert (stored(seen).source, stored(late).source) == ("manual", "learned")


def test_set_importance(client, admin, scope):
    memory = add_memory(admin, scope)
    assert "must be one of" in said(act(client, "set_importance", [memory], importance="{urgent}"))
    act(client, "set_importance", [memory], importance="high")
    assert (stored(memory).importance, stored(memory).version) == ("high", 2)


def undo(client, page):
    return client.post(re.search(r'action="([^"]*/undo/[^"]*)"', page.text)[1], follow=True)


def state():
    return set(Memory.objects.exclude(status="trashed").values_list("title", "scope", "status", "importance"))


def test_moving_twelve_into_ten_slots_asks_tells_and_undoes(client, admin, scope, org_scope):
    configure(admin, org_scope, max_memories=10)
    there, twelve = add_many(admin, org_scope, 4), add_many(admin, scope, 12)
    before = state()
    question = act(client, "move_to_organization", twelve)
    assert all(f">{memory.title}<" in question.text for memory in there)
    assert (question.text.count("one of your selection"), state()) == (2, before)
    moved = agree(client, question)
    assert said(moved).startswith("Moved 10 memories to the organization. Pruned")
    assert "for lack of room" in said(moved)
    assert said(undo(client, moved)) == "Undone."
    assert state() == before


def test_a_yes_counts_only_for_what_the_question_named(client, admin, scope, org_scope):
    oldest, memory = fill(admin, org_scope, "low"), add_memory(admin, scope)
    question = act(client, "move_to_organization", [memory])
    add_memory(admin, org_scope)
    again = agree(client, question)
    assert (stored(memory).scope, oldest in again.context["displaced"]) == (scope, False)


@pytest.mark.parametrize("action", ["archive", "delete", "set_importance", "move_to_organization", "merge"])
def test_each_action_can_be_undone(client, admin, scope, action):
    both = [add_memory(admin, scope), add_memory(admin, scope)]
    before, shown = state(), " ".join(memory.pk.hex for memory in both)
    page = act(client, action, both, importance="high", kept=both[0].pk.hex, shown=shown)
    assert state() != before
    undo(client, page)
    assert state() == before


def test_adding_and_editing_can_be_undone(client, admin, scope, project):
    memory, before = add_memory(admin, scope), state()
    typed = {"title": "New", "content": "New", "category": "infra", "importance": "low"}
    for address, more in [(f"{LIST}add/", {"scope": project.pk}), (url(memory), {"version": 1})]:
        undo(client, client.post(address, typed | more, follow=True))
        assert state() == before


def test_what_changes_nothing_says_so_and_offers_no_undo(client, admin, scope):
    page = act(client, "set_importance", [add_memory(admin, scope)], importance="medium")
    assert (said(page).startswith("Nothing changed"), "/undo/" in page.text) == (True, False)


def test_what_leaves_the_trash_for_the_archive_is_not_called_restored(client, admin, scope):
    active, shelved = add_memory(admin, scope, title="Active"), add_memory(admin, scope, title="Shelved")
    editing.archive(make_key_actor(admin, name="Nightly"), [shelved])
    editing.delete(admin, [active, shelved])
    chosen = {"action": "restore", "_selected_action": [active.pk, shelved.pk]}
    page = client.post(f"{LIST}?status=trashed", chosen, follow=True)
    assert said(page) == "Restored “Active”. Took “Shelved” out of the trash, back to the archive."
    assert "Archived by Nightly (key)" in client.get(LIST).text
