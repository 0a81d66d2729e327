import pytest

from accounts.models import Project
from memory.core.access import organization_scope, project_scope
from tests.factories import fake_token

NEW, SETTINGS, SLOTS = "/o/acme/projects/new/", "/o/acme/p/shop/settings/", "/o/acme/settings/memory/"
VALUES = {"name": "<script>a", "max_memories": 50, "briefing_budget": 900, "review_after_days": 7}


@pytest.fixture
def client(client, admin, scope):
    client.force_login(admin.user)
    return client


def test_a_new_project_opens_on_its_memory(client):
    assert client.post(NEW, {"name": "Blog"}).url == "/o/acme/p/blog/"
    reply = client.post(NEW, {"name": "Kept", "url": "nowhere"})
    assert reply.status_code == 400
    assert 'value="Kept"' in reply.text
    assert Project.objects.count() == 2


def test_settings_are_saved_and_markup_stays_text(client, admin):
    page = client.post(SETTINGS, {**VALUES, "hold_learned": "on"}, follow=True).text
    scope = project_scope(admin, "shop")
    assert (scope.max_memories, scope.briefing_budget, scope.review_after_days) == (50, 900, 7)
    assert scope.hold_learned
    assert "&lt;script&gt;a" in page
    assert "<script>a" not in page


def test_the_language_is_saved_and_a_post_without_it_keeps_it(client, admin):
    for sent in ({"language": "russian"}, {}):
        page = client.post(SETTINGS, VALUES | sent, follow=True).text
        assert '<option value="russian" selected>Russian</option>' in page
        assert project_scope(admin, "shop").language == "russian"


def test_activity_words_every_setting(client):
    client.post(SETTINGS, VALUES | {"language": "german", "hold_learned": "on"})
    for place in ("/o/acme/p/shop/", "/o/acme/"):
        page = client.get(f"{place}activity/").text
        for words in ("language from English to German", "from off to on", "budget from 16,000 to 900"):
            assert words in page


@pytest.mark.parametrize(
    "bad",
    [
        {"max_memories": 9},
        {"briefing_budget": "x"},
        {"name": " "},
        {"url": "x"},
        {"language": "klingon"},
        {"description": fake_token()},
    ],
    ids=lambda bad: next(iter(bad)),
)
def test_a_bad_value_is_marked_and_nothing_changes(client, admin, bad):
    reply = client.post(SETTINGS, VALUES | bad)
    assert reply.status_code == 400
    assert list(reply.context["form"].errors) == list(bad)
    scope = project_scope(admin, "shop")
    assert (str(scope), scope.max_memories) == ("Shop", 100)


def test_the_organization_has_its_own_slot_limit(client, admin):
    assert SLOTS in client.get("/o/acme/settings/").text
    client.post(SLOTS, {"max_memories": 25})
    assert organization_scope(admin).max_memories == 25


def test_a_member_only_looks_and_an_outsider_finds_nothing(client, member, outsider):
    client.force_login(member.user)
    assert "Only an admin" in client.get(SETTINGS).text
    assert client.get(NEW).status_code == 403
    for actor, status in ((member, 403), (outsider, 404)):
        client.force_login(actor.user)
        assert {client.post(url, VALUES).status_code for url in (NEW, SETTINGS, SLOTS)} == {status}
