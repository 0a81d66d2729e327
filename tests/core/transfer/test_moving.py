"""A project that moves to an organization which has nothing yet."""

import json

import pytest

from memory.core.access import organization_scope
from memory.core.files import knowledge
from memory.core.memories import editing, notes
from memory.core.review.decisions import decide
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import review_queue
from memory.core.settings import configure, create_project
from memory.core.transfer.importing import imports
from memory.core.undo import undo_import
from memory.models import AllowedSecret
from tests.core.transfer.helpers import bring, comparable, exported, request
from tests.factories import OrganizationFactory, add_memory, fake_token, make_key_actor, make_person
from tests.review_items import raise_one_of_each

DETAILS = {"url": "https://shop.example.com", "project_type": "api", "description": "Sells\nthings"}


def queue(actor, scope):
    return [(item.reason, item.subject.text) for item in review_queue(actor, scope)]


def keep_all(admin, scope):
    items = [item for item in review_queue(admin, scope) if Verdict.KEEP in item.verdicts]
    decide(admin, [(scope, item) for item in items], Verdict.KEEP)
    return {item.reason for item in items}


@pytest.fixture
def data(admin, agent, scope, org_scope):
    configure(admin, scope, **DETAILS)
    raise_one_of_each(admin, agent, scope)
    knowledge.write_file(admin, scope, "rules.md", content="Never open /cart twice")
    shared = add_memory(admin, org_scope, title="Node", content="The build runs on Node 20")
    add_memory(admin, scope, title="Node", content="The build runs on Node 18")
    flag_memory(agent, scope, shared.short_id, reason="Settled")
    assert keep_all(admin, scope) == {"flagged", "conflict", "drift", "duplicate", "stale"}
    flag_memory(agent, scope, shared.short_id, reason="Still open")
    editing.archive(admin, [add_memory(admin, scope, title="Fax", content="Orders come by fax")])
    note = notes.remember(agent, scope, content="Turned down").memory
    editing.archive(admin, [note])
    editing.delete(admin, [note])
    add_memory(admin, scope, title="Sample", content=fake_token(), not_secret=True)
    return exported(admin, scope)


@pytest.fixture
def owner(db):
    return make_person(OrganizationFactory(), "admin")


@pytest.fixture
def target(owner, admin, scope, org_scope, data):
    bring(owner, organization_scope(owner), exported(admin, org_scope))
    return create_project(owner, name=scope.project.name)


def test_the_project_is_the_same(admin, scope, owner, target, data, client):
    result = bring(owner, target, data)
    assert (result.also["decisions"], result.also["details"]) == (9, 3)
    assert comparable(exported(owner, target)) == comparable(data)
    assert queue(owner, target) == queue(admin, scope)
    assert [reason for reason, _ in queue(owner, target)] == ["flagged", "learned"]
    assert target.memories.get(title="Sample").content == fake_token()
    assert notes.remember(owner, target, content="Turned down").duplicate
    assert bring(owner, target, data).batch is None
    assert bring(admin, scope, data).batch is None
    client.force_login(owner.user)
    page = client.get(f"/o/{owner.organization.short_id}/p/{target.project.short_id}/activity/")
    assert "Imported the project’s details" in page.text


def test_a_preview_stores_nothing_and_undo_takes_all_of_it_back(owner, target, data):
    before = exported(owner, target)
    preview = imports.preview_import(owner, target, request(data))
    assert "The export sets the project's URL to “https://shop.example.com”." in preview.warnings
    assert exported(owner, target) == before
    assert undo_import(owner, target, str(bring(owner, target, data).batch)).spared == []
    target.refresh_from_db()
    target.project.refresh_from_db()
    assert exported(owner, target) == before
    assert queue(owner, target) == []
    assert not AllowedSecret.objects.filter(organization=owner.organization).exists()
    bring(owner, target, data)
    assert comparable(exported(owner, target)) == comparable(data)


def test_a_projects_own_details_stay(owner, target, data):
    configure(owner, target, name="Store", description="Ours")
    result = bring(owner, target, data)
    assert "The project keeps its own name; the export's is “Shop”." in result.warnings
    configure(owner, target, url="https://new.example.com")
    assert undo_import(owner, target, str(result.batch)).spared == ["the project's URL"]
    target.project.refresh_from_db()
    project = target.project
    assert (project.name, project.description, project.project_type) == ("Store", "Ours", "web")


def test_a_key_brings_decisions_but_vouches_for_no_secret(admin, scope, owner, target, data):
    result = bring(make_key_actor(owner), target, data)
    assert "treated as secrets" in result.warnings[0]
    assert target.memories.get(title="Sample").content == "[redacted]"
    assert queue(owner, target) == queue(admin, scope)


def test_only_a_reviewer_decides_what_was_there_before(admin, scope, owner, target, data):
    undecided = json.loads(data)
    del undecided["review"]
    bring(owner, target, undecided)
    result = bring(make_person(owner.organization), target, data)
    assert any("left out: 5" in warning for warning in result.warnings)
    assert "conflict" in dict(queue(owner, target))
    bring(owner, target, data)
    assert "conflict" not in dict(queue(owner, target))


def test_what_is_about_the_organization_waits_for_its_export(admin, scope, org_scope, owner, data):
    target = create_project(owner, name="Shop")
    assert any("left out: 3" in warning for warning in bring(owner, target, data).warnings)
    bring(owner, organization_scope(owner), exported(admin, org_scope))
    bring(owner, target, data)
    assert queue(owner, target) == queue(admin, scope)


def test_an_imported_decision_lapses_with_its_text(owner, target, data):
    bring(owner, target, data)
    editing.edit_memory(owner, target.memories.get(title="Node"), content="The build runs on Node 16")
    assert "conflict" in dict(queue(owner, target))


def test_only_values_that_the_export_holds_are_marked(admin, agent, scope, org_scope, owner):
    add_memory(admin, org_scope, content=fake_token(), not_secret=True)
    document = json.loads(exported(agent, scope))
    assert document["notSecrets"] == []
    document["notSecrets"] = [AllowedSecret.objects.get().fingerprint]
    bring(
        owner,
        create_project(owner, name="Shop"),
        document | {"project": document["project"] | {"description": "New"}},
    )
    assert AllowedSecret.objects.count() == 1
