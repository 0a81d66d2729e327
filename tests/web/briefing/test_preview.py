import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.core.files.knowledge import write_file
from memory.core.memories import editing
from memory.core.memories.notes import remember
from memory.core.review.flags import flag_memory
from memory.core.settings import configure
from tests.factories import add_many, add_memory

URL = "/o/acme/p/shop/briefing/"


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


def why(client, memory, **asked):
    reply = client.post(URL, {"memory": memory.short_id, **asked})
    [(_, is_sent, sentence)] = reply.context["answers"]
    assert is_sent == sentence.startswith("It is sent")
    return sentence


def test_the_page_opens_with_the_briefing_as_text(client, member, scope):
    add_memory(member, scope, title="<script>a</script>")
    page = client.get(URL).text
    assert "&lt;script&gt;a" in page
    assert "<script>a" not in page


def test_an_outsider_finds_nothing(client, outsider):
    client.force_login(outsider.user)
    assert client.get(URL).status_code == 404


def test_more_memories_take_no_more_queries(client, admin, scope):
    configure(admin, scope, max_memories=1_000)
    counts, asked = [], {"prompt": "Detail", "paths": "a.py", "command": "pytest", "memory": "Detail"}
    for more in (10, 990):
        add_many(admin, scope, more, content="Detail " * 20)
        client.post(URL, asked)
        with CaptureQueriesContext(connection) as queries:
            assert client.post(URL, asked).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_preview_writes_nothing_and_never_repeats_the_prompt(client, admin, scope, caplog):
    add_memory(admin, scope, title="Courier rate", content="Take the cheapest.", paths=["ship/**"])
    add_memory(admin, scope, title="Packages", content="Use uv.", commands=["pip install"])
    asked = {"prompt": "courier rate zebra", "paths": "ship/a.py\r\n\r\nb.md", "command": "pip install x"}
    client.get(URL)
    with CaptureQueriesContext(connection) as queries:
        reply = client.post(URL, asked, headers={"HX-Request": "true"})
    assert ("Take the cheapest." in reply.text, "stopped once" in reply.text) == (True, True)
    assert [each for each in queries if each["sql"].split()[0] in ("INSERT", "UPDATE", "DELETE")] == []
    assert "zebra" not in f"{reply.headers}{reply.text}{caplog.text}"
    assert len(client.get(URL, asked).context["run"].steps) == 1


def test_a_memory_that_waits_for_a_file_or_a_command_says_so(client, admin, scope):
    scoped = add_memory(admin, scope, title="Rates", content="Take the cheapest.", paths=["ship/**"])
    guard = add_memory(admin, scope, title="Packages", content="Use uv.", commands=["pip install"])
    assert why(client, scoped, paths="a.py") == "It applies only to ship/**, and this run opens no such file."
    assert why(client, scoped, paths="a.py\nship/a.py") == "It is sent in step 3."
    assert "waits for a command that matches pip install" in why(client, guard, command="ls")
    assert why(client, guard, command="cd api && pip install x") == "It is sent in step 2."
    editing.archive(admin, [scoped])
    assert "archived" in why(client, scoped, paths="ship/a.py")


def test_what_did_not_fit_is_counted_and_explained(client, admin, scope):
    late = add_memory(admin, scope, title="Refunds", content="A refund takes days. " * 20, importance="low")
    add_many(admin, scope, 60, content="Detail " * 40)
    reply = client.get(URL, {"memory": "REFUNDS"})
    plan = reply.context["run"].briefing.plan
    assert f"{61 - len(plan.entries)} did not fit" in reply.text
    assert "It did not fit in the briefing’s 2,400 tokens" in reply.text
    assert "step 2" in why(client, late, prompt="How long does a refund take?")
    assert "55 more match." in client.get(URL, {"memory": "detail"}).text
    assert "has “&lt;zebra&gt;”" in client.get(URL, {"memory": "<zebra>"}).text


def test_a_memorys_page_leads_to_its_answer_and_titles_come_first(client, admin, scope):
    add_many(admin, scope, 6, content="About refunds")
    memory = add_memory(admin, scope, title="Refunds")
    link = f"{URL}?memory={memory.short_id}"
    assert link in client.get(f"/o/acme/p/shop/memories/{memory.pk}/", follow=True).text
    assert client.get(link).context["answers"] == [(memory, True, "It is sent in step 1.")]
    assert client.get(URL, {"memory": "refunds"}).context["answers"][0][0] == memory


def test_cut_instructions_are_named(client, admin, scope):
    write_file(admin, scope, "rules.md", content="每周四发布新版本。" * 800)
    configure(admin, scope, briefing_budget=2_400)
    assert "is cut after" in client.get(URL).text


def test_held_and_flagged_notes_say_why_they_are_out(client, admin, agent, scope):
    wrong, plain = (remember(agent, scope, content=text).memory for text in ("Wrong", "Plain"))
    flag_memory(agent, scope, str(wrong.pk), reason="It is not so")
    assert "Your agents did not write this note" in why(client, plain)
    client.force_login(admin.user)
    assert why(client, plain) == "It is sent in step 1."
    assert "flagged as wrong" in why(client, wrong)
    configure(admin, scope, hold_learned=True)
    assert "holds every agent’s note" in why(client, plain)


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"paths": "../a.py"}, "must be relative"),
        ({"paths": "\n".join("abcdefghijk")}, "up to 10 files"),
        ({"command": "x" * 4001}, "at most 4000"),
        ({"memory": "a\0"}, "Null"),
        ({"repository": "gone"}, "not one of the available"),
    ],
)
def test_bad_input_names_its_cause_and_the_prompt_is_kept(client, asked, cause):
    reply = client.post(URL, {"prompt": "<zebra>", **asked})
    assert reply.status_code == 400
    assert cause in reply.text
    assert "&lt;zebra&gt;</textarea>" in reply.text
