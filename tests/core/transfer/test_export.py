import csv
import io
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memory.common.refusals import NotFound, Refusal
from memory.core.access import Need
from memory.core.files import code_maps, knowledge
from memory.core.findings import reports
from memory.core.memories import editing, notes
from memory.core.memories.records import writing_memories
from memory.core.review.decisions import confirm, decide
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import review_queue
from memory.core.settings import configure
from memory.core.transfer.importing import imports
from tests.core.transfer.helpers import bring, comparable, exported, sample
from tests.factories import add_many, add_memory, new_scope

ACTS = ["add", "add", "edit", "archive", "delete", "remember", "approve", "flag", "write", "report", "map"]
ACTS += ["remember", "keep", "confirm"]
PATHS = ["rules.md", "business.md", "api.md", "notes/é.md", "imported/a.md"]
PIECES = ["a", " ", "\n", "\r", "\u200b", "\ufeff", "\u2028", "\x1c", "\x85", "\u200b" * 100, "é" * 99]
TEXTS = st.one_of(
    st.sampled_from(["same", "Same", "=1+1"]),
    st.text(min_size=1, max_size=12),
    st.lists(st.sampled_from(PIECES), max_size=4).map(lambda pieces: "".join(pieces) + "z"),
)


def perform(admin, scope, act, text, number):
    rows = list(scope.memories.order_by("created_at"))
    memory = rows[number % len(rows)] if rows else None
    route = {"methods": ["get"], "path": f"/{number}", "auth": "", "file": text, "line": None}
    if act == "add":
        add_memory(admin, scope, title=text, content=text)
    elif act == "remember":
        notes.remember(admin, scope, content=text, run=text * (number % 2))
    elif act == "write":
        knowledge.write_file(admin, scope, PATHS[number % len(PATHS)], content=text, append=number % 2 == 0)
    elif act == "report":
        reports.report_finding(admin, scope, title=text, detail=text, rule=text * (number % 2))
    elif act == "map":
        code_maps.put_map(
            admin, scope, "web", {"routes": [route], "models": [], "components": [], "warnings": []}
        )
    elif act == "keep":
        items = [item for item in review_queue(admin, scope) if Verdict.KEEP in item.verdicts]
        decide(admin, [(scope, item) for item in items[:1]], Verdict.KEEP)
    elif memory:
        {
            "edit": lambda: editing.edit_memory(admin, memory, content=text),
            "archive": lambda: editing.archive(admin, [memory]),
            "delete": lambda: editing.delete(admin, [memory]),
            "approve": lambda: notes.approve(admin, [memory], "high"),
            "confirm": lambda: confirm(admin, [memory]),
            "flag": lambda: flag_memory(admin, scope, str(memory.pk), reason=text),
        }[act]()


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.sampled_from(ACTS), TEXTS, st.integers(0, 9)), min_size=5, max_size=14),
    st.booleans(),
)
def test_export_import_export_is_equal_but_for_ids(admin, steps, hold):
    source, target = new_scope(admin, hold_learned=hold, max_memories=10), new_scope(admin)
    for step in steps:
        with suppress(Refusal):
            perform(admin, source, *step)
    first = exported(admin, source)
    # An export has its project's name, and two projects cannot share one.
    name = source.project.name
    source = configure(admin, source, name=f"Former {name}")
    bring(admin, configure(admin, target, name=name), first)
    assert comparable(exported(admin, target)) == comparable(first)
    assert bring(admin, target, first).batch is None
    assert bring(admin, source, first).batch is None


@pytest.mark.parametrize("start", ["\u200b\n", "\ufeff \u2028\n", "\u200b" * 150, "\u200b" * 99 + " "])
def test_a_notes_title_is_never_blank(agent, scope, start):
    assert notes.remember(agent, scope, content=f"{start}Taxes\nround up").memory.title == "Taxes"


@pytest.mark.parametrize("format", ["json", "csv"])
def test_blank_titles_and_odd_names_that_are_already_stored_import(admin, scope, format):
    memory = add_memory(admin, scope, content="\u200b\nTaxes round up")
    scope.memories.filter(pk=memory.pk).update(title="\u200b", author="\u200b", editor="Ada\nLovelace")
    upload = imports.Upload(f"shop.{format}", exported(admin, scope, format))
    [created] = imports.run_import(admin, new_scope(admin), imports.ImportRequest([upload])).created
    assert created.title == "Taxes round up"


def test_a_key_gets_no_held_or_deleted_text(admin, agent, scope):
    configure(admin, scope, hold_learned=True)
    notes.remember(agent, scope, content="Unreviewed one")
    note = notes.remember(agent, scope, title="Cart", content="Unreviewed two").memory
    with writing_memories(admin, Need.REVIEW, [note]) as (change, [note]):
        notes.promote(change, note, {"content": "Reviewed"})
    editing.delete(admin, [add_memory(admin, scope, content="Deleted memory")])
    for path in ("api.md", "ui.md"):
        knowledge.write_file(admin, scope, path, content="Deleted file")
        knowledge.delete_file(admin, scope, path)
    knowledge.write_file(admin, scope, "api.md", content="Rewritten")
    for format in ("json", "markdown", "csv"):
        text = exported(agent, scope, format).decode()
        assert "Reviewed" in text
        assert "Unreviewed" not in text
        assert "Deleted" not in text
    assert b"Unreviewed two" in exported(admin, scope)
    assert b"Deleted memory" not in exported(admin, scope)


def test_a_flagged_note_is_kept_from_keys(admin, agent, scope):
    note = notes.remember(agent, scope, content="Doubtful").memory
    assert b"Doubtful" in exported(agent, scope)
    flag_memory(admin, scope, str(note.pk), reason="Wrong")
    assert b"Doubtful" not in exported(agent, scope)


def test_each_scope_exports_its_own_to_insiders(admin, outsider, scope, org_scope):
    add_memory(admin, scope, title="Project")
    add_memory(admin, org_scope, title="Organization")
    for place in (scope, org_scope):
        document = json.loads(exported(admin, place))
        assert [memory["title"].lower() for memory in document["memories"]] == [document["scope"]]
        with pytest.raises(NotFound):
            exported(outsider, place)


def test_csv_opens_as_text_and_reads_back(admin, scope):
    texts = ["=1+1", "+a", "-b", "@c", "'d", "''=e", 'é;"x",=y']
    for text in texts:
        add_memory(admin, scope, title=text, content=f"{text}\nmore")
    data = exported(admin, scope, "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    titles = [row["title"] for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))]
    assert titles == [*(f"'{text}" for text in texts[:-1]), texts[-1]]
    result = imports.run_import(
        admin, new_scope(admin), imports.ImportRequest([imports.Upload("a.csv", data)])
    )
    assert [(m.title, m.content) for m in result.created] == [(text, f"{text}\nmore") for text in texts]


def test_markdown_keeps_stored_text_as_text(admin, scope):
    add_memory(admin, scope, title="<b>[a](b)</b>", content="```\n## Forged\n<img src=x>")
    html = MarkdownIt().render(exported(admin, scope, "markdown").decode())
    assert html.count("<h2>") == 1
    assert "<img" not in html
    assert "<h2>&lt;b&gt;[a](b)&lt;/b&gt;</h2>" in html


def test_queries_do_not_grow_with_each_memory(admin, scope, django_assert_max_num_queries):
    bring(admin, scope, sample() | {"files": [], "codeMaps": []})
    add_many(admin, scope, 60)
    with django_assert_max_num_queries(16):
        exported(admin, scope)
