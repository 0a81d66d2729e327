"""Undo after other changes, and after other Undos."""

import pytest

from accounts import projects
from accounts.deletion import delete_organization, delete_project
from accounts.models import Project
from accounts.organizations import rename_organization
from memory.common.refusals import Forbidden, Invalid, NotFound
from memory.core import settings
from memory.core.activity import list_activity
from memory.core.briefing.composing import compose
from memory.core.files import code_maps, knowledge
from memory.core.memories import editing
from memory.core.review import decisions
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import organization_queue
from memory.core.undo import undo
from memory.models import Event, Memory
from tests.factories import add_memory
from tests.review_items import upload_routes


@pytest.fixture
def accepted(admin, agent, scope):
    memory = add_memory(admin, scope, content="First", importance="low")
    flag_memory(agent, scope, memory.short_id, reason="Wrong", correction="Second")
    return decisions.decide(admin, organization_queue(admin), Verdict.ACCEPT)


def text(actor, scope):
    scope.refresh_from_db()
    return compose(actor, scope).text


def test_undoing_in_reverse_order_brings_back_the_first_text(admin, scope, accepted):
    merged = decisions.merge(admin, [accepted.memory, add_memory(admin, scope, importance="high")])
    undo(admin, str(merged.batch))
    assert undo(admin, str(accepted.batch)).spared == []
    assert "First" in text(admin, scope)
    assert "disputed" in text(admin, scope)


def test_a_decision_stands_while_its_change_does(admin, scope, accepted):
    editing.edit_memory(admin, accepted.memory, content="Third")
    undone = undo(admin, str(accepted.batch))
    assert (undone.reversed, undone.spared) == (0, ["Third"])
    assert "disputed" not in text(admin, scope)


def test_undoing_an_undo_settles_the_flag_again(admin, scope, accepted):
    undo(admin, str(accepted.batch))
    undo(admin, str(Event.objects.latest("pk").batch))
    assert "Second" in text(admin, scope)
    assert "disputed" not in text(admin, scope)


def test_a_files_edits_are_undone_in_reverse_order_and_activity_offers_each(admin, scope):
    batches = [knowledge.write_file(admin, scope, "rules.md", content=word).batch for word in "ABC"]
    for batch, left in ((batches[2], "B"), (batches[1], "A")):
        assert batch in [line.event.batch for line in list_activity(admin, scope).lines if line.can_undo]
        undo(admin, str(batch))
        assert knowledge.get_file(admin, scope, "rules.md").content == left


def test_an_undone_restore_or_move_leaves_a_memory_as_old_as_it_was(admin, scope, org_scope):
    memory = add_memory(admin, scope)
    editing.archive(admin, [memory])
    for done in reversed([editing.restore(admin, [memory]), editing.move(admin, [memory], org_scope)]):
        undo(admin, str(done.batch))
    assert Memory.objects.get().active_since == memory.active_since


def test_a_move_from_a_deleted_project_is_refused_with_the_reason(admin, scope, org_scope):
    moved = editing.move(admin, [add_memory(admin, scope)], org_scope)
    delete_project(admin, "shop", name="Shop")
    with pytest.raises(Invalid, match="has been deleted"):
        undo(admin, str(moved.batch))
    assert Memory.objects.get().scope == org_scope


def test_a_code_map_and_its_pages_do_not_part(admin, scope):
    upload_routes(admin, scope, "/cart")
    upload_routes(admin, scope, "/basket")
    with pytest.raises(Invalid, match="code map"):
        undo(admin, str(Event.objects.latest("pk").batch))
    with pytest.raises(Forbidden, match="code map"):
        knowledge.delete_file(admin, scope, "code/web/routes.md")
    assert "/basket" in knowledge.get_file(admin, scope, "code/web/routes.md").content
    batch = str(code_maps.delete_map(admin, scope, "web"))
    assert [undo(admin, batch).reversed for _ in range(2)] == [1, 0]
    assert code_maps.get_map(admin, scope, "web").version == 2
    assert "/basket" in knowledge.get_file(admin, scope, "code/web/routes.md").content
    batch = str(code_maps.delete_map(admin, scope, "web"))
    upload_routes(admin, scope, "/bag")
    assert undo(admin, batch).spared == ["the code map web"]
    assert "/bag" in knowledge.get_file(admin, scope, "code/web/routes.md").content


def test_renaming_what_is_being_deleted_is_refused(admin, scope, monkeypatch):
    def deleted_meanwhile(*arguments):
        project = get_project(*arguments)
        Project.objects.filter(pk=project.pk).delete()
        return project

    get_project = projects.get_project
    monkeypatch.setattr(projects, "get_project", deleted_meanwhile)
    with pytest.raises(NotFound, match="deleted"):
        settings.configure(admin, scope, name="Store")
    organization_id = admin.organization.pk
    delete_organization(admin, name="Acme")
    admin.organization.pk = organization_id
    with pytest.raises(NotFound, match="deleted"):
        rename_organization(admin, name="Other")


def undo_last(actor):
    return undo(actor, str(Event.objects.latest("pk").batch))


def test_undoing_the_undo_of_an_edit_closes_its_flags_again(admin, agent, scope):
    memory = add_memory(admin, scope, content="First")
    flag_memory(agent, scope, memory.short_id, reason="Wrong")
    decisions.decide(admin, organization_queue(admin), Verdict.EDIT, content="Second")
    for _ in range(2):
        undo_last(admin)
        assert (Memory.objects.get().content, len(organization_queue(admin))) == ("First", 1)
        assert not scope.decisions.exists()
        undo_last(admin)
        assert (Memory.objects.get().content, organization_queue(admin)) == ("Second", [])
        assert {decision.reason for decision in scope.decisions.all()} == {"flagged", "learned"}


def test_undoing_an_undo_leaves_a_newer_flag_open(admin, agent, scope):
    memory = add_memory(admin, scope, content="First")
    flag_memory(agent, scope, memory.short_id, reason="Wrong")
    decisions.decide(admin, organization_queue(admin), Verdict.EDIT, content="Second")
    undo_last(admin)
    first_undo = Event.objects.latest("pk").batch
    flag_memory(agent, scope, memory.short_id, reason="Newer")
    undo(admin, str(first_undo))
    assert [flag.reason for flag in memory.flags.filter(decision=None)] == ["Newer"]
