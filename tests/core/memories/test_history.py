import pytest

from memory.common.refusals import Forbidden, MemoryFull, NotFound, StaleEdit
from memory.core import activity, settings
from memory.core.activity import list_activity, list_batch
from memory.core.memories import editing, erasing, history, shared_facts
from memory.core.memories.editing import edit_memory
from memory.core.undo import undo
from memory.models import Memory
from tests.factories import add_many, add_memory, make_key_actor, new_scope


def steps(page):
    return [[(step.event.action, step.count) for step in line.steps] for line in page.lines]


def test_restoring_makes_a_new_version_unless_someone_has_edited(member, scope):
    memory = add_memory(member, scope, title="Old", content="One", importance="low")
    edit_memory(member, memory, title="New", content="Two", importance="high")
    with pytest.raises(StaleEdit):
        history.restore_version(member, memory, 1, current=1)
    with pytest.raises(NotFound):
        history.restore_version(member, memory, 9, current=2)
    now = history.restore_version(member, memory, 1, current=2).memory
    assert (now.version, now.title, now.content, now.importance) == (3, "Old", "One", "low")


def test_status_changes_leave_out_edits_and_list_a_move_once(admin, scope, org_scope):
    memory = add_memory(admin, scope)
    edit_memory(admin, memory, content="Other")
    editing.archive(admin, [memory])
    moved = editing.move(admin, [memory], org_scope).memory
    assert [event.action for event in history.status_changes(admin, moved)] == ["move", "archive", "create"]
    assert steps(list_activity(admin, org_scope, action="move")) == [[("move", 1)]]


@pytest.mark.parametrize("place", ["scope", "org_scope"])
def test_pages_hold_each_batch_once(request, monkeypatch, admin, scope, place):
    monkeypatch.setattr(activity, "PAGE_SIZE", 2)
    shown = request.getfixturevalue(place)
    for count in (1, 5, 2, 4, 3):
        add_many(admin, scope, count)
    pages = [list_activity(admin, shown)]
    while pages[-1].next_start:
        pages.append(list_activity(admin, shown, start=pages[-1].next_start))
    assert [line[0][1] for page in pages for line in steps(page)] == [3, 4, 2, 5, 1]
    batch = pages[0].lines[0].event.batch
    first = list_batch(admin, shown, batch)
    lines = first.lines + list_batch(admin, shown, batch, start=first.next_start).lines
    assert len({line.steps[0].thing for line in lines}) == len(lines) == 3


def test_filters_and_other_places(admin, outsider, project, scope, org_scope):
    key = make_key_actor(admin, "write", project, name="Deploy")
    editing.archive(admin, [add_memory(key, scope)])
    add_memory(admin, new_scope(admin))
    add_memory(outsider, new_scope(outsider))
    assert [len(list_activity(admin, place).lines) for place in (scope, org_scope)] == [2, 4]
    assert steps(list_activity(admin, org_scope, who="deploy")) == [[("create", 1)]]
    assert steps(list_activity(admin, scope, door="web")) == [[("archive", 1)]]
    assert steps(list_activity(admin, scope, door="rest", action="archive")) == []
    with pytest.raises(Forbidden):
        list_activity(key, scope)


def test_undo_is_offered_only_where_it_would_work(admin, member, scope, org_scope):
    erasing.erase(admin, [add_memory(admin, scope)])
    settings.configure(admin, scope, max_memories=50)
    add_memory(admin, org_scope)
    edit_memory(admin, add_memory(admin, scope), content="Other")

    def offers(actor):
        return [line.can_undo for line in list_activity(actor, org_scope).lines]

    assert offers(admin) == [True, False, True, False, False, False]
    assert offers(member) == [True, False, False, False, False, False]


@pytest.fixture
def copies(admin, scope):
    add_memory(admin, scope, content="Only here")
    add_memory(admin, scope, content="Only here")
    places = {"low": scope, "high": new_scope(admin), "medium": new_scope(admin)}
    return [add_memory(admin, at, content="Deploys run at noon", importance=i) for i, at in places.items()]


def states(memories):
    return [Memory.objects.values_list("scope", "status", "archive_reason").get(pk=m.pk) for m in memories]


def test_sharing_moves_the_most_important_copy_and_undo_brings_all_back(admin, org_scope, copies):
    before = states(copies)
    [fact] = shared_facts.shared_facts(admin)
    assert (fact.memory, len(fact.projects)) == (copies[1], 3)
    outcome = shared_facts.share(admin, fact.memory.content_key)
    assert states(copies) == [
        (copies[0].scope_id, "archived", "superseded"),
        (org_scope.pk, "active", ""),
        (copies[2].scope_id, "archived", "superseded"),
    ]
    with pytest.raises(NotFound):
        shared_facts.share(admin, fact.memory.content_key)
    undo(admin, str(outcome.batch))
    assert states(copies) == before


def test_a_fact_that_the_organization_has_is_not_moved_again(admin, org_scope, copies):
    own = add_memory(admin, org_scope, content=copies[0].content, importance="low")
    outcome = shared_facts.share(admin, own.content_key)
    assert (outcome.memory, outcome.memory.importance, len(outcome.superseded)) == (own, "high", 3)


def test_a_refused_share_changes_nothing(admin, reviewer, org_scope, copies):
    before = states(copies)
    with pytest.raises(Forbidden):
        shared_facts.share(reviewer, copies[0].content_key)
    add_many(admin, settings.configure(admin, org_scope, max_memories=10), 10, "high")
    with pytest.raises(MemoryFull):
        shared_facts.share(admin, copies[0].content_key)
    assert states(copies) == before
