"""Questions before a write that would prune, and messages that give its net effect."""

import pytest

from memory.core.memories import editing, notes
from memory.core.settings import configure
from memory.models import Flag
from tests.admin.helpers import agree, fill, said, stored
from tests.factories import add_many, add_memory, fake_token, make_key_actor, new_scope

TAB = "/o/acme/p/shop/"


@pytest.fixture
def client(client, admin, scope):
    client.force_login(admin.user)
    return client


@pytest.fixture
def one_slot_free(admin, scope):
    configure(admin, scope, max_memories=10)
    shelved = editing.archive(admin, add_many(admin, scope, 3)).memories
    add_many(admin, scope, 9, "high")
    return shelved


def test_restoring_three_into_one_slot(client, one_slot_free):
    question = client.post(f"{TAB}selected/restore/", {"ids": [memory.pk for memory in one_slot_free]})
    assert {stored(memory).status for memory in one_slot_free} == {"archived"}
    first, second, last = (memory.title for memory in one_slot_free)
    told = f"Restored “{last}”. In the archive, for lack of room: “{first}” and “{second}”."
    assert said(agree(client, question)) == told
    assert [stored(memory).status for memory in one_slot_free] == ["archived", "archived", "active"]


def test_approving_two_into_one_slot(client, agent, scope, one_slot_free):
    ids = [notes.remember(agent, scope, content=text).memory.pk for text in ("One", "Two")]
    assert "Medium: prunes “One”" in client.post(f"{TAB}selected/approve/", {"ids": ids}).text
    page = client.post(f"{TAB}selected/approve/", {"ids": ids, "importance": "medium"}, follow=True)
    assert said(page) == "Approved “Two” at medium importance. In the archive, for lack of room: “One”."


@pytest.mark.parametrize("way", ["bar", "page", "overview"])
def test_each_move_asks_before_it_prunes(client, admin, scope, org_scope, way):
    oldest, memory = fill(admin, org_scope, "low"), add_memory(admin, scope, content="Shared")
    add_memory(admin, new_scope(admin), content="Shared")
    address = {
        "bar": f"{TAB}selected/move/",
        "page": f"{TAB}memories/{memory.pk}/move/",
        "overview": f"/o/acme/shared-facts/{memory.content_key}/",
    }[way]
    question = client.post(address, {"ids": [memory.pk]})
    assert (oldest.title in question.text, stored(oldest).status) == (True, "active")
    assert oldest.title in said(agree(client, question))
    assert stored(memory).scope == org_scope


def test_a_row_names_who_archived_it(client, admin, scope):
    memory = add_memory(admin, scope)
    for actor, name in [(make_key_actor(admin, name="Nightly"), "Nightly (key)"), (admin, admin.name)]:
        editing.archive(actor, [memory])
        assert f"archived by {name}<" in client.get(TAB, {"archived": "1"}).text
        editing.restore(admin, [memory])


def test_a_flag_typed_during_a_move_is_kept(client, admin, scope):
    memory, other = add_memory(admin, scope), new_scope(admin)
    editing.move(admin, [memory], other)
    address = f"{TAB}memories/{memory.pk}/"
    assert "This is not a secret" in client.post(address, {"reason": fake_token()}).text
    assert "Flagged" in said(client.post(address, {"reason": "Wrong"}, follow=True))
    assert Flag.objects.get().scope == other
    editing.delete(admin, [stored(memory)])
    assert "Typed with care" in client.post(address, {"reason": "Typed with care"}).text
