"""A memory's page as its home, and finding the way there."""

import re
from datetime import timedelta

import pytest
from django.template import Context, Template
from django.utils import timezone

from memory.core.memories import editing, notes
from memory.core.memories.editing import edit_memory
from memory.core.review.flags import flag_memory
from memory.core.runs.receipts import serve_briefing
from memory.core.search.results import search
from memory.models import LastSent
from tests.factories import add_memory, new_scope

TAB = "/o/acme/p/shop/"


@pytest.fixture(autouse=True)
def logged_in(client, admin, scope):
    client.force_login(admin.user)


def home(memory):
    return f"{TAB}memories/{memory.pk.hex}/"


def titles(client, **query):
    return [row.title for row in client.get(TAB, query).context["rows"]]


def drawn(text):
    return Template("{{ text|formatted }}").render(Context({"text": text}))


def test_the_page_offers_what_the_role_and_the_status_allow(client, admin, member, agent, scope, org_scope):
    def offered(memory):
        return set(re.findall(rf'{memory.pk.hex}/(\w+)/"', client.get(home(memory)).text)) - {"move"}

    own, shared, gone = add_memory(admin, scope), add_memory(admin, org_scope), add_memory(admin, scope)
    note = notes.remember(agent, scope, content="Noted").memory
    editing.delete(admin, [gone])
    assert offered(own) == offered(shared) == {"edit", "archive", "delete", "erase"}
    assert offered(note) == {"approve", "archive", "delete", "erase"}
    assert offered(gone) == {"restore", "erase"}
    assert client.get(client.get(home(shared)).context["erase_url"]).status_code == 200
    client.force_login(member.user)
    assert (offered(own), offered(shared)) == ({"edit", "archive", "delete"}, set())


def test_any_two_versions_are_compared(client, admin, scope):
    memory = add_memory(admin, scope, content="Port one")
    edit_memory(admin, memory, content="Port two", importance="high")
    edit_memory(admin, memory, content="Port three")
    comparison = client.get(home(memory), {"old": 1, "new": 3}).context["comparison"]
    assert [span.text for line in comparison.diff.lines for span in line.spans if span.changed] == [
        "one",
        "three",
    ]
    assert comparison.fields == [("Importance", "medium", "high")]
    for old, cause in [(9, "has no version 9"), (10**30, "has no version"), ("x", "whole number")]:
        assert cause in client.get(home(memory), {"old": old, "new": 3}).text


def test_the_runs_that_got_it_are_listed_even_after_a_move(client, admin, agent, scope, org_scope):
    def got(memory):
        page = client.get(home(memory), follow=True)
        return [(run.label, version) for run, _, version in page.context["sendings"]]

    serve_briefing(agent, scope, run="before")
    own, shared = add_memory(admin, scope), add_memory(admin, org_scope)
    serve_briefing(agent, scope, run="first")
    edit_memory(admin, own, content="Changed")
    serve_briefing(agent, scope, run="second")
    editing.archive(admin, [shared])
    serve_briefing(agent, scope, run="third")
    editing.move(admin, [own], new_scope(admin))
    assert got(shared) == [("second", 1), ("first", 1)]
    assert got(own) == [("third", 2), ("second", 2), ("first", 1)]


def test_mentions_link_to_the_page(client, admin, agent, scope):
    memory = add_memory(admin, scope, content="Deploys run at noon on weekdays")
    receipt = serve_briefing(agent, scope).receipt_id
    flag_memory(agent, scope, memory.short_id, reason="Moved")
    for page in (
        client.get(f"{TAB}briefing/runs/{receipt}/briefing/"),
        client.get(f"{TAB}review/"),
        client.get(f"{TAB}activity/"),
        client.post(f"{TAB}look-alikes/", {"title": memory.title, "content": memory.content}),
    ):
        assert f'href="{home(memory)}"' in page.text.replace(str(memory.pk), memory.pk.hex)


def test_search_lists_the_literal_matches_then_what_an_agent_finds(client, admin, agent, scope):
    literal = add_memory(admin, scope, title="Literal", content="We redeploy stagingly")
    add_memory(admin, scope, title="Both words", content="Staging is deployed nightly")
    add_memory(admin, scope, title="One word", content="Staging has no mail", category="infra")
    add_memory(admin, scope, title="Neither", content="Prices include VAT")
    query = "deploy staging"
    ranked = [hit.entry.title for hit in search(agent, scope, query).hits if hit.entry.title != "Literal"]
    assert titles(client, q=query) == ["Literal", *ranked] == ["Literal", "Both words", "One word"]
    assert "1 match, then 2 related" in client.get(TAB, {"q": query}).text
    assert titles(client, q=query, category="infra") == ["One word"]
    assert titles(client, q=f"[{literal.short_id}]") == ["Literal"]


def test_the_list_sorts_by_last_sent(client, admin, scope):
    for title, days in [("Lately", 1), ("Never", None), ("Long ago", 9)]:
        memory = add_memory(admin, scope, title=title)
        if days:
            LastSent.objects.create(memory=memory, at=timezone.now() - timedelta(days))
    assert titles(client, sort="sent") == ["Lately", "Long ago", "Never"]
    assert titles(client, sort="unsent", q="detail") == ["Never", "Long ago", "Lately"]
    assert "Sort must be one of" in client.get(TAB, {"sort": "soup"}).text


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Run `make <x>`", "<code>make &lt;x&gt;</code>"),
        ("- one\n- two", "<li>two</li>"),
        ("1. one\n5. five", '<li value="5">five</li>'),
        ("`a` 2*3*4 __init__.py C:\\_x &amp;", "2*3*4 __init__.py C:\\_x &amp;amp;"),
        ("- <img src=x> [a](https://example.com)", "&lt;img src=x&gt; [a](https://example.com)"),
        ("```sh <hidden>\nls <b>\n```", "sh &lt;hidden&gt;</small>\n<code>ls &lt;b&gt;</code>"),
        ("- " * 30 + "<deep>", "&lt;deep&gt;"),
        ("<b>plain", "&lt;b&gt;plain"),
    ],
)
def test_code_and_lists_are_drawn_and_no_text_is_lost(text, html):
    assert html in drawn(text)
