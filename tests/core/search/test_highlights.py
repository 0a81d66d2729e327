import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.core.search.words.excerpts import highlights
from memory.core.search.words.terms import parse


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("how do I sign in?", "Signing in is by design", ["Signing"]),
        ("cafe", "CAFÉ or cafe\u0301", ["CAFÉ", "cafe\u0301"]),
        ("txn_id 100%", "TXN_ID is 100%, not 2100%", ["TXN_ID", "100%"]),
        ("courier rates", "pickCourierRate, HTTPRate", ["CourierRate", "Rate"]),
        ("reserveInventory", "reserveInventoryHold", ["reserveInventory"]),
        ("退款", "申请退款后退出", ["退款"]),
    ],
)
def test_what_matched_is_marked(query, text, marked):
    assert [piece for piece, found in highlights(text, parse(query)) if found] == marked


@given(st.text(), st.text())
def test_the_pieces_make_up_the_text(text, query):
    assert "".join(piece for piece, _ in highlights(text + query, parse(query))) == text + query
