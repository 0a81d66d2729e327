import json

import pytest

from memory.common.limits import CONTENT_CHARS
from tests.formats.helpers import read_file

TWO = [{"id": "1", "memory": "Likes tea"}, {"id": "2", "memory": "Ships on Fridays"}]
NEXT = "https://example.com/memories/?page=2"


def read(*values):
    return read_file("a.json", "\n".join(map(json.dumps, values)).encode())


def contents(reading):
    return [draft.content for draft in reading.drafts]


@pytest.mark.parametrize(
    ("page", "said"),
    [
        ({"count": 250, "next": NEXT, "previous": None}, "only 2 of 250 records"),
        ({"count": 102, "next": None, "previous": NEXT}, "only 2 of 102 records"),
        ({"next": NEXT}, "only one page of a longer list"),
    ],
)
def test_a_page_warns_that_there_is_more(page, said):
    reading = read({**page, "results": TWO})
    assert contents(reading) == ["Likes tea", "Ships on Fridays"]
    assert reading.warnings == [f"a.json has {said}. There are more on other pages: import those too."]


def test_all_pages_in_one_file_need_no_warning():
    pages = [{"count": 2, "next": NEXT, "results": TWO[:1]}, {"count": 2, "next": None, "results": TWO[1:]}]
    assert read(*pages).warnings == []


@pytest.mark.parametrize("other", ["bob", 42])
def test_a_record_names_its_user_and_only_one_users_are_read(other):
    reading = read({"results": [{"memory": "Likes tea", "user_id": user} for user in (other, "alice", None)]})
    assert [(draft.title, draft.content) for draft in reading.drafts] == [
        (f"{other}: Likes tea", f"Likes tea\n\n(User: {other})"),
        ("Likes tea", "Likes tea"),
    ]
    assert reading.users == (str(other), "alice")


def test_a_full_text_has_its_user_in_the_title_alone():
    (draft,) = read({"memory": "a" * CONTENT_CHARS, "user_id": "alice"}).drafts
    assert (draft.title[:8], len(draft.content)) == ("alice: a", CONTENT_CHARS)


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ({"data": TWO}, ["Likes tea", "Ships on Fridays"]),
        ({"command": "list", "scope": {"user_id": "alice"}, "data": TWO[:1]}, ["Likes tea\n\n(User: alice)"]),
        ({"status": "success", "command": "get", "data": TWO[0]}, ["Likes tea"]),
    ],
)
def test_the_output_of_the_command_is_read(output, expected):
    reading = read(output)
    assert (contents(reading), reading.warnings) == (expected, [])


@pytest.mark.parametrize("data", [{"version": 1}, [1]])
def test_data_beside_a_known_shape_is_passed_over(data):
    assert contents(read({"memories": TWO, "data": data})) == ["Likes tea", "Ships on Fridays"]
    graph = {"name": "A", "observations": ["Is old"]}, {"from": "A", "to": "B", "relationType": "calls"}
    assert contents(read(graph[0], {**graph[1], "data": data})) == contents(read(*graph))


@pytest.mark.parametrize(
    "texts", [["Likes tea"], ["Likes tea", "# Steps\n\nBuild\n\n---\n\nShip", "No tabs"]]
)
def test_the_markdown_of_the_plugin_gives_a_memory_each(texts):
    front = (
        "---\nid: 1\ncreated_at: 2030-01-31\ntype: decision\nconfidence:\nfiles: \ncategories: a, b\n---\n"
    )
    reading = read_file("a.md", "".join(f"{front}{text}\n\n" for text in texts).encode())
    assert (contents(reading), reading.warnings) == (texts, [])


def test_another_note_with_an_id_is_read_by_section():
    note = b"---\nid: 1\ncreated_at: 2030-01-31\n---\n# One\na\n# Two\nb\n"
    assert contents(read_file("a.md", note)) == ["a", "b"]
