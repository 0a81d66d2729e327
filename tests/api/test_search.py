from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.api.client import ok, refused

SHOP = "/projects/shop"


def search(api, **query):
    return api.get(f"{SHOP}/search?{urlencode(query)}")


def test_each_kind_of_result_says_where_it_is_from(api):
    memory = api.add("/organization", title="Signing in", content="Staging signs in with a magic link.")
    note = ok(api.post(f"{SHOP}/learned", {"content": "Staging is slow at night."}), 201)["memory"]
    ok(api.put(f"{SHOP}/files/ui.md", {"content": "# Cart\nGreen.\n\n# Banner\nStaging has a red one."}))

    reply = ok(search(api, q="how do I sign in on staging?"))
    best, *rest = reply["results"]
    assert reply["count"] == 3
    assert best.items() >= {"id": memory["id"], "scope": "organization", "unreviewed": False}.items()
    file, learned = sorted(rest, key=lambda result: result["type"])
    assert learned.items() >= {"id": note["id"], "source": "learned", "unreviewed": True}.items()
    assert file.items() >= {"path": "ui.md", "line": 4, "title": "Banner", "unreviewed": False}.items()
    assert file["text"] == "# Banner\nStaging has a red one."

    assert ok(search(api, q="how do I sign in on staging?", limit=1, offset=1))["results"] == rest[:1]
    assert [result["type"] for result in ok(search(api, q="staging", type="file"))["results"]] == ["file"]


def test_held_notes_are_not_found(api):
    ok(api.post(f"{SHOP}/learned", {"content": "Staging is slow at night."}), 201)
    ok(api.patch(SHOP, {"holdLearned": True}))
    assert ok(search(api, q="staging")) == {
        "results": [],
        "count": 0,
        "semantic": False,
        "pending": 0,
        "spellings": {},
    }
    assert ok(search(api, q="stagign"))["spellings"] == {}


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({}, "q is required"),
        ({"q": "x" * 4001}, "4,000"),
        ({"q": "x", "limit": 101}, "100"),
        ({"q": "x", "type": "note"}, "memory, file"),
    ],
)
def test_refusals(api, query, cause):
    assert cause in refused(search(api, **query), 400, "invalid")


def test_any_string_is_a_query(api):
    api.add()

    @given(st.binary(max_size=30) | st.text(max_size=30))
    def check(q):
        ok(search(api, q=q))

    check()
