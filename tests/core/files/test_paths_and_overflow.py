import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.common import knowledge_paths
from memory.common.text import byte_size
from memory.core.files import overflow
from memory.core.findings.quotes import QuoteFinder


@given(st.lists(st.text("ab字\n", min_size=1, max_size=30).map(str.strip).filter(bool), max_size=40))
def test_appends_stay_within_the_limit_and_none_is_lost(entries):
    text, starts, archive = "", [], ""
    for entry in entries:
        text, starts, moved = overflow.append(text, starts, entry, 100)
        archive += overflow.GAP + moved
        assert byte_size(text) <= 100
        assert text[starts[-1] :] == entry
    assert all(entry in text or entry in archive for entry in entries)


def test_folding_repeats_can_make_all_the_room():
    assert overflow.append("one\n\ntwo\n\none", [], "two", 15) == ("one\n\ntwo", [0, 5], "")


def test_a_code_block_moves_whole_with_its_heading():
    block = "# Run\n\n```\na\n\nb\n```"
    assert overflow.append(f"{block}\n\nlater", [], "newest", 30).overflow == block


@pytest.mark.parametrize(
    "path", ["notes/../x.md", "notes/.md", "notes/a/b.md", "notes/a\n.md", "x.md", "api.md\n"]
)
def test_no_file_has_such_a_path(path):
    assert knowledge_paths.kind_of(path) is None


@given(st.text())
def test_any_upload_gets_a_document_path(name):
    assert knowledge_paths.kind_of(knowledge_paths.document_path(name)) == knowledge_paths.Kind.DOCUMENT


def test_a_quote_is_found_in_any_case_and_spacing_while_its_text_is_there():
    finder = QuoteFinder()
    assert finder.find("refunds need two approvals") is None
    finder.add("policy", "# Money\n\nRefunds **need**\ntwo approvals.")
    assert finder.find("REFUNDS  need two approvals") == ("policy", 3)
    assert finder.find("Refunds") is None
    finder.remove("policy")
    assert finder.find("refunds need two approvals") is None
