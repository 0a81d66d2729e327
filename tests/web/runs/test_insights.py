"""The Insights page, the lists that its figures open, and finding a run."""

import html
import re
from uuid import uuid4

import pytest

from config import demo
from memory.core.runs.receipts import serve_briefing
from tests.factories import add_memory, fake_token

SHOP, DEMO = "/o/acme/p/shop/", f"/o/acme/p/{demo.SHORT_ID}/"


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


@pytest.mark.parametrize("place", [SHOP, "/o/acme/"])
def test_a_new_project_says_what_will_appear(client, place):
    assert "From the first run on, this page shows" in client.get(f"{place}insights/").text


def test_each_figure_opens_its_list(client):
    demo.add_example_project()
    page = client.get(f"{DEMO}insights/")
    total, opened = page.context["total"], {}
    for link in map(html.unescape, set(re.findall(r'href="(/o/[^"]*\?(?!day)[^"]*)"', page.text))):
        opened[link.removeprefix(DEMO)] = client.get(link).context
    assert opened["briefing/runs/?guard=fired"]["page"].paginator.count == total.guards
    assert opened["briefing/runs/?guard=changed"]["page"].paginator.count == total.commands_changed
    never_sent = {memory.title for memory in page.context["insights"].never_sent}
    assert {row.title for row in opened["?unsent=1&source=manual"]["rows"]} == never_sent != set()
    assert len(opened["activity/?action=remember"]["rows"]) == page.context["insights"].notes_learned
    assert f'href="{DEMO}briefing/runs/">{total.runs}<' in client.get("/o/acme/insights/").text


def test_a_row_and_a_page_say_how_many_runs_got_the_memory(client, admin, agent, scope):
    memory = add_memory(admin, scope)
    for run in "aab":
        serve_briefing(agent, scope, run=run, event="compact")
    assert ">2 runs<" in client.get(SHOP).text
    assert "2 runs in the last 30 days" in client.get(f"{SHOP}memories/{memory.pk.hex}/").text


def test_most_sent_has_bars_only_if_the_counts_differ(client, admin, agent, scope):
    def most_sent():
        return client.get(f"{SHOP}insights/").text.split("Most sent")[1].split("Never sent")[0]

    add_memory(admin, scope, title="Login", content="Login is at /login")
    serve_briefing(agent, scope, run="first")
    assert "Each of these was sent in 1 of 1 run." in most_sent()
    assert "<svg" not in most_sent()
    add_memory(admin, scope, title="Prices", content="Prices are whole cents")
    serve_briefing(agent, scope, run="second")
    assert "Each of these" not in most_sent()
    assert most_sent().count("<svg") == 2


def test_the_filter_finds_what_a_row_shows(client, admin, agent, scope):
    where = {"repository": "store,fork", "branch": "fix/<cart>\0"}
    serve_briefing(agent, scope, run=str(uuid4()), client="claude-code", **where)
    serve_briefing(agent, scope, run="nightly", client="codex", task="Pallet rates", branch=fake_token())

    def names(**query):
        return [each.run.name for each in client.get(f"{SHOP}briefing/runs/", query).context["summaries"]]

    second, first = names()
    assert first == f"{admin.user} · Claude Code · store · fix/<cart>"
    assert fake_token() not in second
    assert names(q=first) == names(q="CLAUDE code") == names(q="cart store") == [first]
    assert names(q=second) == names(q="pallet") == [second]
    assert names(q="codex store") == names(day="2001-01-01") == []
    assert "Enter a valid date" in client.get(f"{SHOP}briefing/runs/?day=soon").text
