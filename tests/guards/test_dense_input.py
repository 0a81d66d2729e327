"""Input made of very many small things is refused before the work that each of them would cost."""

import json
import sys
import tracemalloc
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import RequestFactory
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from config.wsgi import Utf8Request
from memory.api.briefings import RecallBody
from memory.api.code_maps import GivenMap
from memory.common import limits
from memory.common.nesting import has_more_values
from memory.common.refusals import Invalid, TooLarge
from memory.formats.documents import html
from memory.formats.export.parsing import parse_export
from memory.formats.export.shape import Export, MapRecord
from memory.formats.imports import sources
from memory.formats.imports.drafts import Split
from memory.formats.imports.reading import least_drafts
from memory.wire import values
from tests.api.client import Api, refused
from tests.factories import make_token
from tests.formats.helpers import read_file
from tests.mcp.client import Agent

EXPORT = '{"format":"carryover","version":1,"memories":[%s0]}'
LINES = [
    *("# a", "## b", "### c", "#", "text", "Intro:", "- one", "  - two", "1. three", "", " ", "---", "___"),
    *("```", "~~~", "- ```", "`a`", "`<!--`", "<!--", "-->", "<!-- a --># b", "@a.md", "- @a.md", "a: b"),
    *("<!-- carryover:begin -->", "<!-- carryover:end -->", "name: a", "type: user"),
]


def test_a_body_of_many_values_is_refused_unparsed(admin, project):
    token = make_token(admin)
    body = b'{"content":[' + b"[]," * (limits.FILE_BODY_BYTES // 3 - 10) + b"0]}"
    tracemalloc.start()
    try:
        reply = Api(token).put("/projects/shop/files/a.md", body)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "500,000 values" in refused(reply, 413, "too_large")
    assert peak < 6 * len(body)
    body = b'{"a":[' + b"0," * limits.BODY_VALUES + b"0]}"
    assert "500,000 values" in Agent(token).post(body).json()["error"]["message"]


@given(st.lists(st.text(',[{"\\a'), min_size=1), st.integers(0, 20))
def test_values_are_counted_outside_strings(texts, most):
    assert has_more_values(json.dumps(texts), most) == (len(texts) > most)


@pytest.mark.parametrize(
    ("shape", "sent"),
    [
        (RecallBody, {"run": "a", "seen": [0, 0]}),
        (RecallBody, {"run": "a", "paths": [0, 0]}),
        (GivenMap, {"routes": [{"path": "/", "methods": [0, 0]}] * 2}),
        (values.Paths, [0, 0]),
        (MapRecord, {"data": {"routes": [{"methods": [0, 0]}] * 2, "warnings": [0, 0]}}),
    ],
)
def test_a_list_is_checked_only_to_its_first_mistake(shape, sent):
    with pytest.raises(ValidationError) as failure:
        TypeAdapter(shape).validate_python(sent)
    assert {step for error in failure.value.errors() for step in error["loc"] if isinstance(step, int)} == {0}


@pytest.mark.parametrize(
    ("piece", "count", "cause"),
    [
        ("<b>", 5_000, "deep"),
        ("<li>a", limits.DOCUMENT_BYTES // 4 + 1, "more text"),
        ("<p>" + "é" * 100, limits.DOCUMENT_BYTES // 100, "more text"),
        ("<br><script>a</script>", 100, "blank"),
    ],
    ids=["deep", "items", "text", "blank"],
)
def test_html_that_must_fail_is_never_converted(monkeypatch, piece, count, cause):
    monkeypatch.delattr(html, "from_markup")
    data = (piece * count).encode()
    if cause == "blank":
        assert html.convert("a.html", data).markdown == ""
    else:
        with pytest.raises(RecursionError if cause == "deep" else TooLarge):
            html.convert("a.html", data)


@pytest.mark.parametrize(
    ("piece", "count", "files", "split", "cause"),
    [
        ("# a\n\n`b` c\n", limits.MOST_SLOTS + 1, 1, "section", "10,000 memories"),
        ("# a\nb\n", limits.MOST_SLOTS // 2, 3, "section", "10,000 memories"),
        ("- a\n", limits.MOST_SLOTS + 1, 1, "bullet", "10,000 memories"),
        *(
            (mark, limits.IMPORT_MARKS + 1, 1, "section", "1,000,000")
            for mark in ("---\n", "`a` ", "<!---->")
        ),
    ],
)
def test_markdown_that_must_fail_is_never_read(
    admin, project, monkeypatch, piece, count, files, split, cause
):
    monkeypatch.delattr(sources, "read_drafts")
    sent = [SimpleUploadedFile(f"{n}.md", (piece * count).encode()) for n in range(files)]
    reply = Api(make_token(admin)).client.post("/api/v1/projects/shop/import", {"file": sent, "split": split})
    assert (reply.status_code, cause in reply.json()["message"]) == (413, True)


@given(st.lists(st.sampled_from(LINES), max_size=30), st.sampled_from(Split))
def test_the_quick_count_never_passes_the_real_one(lines, split):
    text = "\n".join(lines)
    assert least_drafts("a.md", text, split) <= len(read_file("a.md", text.encode(), split=split).drafts)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "title,content\n%s"), ("a.json", "[%s0]"), ("export", EXPORT)],
    ids=["table", "JSON", "export"],
)
def test_records_of_many_values_are_refused_by_their_count(name, text):
    read = parse_export if name == "export" else read_file
    with pytest.raises(TooLarge, match=r",000,000 (values|lines and separators)"):
        read(name, (text % ("0," * limits.IMPORT_VALUES)).encode())


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ('{"a":0},' * 10_000, "Field required"),
        ("{" + ",".join(f'"{n}":0' for n in range(10_000)) + "},", "10,000 fields"),
        ("0," * 10_000 + "]", "Invalid JSON"),
        ("[" * 20_000, "nested too deeply"),
    ],
    ids=["rows", "fields", "broken", "deep"],
)
def test_a_large_export_of_the_wrong_shape_never_reaches_the_costly_reader(monkeypatch, rows, cause):
    monkeypatch.setattr(Export, "model_validate_json", None)
    with pytest.raises(Invalid, match=cause):
        parse_export("a.json", (EXPORT % rows).encode())


def test_a_closed_request_lets_go_of_its_body():
    environ = RequestFactory().put("/", b"a" * limits.MIB).environ
    request = Utf8Request(environ)
    body = request.body
    held = sys.getrefcount(body)
    request.close()
    assert sys.getrefcount(body) < held


def test_an_export_whose_texts_are_full_of_brackets_opens():
    [path, *_] = sorted((Path(__file__).parents[1] / "upgrades").glob("**/*-1.json"))
    export = json.loads(path.read_bytes())
    export["memories"][0]["content"] = content = '"[{' * limits.IMPORT_BRACKETS
    assert parse_export("export.json", json.dumps(export).encode()).memories[0].content == content
