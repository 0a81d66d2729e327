import pytest
from django.contrib.admin.models import LogEntry

from memory.core.memories import editing, notes
from memory.models import Memory
from tests.admin.helpers import LIST, fill, said, stored, url
from tests.factories import add_memory, fake_token

FIELDS = {"title": "Deploys", "content": "Fridays only", "category": "infra", "importance": "medium"}


@pytest.fixture
def add(client, project):
    return lambda **more: client.post(f"{LIST}add/", {"scope": project.pk, **FIELDS, **more}, follow=True)


def test_add_and_repeat(add, organization):
    assert said(add()) == "Added “Deploys”."
    assert "“Deploys” already says this" in said(add(title="DEPLOYS"))
    assert Memory.objects.get().door == "admin"
    add(scope=organization.pk)
    assert Memory.objects.filter(scope__project=None).count() == 1
    assert not LogEntry.objects.exists()


def test_a_full_project_prunes_or_refuses(add, admin, scope):
    oldest = fill(admin, scope, "medium")
    refused = add(importance="low")
    assert (refused.status_code, "All 10 slots" in refused.text) == (409, True)
    assert f"Pruned to make room, and now in the archive: “{oldest.title}”" in said(add())


@pytest.mark.parametrize(
    ("field", "value"), [("title", " "), ("title", "x" * 201), ("title", "a\x00"), ("category", "nope")]
)
def test_bad_input_keeps_what_was_typed(add, field, value):
    response = add(**{field: value})
    assert (response.status_code, list(response.context["form"].errors)) == (400, [field])
    assert "Fridays only" in response.text
    assert not Memory.objects.exists()


def test_a_secret_needs_a_persons_word(client, add):
    assert "This is not a secret" not in client.get(f"{LIST}add/").text
    refused = add(content=fake_token())
    assert (refused.status_code, "This is not a secret" in refused.text) == (400, True)
    assert not Memory.objects.exists()
    assert "Added" in said(add(content=fake_token(), not_secret="on"))


def test_a_stale_edit_shows_both_texts_and_can_then_be_saved(client, admin, scope):
    memory = add_memory(admin, scope)
    editing.edit_memory(admin, memory, content="Saved meanwhile")
    stale = client.post(url(memory), {**FIELDS, "version": 1})
    assert stale.status_code == 409
    assert "Saved meanwhile" in stale.text
    assert "Fridays only" in stale.text
    assert client.post(url(memory), FIELDS).status_code == 400
    client.post(url(memory), {**FIELDS, "version": stale.context["form"]["version"].value()})
    assert (stored(memory).content, stored(memory).version) == ("Fridays only", 3)
    assert [old.version for old in client.get(url(memory, "history")).context["revisions"]] == [2, 1]


def test_a_learned_note_is_read_only(client, agent, scope):
    note = notes.remember(agent, scope, content="A note").memory
    assert "<textarea" not in client.get(url(note)).text
    assert "read-only" in client.post(url(note), {**FIELDS, "version": 1}).text
    assert stored(note).content == "A note"


def test_delete_asks_then_goes_to_the_trash_and_back_to_the_filtered_list(client, admin, scope):
    memory = add_memory(admin, scope)
    address = url(memory, "delete") + "?_changelist_filters=project%3Dshop"
    client.get(address)
    assert stored(memory).status == "active"
    assert client.post(address).url == f"{LIST}?project=shop"
    assert stored(memory).status == "trashed"


def test_markup_shows_as_text(client, add):
    markup = "<script>alert(1)</script>"
    pages = [add(title=markup, content=markup)]
    pages += [client.get(url(Memory.objects.get(), page)) for page in ("change", "history", "delete")]
    for page in pages:
        assert markup not in page.text
        assert "&lt;script&gt;" in page.text
