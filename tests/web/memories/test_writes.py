"""What the Memory tab changes."""

import re

import pytest

from memory.core.memories import editing, notes
from memory.core.settings import configure
from memory.models import Event, Memory
from tests.factories import add_many, add_memory, fake_token

TAB = "/o/acme/p/shop/"
FACT = {"category": "infra", "importance": "medium", "title": "Deploys", "content": "Ship on Tuesdays only."}


@pytest.fixture
def post(client, admin, scope):
    client.force_login(admin.user)
    return lambda path="", **data: client.post(f"{TAB}memories/{path}", data, headers={"HX-Request": "true"})


@pytest.fixture
def undo(client):
    def undo(reply):
        return client.post(re.search(r'"([^"]*/undo/[^"]*)"', reply.text)[1], headers={"HX-Request": "true"})

    return undo


def status_of(memory):
    return Memory.objects.get(pk=memory.pk).status


def test_adding_names_a_repeat_and_a_look_alike(post):
    added = post(**FACT)
    assert "Added “Deploys”." in added.text
    assert "memory-changed" in added["HX-Trigger"]
    repeat = post(**{**FACT, "importance": "high"})
    assert "already says this, at high importance" in repeat.text
    assert "Undo" in repeat.text
    assert "Undo" not in post(**FACT).text
    assert "It looks like “Deploys”" in post(**{**FACT, "title": "Releases"}).text
    assert Memory.objects.count() == 2


def test_adding_names_what_it_pruned_and_undo_brings_that_back(post, undo, admin, scope):
    configure(admin, scope, max_memories=10)
    oldest = add_many(admin, scope, 10)[-1]
    refused = post(**{**FACT, "importance": "low"})
    assert refused.status_code == 409
    assert FACT["content"] in refused.text
    reply = post(**FACT)
    assert f"now in the archive: “{oldest.title}”" in reply.text
    undo(reply)
    assert status_of(oldest) == "active"


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("title", "", "required"),
        ("title", "  ", "must not be blank"),
        ("title", "t" * 201, "the limit is 200"),
        ("title", "a\x00", "Null characters"),
        ("category", "soup", "Category must be one of"),
        ("importance", "soup", "Importance must be one of"),
    ],
)
def test_bad_input_names_its_cause_and_keeps_the_form(post, field, value, cause):
    reply = post(**{**FACT, field: value})
    assert reply.status_code == 400
    assert cause in reply.text
    assert FACT["content"] in reply.text
    assert "This is not a secret" not in reply.text
    assert not Memory.objects.exists()


def test_a_secret_needs_a_persons_word(post):
    fact = {**FACT, "content": fake_token()}
    refused = post(**fact)
    assert refused.status_code == 400
    assert "This is not a secret" in refused.text
    assert not Memory.objects.exists()
    post(**fact, not_secret="on")
    assert Memory.objects.get().content == fake_token()


def test_a_stale_edit_shows_both_texts_and_can_be_saved_again(post, admin, scope):
    memory = add_memory(admin, scope)
    editing.edit_memory(admin, memory, content="Their text")
    stale = post(f"{memory.pk}/edit/", **FACT, version=1)
    assert stale.status_code == 409
    assert "Their text" in stale.text
    assert FACT["content"] in stale.text
    assert 'name="version" value="2"' in stale.text
    assert "Saved “Deploys”" in post(f"{memory.pk}/edit/", **FACT, version=2).text
    assert "is unchanged" in post(f"{memory.pk}/edit/", **FACT, version=3).text
    assert post(f"{memory.pk}/edit/", **FACT, version="x").status_code == 400


@pytest.mark.parametrize(("action", "status"), [("archive", "archived"), ("delete", "trashed")])
def test_putting_away_can_be_undone_or_restored(post, undo, admin, scope, action, status):
    memory = add_memory(admin, scope)
    reply = post(f"{memory.pk}/{action}/")
    assert status_of(memory) == status
    assert "Undo" not in post(f"{memory.pk}/{action}/").text
    assert "Undone." in undo(reply).text
    assert status_of(memory) == "active"
    assert f"having changed since: “{memory.title}”" in undo(reply).text
    post(f"{memory.pk}/{action}/")
    assert "Restored" in post(f"{memory.pk}/restore/").text
    assert status_of(memory) == "active"


def test_undoing_a_clear_names_what_no_longer_fits(post, undo, admin, scope, org_scope):
    configure(admin, scope, max_memories=10)
    shared = add_memory(admin, org_scope)
    add_many(admin, scope, 10)
    reply = post("clear/")
    assert "Moved 10 memories" in reply.text
    assert status_of(shared) == "active"
    assert "nothing to clear" in post("clear/").text
    add_many(admin, scope, 5)
    assert "and 2 more came back archived" in undo(reply).text


def test_clearing_auto_memory_leaves_manual_memories(post, admin, agent, scope):
    memory, note = add_memory(admin, scope), notes.remember(agent, scope, content="Noted").memory
    assert "Moved 1 note " in post("clear-auto/").text
    assert (status_of(memory), status_of(note)) == ("active", "trashed")


def test_approving_says_beforehand_what_it_would_prune(client, post, admin, agent, scope):
    configure(admin, scope, max_memories=10)
    oldest = add_many(admin, scope, 10)[-1]
    note = notes.remember(agent, scope, content="Noted").memory
    form = client.get(f"{TAB}memories/{note.pk}/approve/").text
    assert f"High: prunes “{oldest.title}”" in form
    assert "Low: would be refused" in form
    assert "none can be pruned" in post(f"{note.pk}/approve/", importance="low").text
    assert oldest.title in post(f"{note.pk}/approve/", importance="high").text
    assert Memory.objects.get(pk=note.pk).source == "manual"


def test_erasing_warns_first(client, post, admin, scope):
    memory = add_memory(admin, scope)
    assert "exports, backups and synced files" in client.get(f"{TAB}memories/{memory.pk}/erase/").text
    assert Memory.objects.exists()
    post(f"{memory.pk}/erase/")
    assert not Memory.objects.exists()


def test_undo_works_without_htmx(client, post, admin, scope):
    batch = editing.create_memory(admin, scope, **FACT).batch
    response = client.post(f"{TAB}undo/{batch}/", follow=True)
    assert response.redirect_chain == [(TAB, 302)]
    assert "Undone." in response.text
    assert client.post(f"{TAB}undo/soup/").status_code == 404


@pytest.mark.parametrize("action", ["edit", "archive", "restore", "delete", "erase", "approve"])
def test_a_bad_id_an_outsider_and_a_missing_right_change_nothing(
    client, post, admin, member, outsider, agent, scope, org_scope, action
):
    shared, note = add_memory(admin, org_scope), notes.remember(agent, scope, content="Noted").memory
    path = f"{(note if action in ('erase', 'approve') else shared).pk}/{action}/"
    events = Event.objects.count()
    assert post(f"soup/{action}/").status_code == 404
    for actor, status in ((member, 403), (outsider, 404)):
        client.force_login(actor.user)
        assert post(path, **FACT, version=1).status_code == status
    assert Event.objects.count() == events


def test_a_teammate_writes_for_the_project_only_and_an_outsider_not_at_all(client, post, member, outsider):
    client.force_login(member.user)
    assert post(**FACT).status_code == 200
    assert client.post("/o/acme/memories/", FACT).status_code == 403
    assert client.post("/o/acme/memories/clear/").status_code == 403
    client.force_login(outsider.user)
    assert {client.get(TAB).status_code, post(**FACT).status_code, post("clear/").status_code} == {404}
    assert Memory.objects.get().status == "active"
