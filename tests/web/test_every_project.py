"""A project's page asks before it changes a memory of the organization's, by whichever action."""

import pytest

from memory.core.memories import editing, notes
from memory.core.review.flags import flag_memory
from memory.core.review.queue import review_queue
from memory.models import Event, Memory
from tests.factories import add_memory, new_scope

TAB = "/o/acme/p/shop/"
EDIT = {"title": "Node", "content": "Other", "category": "project", "importance": "low", "version": 2}


@pytest.fixture
def shared(client, admin, scope, org_scope):
    client.force_login(admin.user)
    memory = add_memory(admin, org_scope, title="Node", content="Production runs Node 16")
    return editing.edit_memory(admin, memory, content="Production runs Node 18").memory


def assert_asks_first(client, admin, path, data):
    other = new_scope(admin)
    before = list(Memory.objects.order_by("pk").values())
    for headers in ({}, {"HX-Request": "true"}):
        question = client.post(path, data, headers=headers)
        assert f"<bdi>{other}</bdi>, <bdi>Shop</bdi>" in question.text
        assert list(Memory.objects.order_by("pk").values()) == before
    client.post(path, data | {"every_project": "yes"})
    assert list(Memory.objects.order_by("pk").values()) != before


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("memories/{id}/archive/", {}),
        ("memories/{id}/delete/", {}),
        ("memories/{id}/edit/", EDIT),
        ("memories/{id}/move/", {"project": "shop"}),
        ("memories/{id}/restore-version/1/over/2/", {}),
        ("selected/archive/", {}),
        ("selected/delete/", {}),
        ("selected/importance/", {"importance": "high"}),
        ("undo/{batch}/", {}),
    ],
)
def test_each_action_asks(client, admin, scope, shared, path, data):
    path = path.format(id=shared.pk, batch=Event.objects.latest("pk").batch)
    assert_asks_first(client, admin, TAB + path, data | {"ids": [shared.pk, add_memory(admin, scope).pk]})


def test_restoring_asks(client, admin, shared):
    editing.archive(admin, [shared])
    assert_asks_first(client, admin, f"{TAB}memories/{shared.pk}/restore/", {})


@pytest.mark.parametrize("tab", [TAB, "/o/acme/"])
@pytest.mark.parametrize("verdict", ["accept", "use_note"])
def test_taking_an_agents_text_asks(client, admin, agent, scope, shared, tab, verdict):
    if verdict == "accept":
        flag_memory(agent, scope, shared.short_id, reason="Not here", correction="Production runs Node 20")
    else:
        notes.remember(agent, scope, content="Production runs Node 20")
    scope.refresh_from_db()
    data = {"item": f"shop:{review_queue(admin, scope)[0].key}", "answered": "yes"}
    assert_asks_first(client, admin, f"{tab}review/decide/{verdict}/", data)


def test_the_organizations_own_page_does_not_ask(client, shared):
    client.post(f"/o/acme/memories/{shared.pk}/archive/")
    assert Memory.objects.get().status == "archived"
