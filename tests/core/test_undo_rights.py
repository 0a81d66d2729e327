"""An Undo needs every right that its writes need, whichever right the original action asked for."""

import pytest

from memory.common.refusals import Forbidden
from memory.core.activity import list_activity
from memory.core.memories import editing
from memory.core.review.decisions import decide, merge
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import organization_queue
from memory.core.undo import undo
from memory.models import Event, Memory
from tests.factories import add_memory, new_scope
from tests.review_items import DEPLOYS


def flagged(admin, scope, org_scope):
    memory = add_memory(admin, org_scope)
    flag_memory(admin, scope, memory.short_id, reason="Wrong", correction="Something else")
    return organization_queue(admin)


def merge_across_projects(admin, scope, org_scope):
    merge(admin, [add_memory(admin, scope), add_memory(admin, new_scope(admin))])


def merge_that_raises_importance(admin, scope, org_scope):
    merge(admin, [add_memory(admin, org_scope), add_memory(admin, scope, importance="high")])


def edit_in_review(admin, scope, org_scope):
    decide(admin, flagged(admin, scope, org_scope), Verdict.EDIT, content="Reworded")


def accept_in_review(admin, scope, org_scope):
    decide(admin, flagged(admin, scope, org_scope), Verdict.ACCEPT)


def undo_of_an_edit(admin, scope, org_scope):
    edit_in_review(admin, scope, org_scope)
    undo(admin, last_batch())


def restore_from_the_trash(admin, scope, org_scope):
    editing.restore(admin, editing.delete(admin, [add_memory(admin, org_scope)]).memories)


def last_batch():
    return str(Event.objects.latest("pk").batch)


def has_undo_button(actor, scope):
    return list_activity(actor, scope).lines[0].can_undo


@pytest.mark.parametrize(
    "action",
    [
        merge_across_projects,
        merge_that_raises_importance,
        edit_in_review,
        accept_in_review,
        undo_of_an_edit,
        restore_from_the_trash,
    ],
)
def test_a_reviewer_cannot_write_for_the_organization_by_undoing(admin, reviewer, scope, org_scope, action):
    action(admin, scope, org_scope)
    stored = list(Memory.objects.order_by("pk").values())
    assert (has_undo_button(reviewer, org_scope), has_undo_button(admin, org_scope)) == (False, True)
    with pytest.raises(Forbidden):
        undo(reviewer, last_batch())
    assert list(Memory.objects.order_by("pk").values()) == stored
    assert undo(admin, last_batch()).reversed


def test_the_project_that_a_memory_left_offers_no_undo_either(client, admin, reviewer, scope, org_scope):
    merge_across_projects(admin, scope, org_scope)
    client.force_login(reviewer.user)
    assert not has_undo_button(reviewer, scope)
    assert client.post(f"/o/acme/p/shop/undo/{last_batch()}/").status_code == 403


def test_a_reviewer_undoes_an_admins_archiving(admin, reviewer, scope, org_scope):
    decide(admin, flagged(admin, scope, org_scope), Verdict.ARCHIVE)
    assert has_undo_button(reviewer, org_scope)
    undo(reviewer, last_batch())
    assert Memory.objects.get().status == "active"


def test_a_reviewer_is_offered_no_undo_that_would_be_refused(admin, reviewer, scope, org_scope):
    assert decide(reviewer, flagged(admin, scope, org_scope), Verdict.ACCEPT).undoable is None


def test_a_reviewers_merge_leaves_an_organization_memory_as_it_is(admin, reviewer, scope, org_scope):
    shared = add_memory(admin, org_scope, title="Deploys", content=DEPLOYS, importance="low")
    add_memory(admin, scope, title="Deploys", content=f"{DEPLOYS}.", importance="high")
    outcome = decide(reviewer, organization_queue(reviewer), Verdict.MERGE)
    shared.refresh_from_db()
    assert (shared.importance, shared.version) == ("low", 1)
    assert outcome.remarks == ["It stays at low importance, which only an admin can raise."]
    assert undo(reviewer, str(outcome.undoable)).reversed == 1

    editing.edit_memory(admin, shared, expires_at="2999-01-01")
    with pytest.raises(Forbidden, match="expires before the other memory"):
        decide(reviewer, organization_queue(reviewer), Verdict.MERGE)
    assert Memory.objects.filter(status="active").count() == 2
