from django.contrib.admin.models import LogEntry

from memory.core.memories import archiving, notes
from memory.models import Event
from tests.admin.helpers import act, fill, said, stored
from tests.factories import add_memory


def test_archive_delete_and_restore_across_scopes(client, admin, scope, org_scope):
    both = [add_memory(admin, scope), add_memory(admin, org_scope)]
    for action, status in [("archive", "archived"), ("restore", "active"), ("delete", "trashed")]:
        assert "2 memories" in said(act(client, action, both))
        assert {stored(memory).status for memory in both} == {status}
    assert Event.objects.filter(door="admin").count() == 6
    assert not LogEntry.objects.exists()


def test_restore_names_what_it_pruned(client, admin, scope):
    shelved = archiving.archive(admin, [add_memory(admin, scope)]).memory
    oldest = fill(admin, scope, "low")
    assert f"Pruned to make room, and now in the archive: “{oldest.title}”" in said(
        act(client, "restore", [shelved])
    )


def test_a_refused_move_changes_none_of_the_selection(client, admin, scope, org_scope):
    fill(admin, org_scope, "medium")
    low, high = add_memory(admin, scope, importance="low"), add_memory(admin, scope, importance="high")
    assert "Nothing was changed. All 10 slots" in said(act(client, "move_to_organization", [low, high]))
    assert stored(high).scope == scope
    assert "Pruned" in said(act(client, "move_to_organization", [high]))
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
    carried = dict(act(client, "approve", [seen], select_across="1").context["carried"])
    late = notes.remember(agent, scope, content="Late").memory
    act(client, "approve", [seen], select_across="1", shown=carried["shown"], importance="low")
    assert (stored(seen).source, stored(late).source) == ("manual", "learned")


def test_set_importance(client, admin, scope):
    memory = add_memory(admin, scope)
    assert "must be one of" in said(act(client, "set_importance", [memory], importance="{urgent}"))
    act(client, "set_importance", [memory], importance="high")
    assert (stored(memory).importance, stored(memory).version) == ("high", 2)
