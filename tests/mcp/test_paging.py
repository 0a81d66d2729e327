import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.mcp.paging import RESULT_BYTES, as_text, list_page, text_page
from memory.wire.http import encode
from tests.factories import add_memory
from tests.long_texts import fill_files

# One, three and four bytes, and those that JSON escapes.
texts = st.builds(str.__mul__, st.text('a数🙂"\\\n\x01', max_size=4), st.integers(0, 1000))


@pytest.mark.parametrize(
    "phrase", ["The checkout page needs a coupon. ", "结账页面需要先输入优惠码。"], ids=["en", "zh"]
)
def test_a_full_project_fits_every_result_and_paging_reaches_all(writer, admin, scope, phrase):
    contents = [f"{number}{phrase * 400}"[:3999] + "." for number in range(100)]
    for content in contents:
        add_memory(admin, scope, content=content)

    assert "Left out" in writer.text("get_briefing")
    later = writer.send_without_handshake("tools/call", name="list_project_memories")
    assert contents[-1] in later.text
    assert len(later.content) <= RESULT_BYTES
    newest_first = [m["content"] for page in writer.pages("list_project_memories") for m in page["memories"]]
    assert newest_first == contents[::-1]
    assert [m["body"] for page in writer.pages("list_agent_memories") for m in page["memories"]] == contents


@pytest.mark.parametrize("phrase", ['{"a":"C:\\b"}\n', "\x01"], ids=["quotes", "controls"])
def test_a_briefing_that_escapes_badly_fits_and_leaves_one_receipt(writer, admin, scope, phrase):
    for number in range(40):
        add_memory(admin, scope, content=f"{number}{phrase * 999}"[:999] + ".")
    reply = writer.send_without_handshake("tools/call", name="get_briefing")
    assert RESULT_BYTES * 0.7 < len(reply.content) <= RESULT_BYTES
    assert "Left out" in reply.text
    assert scope.receipts.count() == 1


def test_a_briefing_whose_files_outgrow_one_result_comes_in_parts(writer, admin, scope, org_scope):
    files = fill_files(admin, scope, org_scope, "規")
    parts = [writer.text("get_briefing", part=number) for number in (1, 2, 3)]
    assert all(file in part for file, part in zip(files, parts, strict=True))
    assert ["part=2" in parts[0], "part=3" in parts[1], "part=" in parts[2]] == [True, True, False]
    assert scope.receipts.count() == 1
    assert "from 1 to 3" in writer.refusal("get_briefing", part=4)


def test_a_context_that_escapes_badly_comes_in_pages(writer):
    context = "\x01" * 8000
    assert writer.json("set_project_context", context=context)["nextOffset"]
    assert "".join(page["projectContext"] for page in writer.pages("get_project_context")) == context


def walk(page_at):
    offset = 0
    while offset is not None:
        page = page_at(offset)
        assert len(encode(as_text(page))) < RESULT_BYTES
        yield page
        offset = page["nextOffset"]


@given(st.lists(texts, max_size=30), st.integers(1, 200))
def test_pages_of_a_list_add_up_to_it(rows, limit):
    pages = list(walk(lambda offset: list_page("rows", rows, str, offset=offset, limit=limit)))
    assert [row for page in pages for row in page["rows"]] == rows
    assert all(len(page["rows"]) <= limit for page in pages)


@given(st.lists(texts, max_size=30).map("".join))
def test_pages_of_a_text_add_up_to_it(text):
    pages = walk(lambda offset: text_page(text, lambda piece: {"text": piece}, offset=offset))
    assert "".join(page["text"] for page in pages) == text


def test_an_offset_past_the_end_is_an_empty_last_page():
    assert list_page("rows", ["a"], str, offset=5) == {"rows": [], "nextOffset": None}
    assert text_page("a", lambda piece: {"text": piece}, offset=5) == {"text": "", "nextOffset": None}
