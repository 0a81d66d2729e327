"""A briefing that is longer than one hook's output may be."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from memory.models import Receipt
from tests.factories import add_memory
from tests.long_texts import fill_files, full_texts

LONG = "# Briefing: Shop\n" + "".join(f"\n## Agent instructions\n\n{text}\n" for text in full_texts("a"))


def all_hooks(session, event="SessionStart", **fields):
    """Runs the eight hooks at once, as Claude Code does, with the first one last to start."""
    with ThreadPoolExecutor(8) as pool:
        return "\n".join(pool.map(lambda part: session.send(event, part, **fields), range(8, 0, -1)))


def counts(told, texts):
    return [told.count(text) for text in texts]


@pytest.mark.parametrize("letter", "a規")
def test_each_start_brings_the_files_whole_and_once(session, admin, scope, org_scope, letter):
    texts = fill_files(admin, scope, org_scope, letter)
    assert counts(all_hooks(session, source="startup"), texts) == [1, 1, 1]
    assert session.prompt("Hello") + all_hooks(session, source="resume").strip() == ""
    assert counts(all_hooks(session, source="compact"), texts) == [1, 1, 1]
    assert counts(all_hooks(session, "SubagentStart", agent_id="a"), texts) == [1, 1, 1]
    assert Receipt.objects.count() == 3


def test_a_file_that_fits_no_single_hook_loses_no_line(session, admin, scope, org_scope):
    lines = "\n".join(fill_files(admin, scope, org_scope, "🙂")).splitlines()
    assert set(counts(all_hooks(session, source="startup"), lines)) == {1}


def test_with_one_start_hook_the_rest_comes_at_the_next_events(session, admin, scope, org_scope):
    texts = fill_files(admin, scope, org_scope, "a")
    add_memory(admin, scope, title="Templates", content="Indent by three.", paths=["*.vue"])
    told = [session.start(), session.prompt("Hello"), session.open("a.vue")]
    assert [counts(each, texts) for each in told] == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    assert "Indent by three." in told[2]
    assert session.open("a.vue") == ""


def test_a_file_whose_recall_had_no_room_is_asked_about_at_the_next(stubbed, stub):
    stub.answer = (200, json.dumps({"text": "x" * 20_000}))
    stubbed.start()
    stub.answer = (200, json.dumps({"text": ""}))
    stubbed.open("a.py")
    stubbed.open("b.py")
    assert [body["paths"] for body in stub.posted[1:]] == [["a.py"], ["b.py"]]


def test_in_an_outage_the_saved_copy_is_whole_and_a_cause_is_said_once(stubbed, stub):
    stub.answer = (503, "")
    assert all_hooks(stubbed, source="startup").count("sent no briefing") == 1
    stub.answer = (200, json.dumps({"text": LONG}))
    all_hooks(stubbed, source="startup")
    stub.answer = (503, "")
    assert counts(all_hooks(stubbed, source="startup"), [*full_texts("a"), "saved copy"]) == [1] * 4
    told = stubbed.start() + stubbed.prompt("Hello") + stubbed.open("a.py")
    assert counts(told, full_texts("a")) == [1] * 3


def test_it_is_whole_without_a_cache_folder(stubbed, stub, home):
    (home / "XDG_CACHE_HOME").write_text("not a folder")
    stub.answer = (200, json.dumps({"text": LONG}))
    assert counts(all_hooks(stubbed, source="startup"), full_texts("a")) == [1] * 3
