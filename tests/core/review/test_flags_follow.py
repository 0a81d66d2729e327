"""A flag stays with the fact that it disputes, wherever that goes."""

import pytest

from accounts.deletion import delete_project
from memory.common.refusals import Forbidden, Invalid
from memory.core.access import all_scopes
from memory.core.briefing.composing import compose
from memory.core.memories import editing, notes, shared_facts
from memory.core.review import decisions
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import organization_queue, review_queue
from memory.core.undo import undo
from memory.models import Memory
from tests.factories import add_memory, make_key_actor, new_scope
from tests.review_items import DEPLOYS


@pytest.fixture
def other(admin):
    return new_scope(admin)


def flag(actor, scope, memory, correction=""):
    return flag_memory(actor, scope, memory.short_id, reason="Wrong", correction=correction).flag


def queued(actor, reason):
    return organization_queue(actor, reason=reason)


def disputed_in(actor):
    return {s.pk for s in all_scopes(actor)[1:] if "disputed" in compose(actor, s).text}


def test_a_move_takes_the_flag_along_and_undo_brings_it_back(admin, agent, scope, other, org_scope):
    memory = add_memory(admin, scope)
    flag(agent, scope, memory)
    there = editing.move(admin, [memory], other)
    assert disputed_in(admin) == {other.pk}
    up = editing.move(admin, there.memories, org_scope)
    assert disputed_in(admin) == {scope.pk, other.pk}
    assert len(queued(admin, "flagged")) == 1
    undo(admin, str(up.batch))
    undo(admin, str(there.batch))
    assert disputed_in(admin) == {scope.pk}


def test_undoing_a_move_returns_each_flag_to_the_project_that_raised_it(
    admin, agent, scope, other, org_scope
):
    memory = add_memory(admin, org_scope)
    flag(agent, scope, memory)
    undo(admin, str(editing.move(admin, [memory], other).batch))
    assert disputed_in(admin) == {scope.pk}


def test_undoing_a_move_into_the_project_that_flagged_it_disputes_it_nowhere_else(
    admin, scope, other, org_scope
):
    memory = add_memory(admin, org_scope)
    flag(admin, scope, memory)
    undo(admin, str(editing.move(admin, [memory], scope).batch))
    assert disputed_in(admin) == {scope.pk}


def test_a_flag_raised_since_a_move_goes_back_with_the_memory(admin, scope, other):
    moved = editing.move(admin, [add_memory(admin, scope)], other)
    flag(admin, other, moved.memory)
    undo(admin, str(moved.batch))
    assert disputed_in(admin) == {scope.pk}


def test_a_shared_fact_has_the_flags_of_every_copy(admin, scope, other):
    add_memory(admin, scope, content="Port 80")
    second = add_memory(admin, other, content="Port 80")
    flag(admin, other, second)
    shared = shared_facts.share(admin, second.content_key)
    assert disputed_in(admin) == {scope.pk, other.pk}
    undo(admin, str(shared.batch))
    assert disputed_in(admin) == {other.pk}


@pytest.mark.parametrize("verdict", [Verdict.MERGE, Verdict.KEEP_FIRST])
def test_the_kept_duplicate_takes_the_other_ones_flag(admin, agent, scope, verdict):
    first, second = (add_memory(admin, scope, title="Deploys", content=DEPLOYS + end) for end in ("", "."))
    flag(agent, scope, second)
    merged = decisions.decide(admin, queued(admin, "duplicate"), verdict)
    assert [item.subject.id for _, item in queued(admin, "flagged")] == [str(first.pk)]
    undo(admin, str(merged.batch))
    assert [item.subject.id for _, item in queued(admin, "flagged")] == [str(second.pk)]


def test_a_memory_takes_the_flag_of_the_note_or_the_memory_that_it_replaces(admin, agent, scope):
    flag(agent, scope, notes.remember(agent, scope, content="Port 80").memory, "Port 443")
    memory = add_memory(admin, scope, content="Port 80")
    assert disputed_in(admin) == {scope.pk}
    add_memory(admin, scope, content="Port 443", replaces=memory)
    assert not queued(admin, "flagged")


def test_undoing_a_replacement_gives_back_the_flag_that_it_settled(admin, agent, scope):
    memory = add_memory(admin, scope, content="Port 80")
    flag(agent, scope, memory, "Port 443")
    fact = {"category": "infra", "title": "Port", "content": "Port 443"}
    undo(admin, str(editing.create_memory(admin, scope, replaces=memory, **fact).batch))
    assert [item.subject.id for _, item in queued(admin, "flagged")] == [str(memory.pk)]


def test_decisions_outlast_a_move_and_the_old_project(admin, agent, scope, other):
    memory = add_memory(admin, scope)
    flag(agent, scope, memory)
    decisions.decide(admin, queued(admin, "flagged"), Verdict.KEEP)
    Memory.objects.update(updated_at="2020-01-01T00:00Z")
    decisions.confirm(admin, [memory])
    editing.move(admin, [memory], other)
    delete_project(admin, "shop", name="Shop")
    assert review_queue(admin, other) == []


def test_a_deleted_project_leaves_its_open_flags_to_the_organization(admin, agent, scope, other, org_scope):
    shared, decided = add_memory(admin, org_scope), add_memory(admin, org_scope)
    flag(agent, scope, decided)
    decisions.decide(admin, queued(admin, "flagged"), Verdict.KEEP)
    flag(agent, scope, shared, "Node 20")
    flag(agent, scope, add_memory(admin, scope))
    with pytest.raises(Invalid):
        delete_project(admin, "shop", name="Shed")
    assert disputed_in(admin) == {scope.pk}
    delete_project(admin, "shop", name="Shop")
    assert disputed_in(admin) == {other.pk}
    [(home, item)] = queued(admin, "flagged")
    assert (home, item.subject.id) == (org_scope, str(shared.pk))
    assert decisions.decide(admin, [(home, item)], Verdict.ACCEPT).memory.content == "Node 20"


def test_keeping_both_outlasts_a_move(admin, scope, other):
    pair = [add_memory(admin, scope, title="Deploys", content=DEPLOYS + end) for end in ("", ".")]
    decisions.decide(admin, queued(admin, "duplicate"), Verdict.KEEP)
    editing.move(admin, pair, other)
    assert organization_queue(admin) == []


@pytest.mark.parametrize("by", ["accepting", "editing"])
def test_a_correction_settles_the_same_flag_in_every_project(admin, scope, other, org_scope, by):
    memory, third = add_memory(admin, org_scope, content="Node 18"), new_scope(admin)
    for where, correction in ((scope, "Node 20"), (other, "Node  20"), (third, "Node 22")):
        flag(admin, where, memory, correction)
    if by == "accepting":
        done = decisions.decide(admin, [(scope, review_queue(admin, scope)[0])], Verdict.ACCEPT)
    else:
        done = editing.edit_memory(admin, memory, content="Node 20")
    assert disputed_in(admin) == {third.pk}
    undo(admin, str(done.batch))
    assert disputed_in(admin) == {scope.pk, other.pk, third.pk}


@pytest.mark.parametrize("title", ["", "The /login page"])
def test_a_title_does_not_outlive_its_correction(admin, agent, scope, title):
    note = notes.remember(agent, scope, title=title, content="Login is at /login").memory
    notes.approve(admin, [note], "medium")
    flag(agent, scope, note, "Login is at /signin")
    assert (
        decisions.decide(admin, queued(admin, "flagged"), Verdict.ACCEPT).memory.title
        == "Login is at /signin"
    )
    scope.refresh_from_db()
    assert "/login" not in compose(agent, scope).text


def test_a_title_that_repeated_the_content_follows_an_edit_unless_a_program_sends_it(admin, agent, scope):
    note = notes.remember(agent, scope, content="Login is at /login").memory
    typed = {"title": note.title, "content": "Login is at /signin", "importance": "low"}
    memory = decisions.decide(admin, queued(admin, "learned"), Verdict.EDIT, **typed).memory
    assert memory.title == "Login is at /signin"
    edited = editing.edit_memory(make_key_actor(admin), memory, title=memory.title, content="At /in")
    assert edited.memory.title == "Login is at /signin"


def test_a_reviewer_cannot_put_their_own_words_in_an_organization_memory(
    admin, reviewer, agent, project, scope, org_scope
):
    memory = add_memory(admin, org_scope, title="Deploys", content=DEPLOYS)
    add_memory(reviewer, scope, title="Deploys", content=f"{DEPLOYS}.")
    flag(reviewer, scope, memory, "Mine")
    flag(make_key_actor(reviewer, "agent", project), scope, memory, "My key's")
    assert decisions.allowed_verdicts(reviewer, queued(reviewer, "flagged")[0][1]) == ["archive", "keep"]
    for reason, verdict, typed in [
        ("flagged", Verdict.EDIT, {"content": "Mine"}),
        ("flagged", Verdict.ACCEPT, {}),
        ("flagged", Verdict.ACCEPT, {"title": "Mine"}),
        ("duplicate", Verdict.MERGE, {"content": "Mine"}),
    ]:
        with pytest.raises(Forbidden):
            decisions.decide(reviewer, queued(reviewer, reason), verdict, **typed)
    flag(agent, scope, memory, "Another's")
    assert (
        decisions.decide(reviewer, queued(reviewer, "flagged"), Verdict.ACCEPT).memory.content == "Another's"
    )
