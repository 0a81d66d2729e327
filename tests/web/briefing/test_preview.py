import re
import shlex
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape

from memory.core.briefing.composing import compose
from memory.core.files.knowledge import write_file
from memory.core.memories.notes import remember
from memory.core.review.flags import flag_memory
from memory.core.settings import configure
from memory.models import Receipt
from tests.factories import add_many, add_memory, make_token

URL = "/o/acme/p/shop/briefing/"


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


def test_the_page_holds_the_exact_text_and_a_command(client, member, scope, settings):
    settings.PUBLIC_URL = "https://memory.example.com"
    add_memory(member, scope, title="<script>a</script>")
    page = client.get(URL).text
    assert f">{escape(compose(member, scope).text)}</pre>" in page
    assert "<script>a" not in page
    assert "https://memory.example.com/api/v1/projects/shop/briefing?format=markdown" in page


def test_a_small_budget_lists_what_is_cut_and_left_out(client, member, scope):
    write_file(member, scope, "rules.md", content="Ask first. " * 500)
    add_memory(member, scope, title="Long <b>one", content="word " * 700)
    page = client.get(URL, {"budget": 400}).text
    assert "is cut after" in page
    assert "1 memory or note does not fit" in page
    assert ">Long &lt;b&gt;one</a>" in page
    assert "Did not fit in the budget" in page
    assert "&amp;budget=400" in page


@pytest.mark.parametrize(
    ("budget", "cause"), [("199", "from 200"), ("9" * 30, "from 200"), ("x", "whole number")]
)
def test_a_bad_budget_names_its_cause(client, budget, cause):
    reply = client.get(URL, {"budget": budget})
    assert reply.status_code == 400
    assert cause in reply.text


def test_an_outsider_finds_nothing(client, outsider):
    client.force_login(outsider.user)
    assert client.get(URL).status_code == 404


def test_more_memories_take_no_more_queries(client, admin, scope):
    configure(admin, scope, max_memories=1_000)
    counts = []
    for more in (10, 990):
        add_many(admin, scope, more, content="Detail " * 20)
        client.get(URL)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(URL).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def shown(reply, element):
    return unescape(re.search(f'<pre id="{element}"[^>]*>(.*?)</pre>', reply.text, re.DOTALL)[1])


def rows(reply):
    return [(entry.title, verdict) for entry, verdict, *_ in reply.context["rows"]]


@pytest.mark.parametrize("task", ["", ' refund\'s "€" & $(date) #1\r\n<b>+100% '])
@pytest.mark.parametrize("budget", ["", 300])
def test_the_preview_is_what_its_command_gets_and_leaves_no_receipt(client, admin, scope, task, budget):
    add_memory(admin, scope, title="Refunds", content="A refund takes 5 days & <costs> 2 €", importance="low")
    add_many(admin, scope, 20)
    reply = client.get(URL, {"task": task, "budget": budget})
    assert not Receipt.objects.exists()
    address = shlex.split(shown(reply, "briefing-command"))[-1]
    sent = client.get(address, headers={"Authorization": f"Bearer {make_token(admin)}"})
    assert shown(reply, "briefing-text").encode() == sent.content
    assert ("A refund takes" in sent.text) == bool(task or not budget)
    said_in = [entry.id[:8] for entry, verdict, *_ in reply.context["rows"] if verdict == "sent"]
    assert said_in == re.findall(r"^- \[(\w{8}) ", sent.text, re.MULTILINE)


def test_held_and_flagged_notes_say_why_they_are_out(client, admin, agent, scope):
    notes = [remember(agent, scope, content=text).memory for text in ("Wrong", "Plain")]
    flag_memory(agent, scope, str(notes[0].pk), reason="It is not so")
    reply = client.get(URL)
    assert rows(reply) == [("Plain", "other_author"), ("Wrong", "flagged")]
    assert "Your agents did not write this note" in reply.text
    client.force_login(admin.user)
    reply = client.get(URL)
    assert rows(reply) == [("Plain", "sent"), ("Wrong", "flagged")]
    assert "Flagged as wrong" in reply.text
    configure(admin, scope, hold_learned=True)
    reply = client.get(URL)
    assert rows(reply) == [("Plain", "held"), ("Wrong", "flagged")]
    assert "Held for" in reply.text


def test_filters_and_pages_keep_the_order(client, admin, scope, org_scope):
    memory = add_memory(admin, org_scope, title="École", importance="low")
    add_many(admin, scope, 30)
    for query in ("ECOLE", str(memory.pk)[:8].upper()):
        assert rows(client.get(URL, {"query": query})) == [("École", "sent")]
    assert rows(client.get(URL, {"page": 2}))[5:] == [("École", "sent")]
    assert {outcome for *_, outcome in rows(client.get(URL, {"budget": 300, "only": "out"}))} == {"no_room"}
    assert "matches “&lt;zebra&gt;”" in client.get(URL, {"query": "<zebra>", "page": "x"}).text
    assert client.get(f"/o/acme/p/shop/memories/{memory.pk}/", follow=True).status_code == 200


@pytest.mark.parametrize("field", ["task", "query"])
@pytest.mark.parametrize(
    ("text", "cause"), [("x" * 4001, "the limit is"), ("a\0", "Null")], ids=["long", "nul"]
)
def test_bad_text_names_its_cause_and_is_kept(client, field, text, cause):
    reply = client.get(URL, {field: text})
    assert reply.status_code == 400
    assert cause in reply.text
    assert text in reply.text


def test_a_hooks_preview_leaves_scoped_memories_to_recall(client, admin, scope):
    add_memory(admin, scope, title="Scoped", paths=["*.vue"])
    add_memory(admin, scope, title="General", importance="low")
    reply = client.get(URL)
    assert rows(reply) == [("General", "sent"), ("Scoped", "sent")]
    reply = client.get(URL, {"recall": "on"})
    assert rows(reply) == [("General", "sent"), ("Scoped", "recall")]
    address = shlex.split(shown(reply, "briefing-command"))[-1]
    sent = client.get(address, headers={"Authorization": f"Bearer {make_token(admin)}"})
    assert shown(reply, "briefing-text") == sent.text


def test_recall_is_previewed_by_post_and_leaves_no_trace(client, admin, scope, caplog):
    add_memory(admin, scope, title="Courier rate", content="Take the cheapest.", paths=["ship/**"])
    add_memory(admin, scope, title="Courier rate cards", content="Each courier has a rate card.")
    asked = {"prompt": "courier rate zebra", "paths": "ship/a.py\r\n\r\nREADME.md"}
    reply = client.post(f"{URL}recall/", asked, headers={"HX-Request": "true"})
    assert "Take the cheapest." in shown(reply, "recall-text")
    assert "<code>ship/**</code>" in reply.text
    assert "Courier rate cards" in reply.text.split("so not sent again")[1]
    assert "zebra" not in f"{reply.headers}{reply.text}{caplog.text}"
    assert not Receipt.objects.exists()
    assert "recall" not in client.get(f"{URL}recall/", asked).context
    assert "would send nothing" in client.post(f"{URL}recall/", {"prompt": "go on"}).text


def test_a_bad_path_names_its_cause_and_the_prompt_is_kept(client):
    reply = client.post(f"{URL}recall/", {"prompt": "<zebra>", "paths": "../a.py"})
    assert reply.status_code == 400
    assert "must be relative" in reply.text
    assert "&lt;zebra&gt;</textarea>" in reply.text
