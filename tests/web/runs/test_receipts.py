import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape

from memory.core.files.knowledge import write_file
from memory.core.memories import editing, erasing, notes
from memory.core.recall.serving import serve_recall
from memory.core.runs.receipts import serve_briefing
from memory.core.settings import configure
from memory.web.runs import receipts
from tests.factories import ProjectFactory, add_many, add_memory

SHOP = "/o/acme/p/shop/"
RUNS = f"{SHOP}briefing/runs/"


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


@pytest.fixture
def serve(agent, scope):
    return lambda **options: serve_briefing(agent, scope, **options).receipt_id.hex


def labels(reply):
    """The runs' names, after the person's."""
    return re.findall(r'<a class="row-title"[^>]*>[^<]*? · (.*?)</a>', reply.text)


def test_runs_are_listed_paged_and_filtered(client, serve, monkeypatch):
    assert "No runs yet" in client.get(RUNS).text
    for run in ["a&b", "a&b", "a&b", "<c>"]:
        serve(run=run)
    assert labels(client.get(RUNS)) == ["&lt;c&gt;", *["a&amp;b"] * 3]
    monkeypatch.setattr(receipts, "RUNS_A_PAGE", 2)
    assert labels(client.get(RUNS, {"page": "x"})) == ["&lt;c&gt;", "a&amp;b"]
    filtered = client.get(RUNS, {"run": "a&b"}).text
    assert 'name="run" value="a&amp;b"' in filtered
    assert "?run=a%26b&amp;page=2" in filtered
    assert labels(client.get(RUNS, {"run": "a&b", "page": 2})) == ["a&amp;b"]
    assert "No run is labelled “z”" in client.get(RUNS, {"run": "z"}).text
    assert client.get(RUNS, {"run": "\0"}).status_code == 400


def test_a_receipt_shows_the_versions_sent_and_what_happened_since(client, admin, agent, scope):
    write_file(admin, scope, "rules.md", content="Ask first.")
    made = {title: add_memory(admin, scope, title=title) for title in ["<b>", "Old", "Binned", "Kept"]}
    note = notes.remember(agent, scope, content="Noted").memory
    briefing = serve_briefing(agent, scope)
    write_file(admin, scope, "rules.md", content="Ask later.")
    editing.edit_memory(admin, made["<b>"], title="Renamed")
    editing.archive(admin, [made["Old"]])
    editing.delete(admin, [made["Binned"]])
    notes.approve(admin, [note], "high")

    reply = client.get(f"{RUNS}{briefing.receipt_id}/")
    assert f">{escape(briefing.text)}</pre>" in reply.text
    assert "<b>" not in reply.text
    assert {item.subject.title: item.remarks for item in reply.context["sent"]} == {
        "<b>": ["edited since"],
        "Old": ["archived since"],
        "Binned": ["deleted since"],
        "Noted": ["approved since"],
        "Kept": [],
    }
    assert reply.context["sent"][-1].subject.title == "Kept"
    assert {"Renamed", "later"} <= set(re.findall(r"<mark.*?>(.*?)</mark>", reply.text))


def test_erased_text_is_gone_from_a_receipt(client, admin, scope, serve):
    memory = add_memory(admin, scope, title="Private")
    ref = serve()
    editing.delete(admin, [memory])
    erasing.erase(admin, [memory])
    page = client.get(f"{RUNS}{ref}/").text
    assert "Private" not in page
    assert "[no longer stored]" in page


def test_a_receipt_says_what_was_left_out_and_why(client, admin, agent, scope, serve):
    scope = configure(admin, scope, hold_learned=True)
    write_file(admin, scope, "rules.md", content="Ask first. " * 500)
    add_memory(admin, scope, title="Large", content="word " * 700)
    notes.remember(agent, scope, content="Unchecked")
    ref = serve_briefing(agent, scope, budget=400).receipt_id
    left_out = client.get(f"{RUNS}{ref}/").text.split('id="left-out"')[1]
    for words in ["1 learned note was left out", "is cut after", "400 tokens had no room for 1 ", "Large"]:
        assert words in left_out


def test_receipts_are_reached_only_through_their_project(client, organization, outsider, serve):
    ProjectFactory(organization=organization, short_id="blog")
    paths = [f"{serve()}/", f"{serve()}/briefing/"]
    for path in [*paths, "nonsense/"]:
        assert client.get(f"/o/acme/p/blog/briefing/runs/{path}").status_code == 404
    client.force_login(outsider.user)
    assert {client.get(RUNS + path).status_code for path in ["", *paths]} == {404}


def test_a_row_says_when_it_was_last_sent(client, admin, scope, serve):
    add_memory(admin, scope)
    serve()
    add_memory(admin, scope)
    assert client.get(SHOP).text.count("last sent just now") == 1


def test_more_runs_and_memories_take_no_more_queries(client, admin, scope, serve):
    counts = []
    for more in (2, 20):
        added = add_many(admin, scope, more)
        ref = [serve() for _ in range(more)][-1]
        for memory in added:
            editing.edit_memory(admin, memory, importance="high")
        urls = [
            SHOP,
            f"{SHOP}briefing/",
            RUNS,
            f"{RUNS}{ref}/",
        ]
        client.get(SHOP)
        with CaptureQueriesContext(connection) as queries:
            assert {client.get(url).status_code for url in urls} == {200}
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_run_is_one_row_and_a_timeline(client, admin, agent, scope, monkeypatch):
    rule = add_memory(admin, scope, title="<b>Couriers", content="Take the cheapest.", paths=["ship/**"])
    hook = {"run": "s", "client": "claude-code"}
    told = [
        serve_briefing(agent, scope, **hook, event="start", recall=True),
        serve_recall(agent, scope, **hook, event="file", prompt="couriers zebra", paths=["ship/a.py"]),
        serve_briefing(agent, scope, run="s/1", parent="s", event="subagent", recall=True),
    ]
    editing.edit_memory(admin, rule, content="Take the fastest.")
    told.append(serve_recall(agent, scope, **hook, event="prompt"))
    editing.archive(admin, [rule])
    told.append(serve_recall(agent, scope, **hook, event="prompt"))
    told.append(serve_briefing(agent, scope, **hook, event="compact", recall=True))

    assert labels(client.get(RUNS)) == labels(client.get(RUNS, {"run": "s/1"})) == ["Claude Code · s"]
    reply = client.get(f"{RUNS}{told[1].receipt_id}/")
    assert [step["text"] for step in reply.context["steps"]] == [each.text for each in told]
    total = f"{sum(each.tokens for each in told)} tokens in all"
    why = ["<code>ship/**</code>", ">Couriers</mark>", "Edited after", "now archived"]
    for words in [total, "3 recalls", "subagent 1", "after a compaction", *why]:
        assert words in reply.text
    assert "<b>" not in reply.text
    assert "zebra" not in reply.text
    assert "1 with paths was left to recall" in client.get(f"{RUNS}{told[0].receipt_id}/briefing/").text
    monkeypatch.setattr(receipts, "STEPS_A_PAGE", 2)
    assert client.get(f"{RUNS}{told[4].receipt_id}/").context["page"].number == 3


def test_a_memory_that_is_no_longer_stored_is_not_linked(client, admin, scope, serve):
    memory = add_memory(admin, scope, title="Large", content="word " * 700)
    sent, omitted = serve(), serve(budget=600)
    paths = [f"{RUNS}{sent}/", f"{RUNS}{omitted}/"]
    assert [f"memories/{memory.pk}/" in client.get(path).text for path in paths] == [True] * 2
    erasing.erase(admin, [memory])
    assert [f"memories/{memory.pk}/" in client.get(path).text for path in paths] == [False] * 2
