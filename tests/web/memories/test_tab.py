"""What the Memory tab shows."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from memory.core.memories import editing, notes
from memory.core.settings import configure
from tests.factories import add_many, add_memory

TAB = "/o/acme/p/shop/"
ORG_TAB = "/o/acme/memory/"
HTMX = {"HX-Request": "true"}


@pytest.fixture(autouse=True)
def logged_in(client, admin, scope):
    client.force_login(admin.user)


def titles(response):
    return [row.title for row in response.context["rows"]]


def actions(response):
    return set(re.findall(r'/memories/[0-9a-f]{32}/(\w+)/"', response.text))


def test_an_empty_tab_says_how_to_start(client):
    for path in (TAB, ORG_TAB):
        text = client.get(path).text
        assert "0 of 100" in text
        assert "No memories here" in text
        assert "Import a file" in text


def test_a_project_shows_its_own_the_inherited_and_the_learned(client, admin, agent, scope, org_scope):
    add_memory(admin, scope, title="Own")
    add_memory(admin, org_scope, title="Shared")
    notes.remember(agent, scope, content="Noted")
    response = client.get(TAB)
    assert titles(response) == ["Noted", "Shared", "Own"]
    assert response.text.count(">org</span>") == response.text.count(">learned</span>") == 1
    assert "1 of 100" in response.text
    assert titles(client.get(ORG_TAB)) == ["Shared"]
    assert titles(client.get(TAB, {"view": "auto"})) == ["Noted"]
    assert titles(client.get(TAB, {"source": "manual"})) == ["Shared", "Own"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "ECOLE"}, ["École"]),
        ({"q": "привет"}, ["Greeting"]),
        ({"q": "%"}, []),
        ({"category": "infra"}, ["École"]),
        ({"importance": "high"}, ["Greeting"]),
        ({"archived": "1"}, ["Old", "Greeting", "École"]),
        ({"view": "trash"}, ["Gone"]),
        ({"view": "trash", "q": "école"}, []),
    ],
)
def test_search_and_filters(client, admin, scope, query, found):
    add_memory(admin, scope, title="École", category="infra")
    add_memory(admin, scope, title="Greeting", content="ПРИВЕТ", importance="high")
    editing.archive(admin, [add_memory(admin, scope, title="Old")])
    editing.delete(admin, [add_memory(admin, scope, title="Gone")])
    assert titles(client.get(TAB, query)) == found


@pytest.mark.parametrize(
    ("path", "query", "cause"),
    [
        (TAB, {"q": "a\x00"}, "NUL"),
        (TAB, {"q": "a" * 4001}, "the limit is 4,000"),
        (TAB, {"category": "soup"}, "Category must be one of"),
        (TAB, {"view": "soup"}, "View must be one of"),
        (ORG_TAB, {"view": "auto"}, "Only a project"),
    ],
)
def test_a_bad_address_names_its_cause(client, path, query, cause):
    response = client.get(path, query)
    assert response.status_code == 400
    assert cause in response.text


def test_htmx_gets_the_list_and_a_tidy_address(client):
    response = client.get(TAB, {"q": "a b", "category": "", "page": "9"}, headers=HTMX)
    assert "<html" not in response.text
    assert "Nothing matches “a b”" in response.text
    assert response["HX-Push-Url"] == f"{TAB}?q=a+b"


def test_a_long_list_pages_with_as_many_queries_as_a_short_one(client, admin, scope):
    def queries():
        client.get(TAB)
        with CaptureQueriesContext(connection) as captured:
            client.get(TAB)
        return len(captured)

    # The project is full both times, because a full one also looks up the next memory to be pruned.
    configure(admin, scope, max_memories=10)
    add_many(admin, scope, 10)
    few = queries()
    configure(admin, scope, max_memories=1000)
    add_many(admin, scope, 990)
    assert queries() == few
    first, last = (client.get(TAB, {"q": "fact", "page": page}) for page in ("x", 20))
    assert len({*titles(first), *titles(last)}) == 100
    assert f'href="{TAB}?q=fact&amp;page=2"' in first.text
    assert "has no room for" not in first.text


@pytest.mark.parametrize(
    ("count", "importance", "said"),
    [(9, "low", "Nearly full"), (10, "medium", "a medium or high one"), (10, "high", "none of those gives")],
)
def test_the_bar_says_what_gives_way(client, admin, scope, count, importance, said):
    configure(admin, scope, max_memories=10)
    oldest = add_many(admin, scope, count, importance)[-1]
    text = client.get(TAB).text
    assert said in text
    assert (f"give way is “{oldest.title}”" in strip_tags(text)) == (importance != "high")


@pytest.mark.parametrize(
    ("role", "on_inherited", "on_note", "in_trash"),
    [
        ("admin", {"edit", "archive", "delete"}, {"approve", "archive", "delete"}, {"restore", "erase"}),
        ("reviewer", {"archive"}, {"approve", "archive", "delete"}, {"restore"}),
        ("member", set(), {"archive", "delete"}, {"restore"}),
    ],
)
def test_only_allowed_actions_are_offered(
    request, client, admin, agent, scope, org_scope, role, on_inherited, on_note, in_trash
):
    add_memory(admin, org_scope)
    notes.remember(agent, scope, content="Noted")
    editing.delete(admin, [add_memory(admin, scope)])
    client.force_login(request.getfixturevalue(role).user)
    assert actions(client.get(TAB, {"source": "manual"})) == on_inherited
    assert actions(client.get(TAB, {"view": "auto"})) == on_note
    assert actions(client.get(TAB, {"view": "trash"})) == in_trash
    organization_page = client.get(ORG_TAB).text
    assert ("Add memory" in organization_page) == ("Clear all" in organization_page) == (role == "admin")


def test_markup_shows_as_text(client, admin, agent, scope):
    markup = '"><script>alert(1)</script>'
    memory = add_memory(admin, scope, title=markup, content=markup)
    note = notes.remember(agent, scope, content=f"{markup}!", run=markup).memory
    replies = [
        client.get(TAB, {"q": markup}),
        client.get(TAB, {"q": f"{markup}?"}),
        client.get(f"{TAB}memories/{memory.pk}/edit/"),
        client.get(f"{TAB}memories/{memory.pk}/erase/"),
        client.get(f"{TAB}memories/{note.pk}/approve/"),
        client.post(f"{TAB}memories/{memory.pk}/delete/", headers=HTMX),
    ]
    for response in replies:
        assert "<script>alert" not in response.text
        assert "&lt;script&gt;alert" in response.text
