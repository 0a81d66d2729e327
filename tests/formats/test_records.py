import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.common.limits import CONTENT_CHARS
from memory.common.refusals import Invalid, TooLarge
from tests.factories import fake_token
from tests.formats.helpers import read_file

TABLE = "title,content,category,importance,status\nLogin,Use SSO,site_structure,high,archived\n"
LOGIN = ("Login", "Use SSO", "site_structure", "high", "archived")
ENTITIES = [
    {"name": "Shop", "entityType": "service", "observations": ["Sells bikes", "Runs on port 80"]},
    {"name": "Mail", "entityType": "", "observations": []},
]
RELATIONS = [
    {"from": "Shop", "to": "Mail", "relationType": "uses"},
    {"from": "Cron", "to": "Shop", "relationType": "wakes"},
    {"from": "Left", "to": "Right", "relationType": "faces"},
]


def read(name, text):
    drafts = read_file(name, text.encode()).drafts
    return [(d.title, d.content, d.category, d.importance, d.status) for d in drafts]


def lines(*records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize(
    "saved",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        "sep=;\n" + TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", ", "),
        "Our title, and more,,,\n\n" + TABLE.replace("\n", "\n,,,,\n\n"),
        "Status,Title,CONTENT,Category,Importance,Id\nArchived,Login,Use SSO,Site Structure,HIGH,7",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved):
    assert read("a.CSV", saved) == [LOGIN]


@given(st.text("ab ,;\t\n\"'=+-@", max_size=20).filter(str.strip), st.sampled_from(",;\t"))
def test_any_guarded_cell_comes_back(content, separator):
    file = io.StringIO()
    cell = "'" + content if content[0] in "=+-@\t'" else content
    csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(
        [["title", "content"], ["T", cell]]
    )
    assert read("a.csv", file.getvalue())[0][1] == content.strip()


def test_an_apostrophe_that_guards_nothing_stays():
    assert read("a.csv", "title,content\n'90s,'quoted' words")[0][:2] == ("'90s", "'quoted' words")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (
            {"memories": [{"title": "A", "content": "B", "category": "test_insights", "importance": "low"}]},
            ("A", "B", "test_insights", "low", "active"),
        ),
        (
            [{"Kind": "Infra", "Title": "A", "Body": "B", "Status": "archived", "projectId": None}],
            ("A", "B", "infra", None, "archived"),
        ),
        (
            {"results": [{"id": "1", "memory": "Likes tea", "metadata": None}], "relations": None},
            ("Likes tea", "Likes tea", None, None, "active"),
        ),
        ({"type": "build_steps", "content": "B"}, ("Build steps", "B", None, None, "active")),
        ({"type": "feedback", "content": "No tabs"}, ("No tabs", "No tabs", "feedback", None, "active")),
        (
            {"results": [], "relations": [{"source": "a", "relationship": "likes", "target": "b"}]},
            ("a", "Relations:\n- a → likes → b", None, None, "active"),
        ),
    ],
)
def test_other_tools_records_carry_over(value, expected):
    assert read("a.json", json.dumps(value, indent=2)) == [expected]
    assert read("a.jsonl", f"\ufeff\r\n{json.dumps(value)}\r\n\r\n") == [expected]


def test_a_graph_reads_the_same_as_lines_or_as_one_object():
    whole = read("a.json", json.dumps({"entities": ENTITIES, "relations": RELATIONS}))
    assert read("memory.json", lines(*RELATIONS, *ENTITIES)) == whole
    assert [row[:2] for row in whole] == [
        (
            "Shop",
            "Type: service\n- Sells bikes\n- Runs on port 80\n\n"
            "Relations:\n- Shop → uses → Mail\n- Cron → wakes → Shop",
        ),
        ("Mail", "Mail"),
        ("Left", "Relations:\n- Left → faces → Right"),
    ]


@given(st.lists(st.integers(1, 9_000), min_size=1, max_size=5))
def test_a_long_entity_loses_no_text(lengths):
    observations = [letter * length for letter, length in zip("vwxyz", lengths, strict=False)]
    rows = read("a.jsonl", lines({"name": "Big", "observations": observations}))
    assert all(len(row[1]) <= CONTENT_CHARS for row in rows)
    assert len({row[0] for row in rows}) == len(rows)
    assert "".join("".join(row[1] for row in rows).split()) == "-" + "-".join(observations)


@pytest.mark.parametrize("kind", ["type: user", "Metadata:\n  node_type: memory\n  Type: User"])
def test_a_topic_file_is_one_memory(kind):
    text = f'---\nname: Style: tabs\ndescription: "Say \\"no\\"\n  to tabs"\n{kind}\n---\n# A\nB\n# C\nD'
    assert read("style.md", text) == [
        ("Style: tabs", 'Say "no" to tabs\n\n# A\nB\n# C\nD', "user_preferences", None, "active")
    ]


def test_the_index_gives_only_its_own_text():
    index = "# Index\n- [Style](style.md) — tabs\n"
    reading = read_file("MEMORY.md", index.encode())
    assert reading.drafts == []
    assert "links to topic files were skipped" in reading.warnings[0]
    assert [row[:2] for row in read("MEMORY.md", index + "Port 80.")] == [("Index", "Port 80.")]
    assert "style.md" in read("README.md", index)[0][1]


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("a.csv", "title,content\nKey,TOKEN", "a.csv, row 2"),
        ("a.json", '[{"title": "TOKEN", "content": "B"}]', "a.json, record 1"),
        ("a.jsonl", '\n{"name": "A", "observations": ["TOKEN"]}', "a.jsonl, line 2"),
        ("a.md", "---\nname: A\ntype: user\n---\nTOKEN", "a.md, line 5"),
    ],
)
def test_secrets_are_redacted_and_reported(name, text, place):
    token = fake_token()
    reading = read_file(name, text.replace("TOKEN", token).encode())
    assert token not in repr(reading)
    assert reading.warnings == [f"{place}: a secret (GitHub token) was replaced by [redacted]."]


REFUSED = [
    ("a.json", '{"name": "shop"}', "line 1: this is not a shape"),
    ("a.json", '[{"content": "A"}, 7]', "record 2: this is not a shape"),
    ("a.jsonl", '{"content": "A"}\n{"content": "B', "line 2: this is not valid JSON"),
    ("a.json", "[" * 100_000, "nested too deeply"),
    ("a.json", "[" + "[]," * 1_000_000, "too many to read"),
    ("a.json", '{"content": ' + "9" * 5_000 + "}", "content must be text"),
    ("a.json", r'{"content": "\ud800"}', r"U\+D800"),
    ("a.json", '{"name": "A", "observations": "B"}', "must be a list"),
    ("a.csv", "name,text\nA,B", "no header with the columns title and content"),
    ("a.csv", "title,content,Content\nA,B,C", "two content columns"),
    ("a.csv", "title,content\nA,B\nC,", "row 3: content is missing"),
    ("a.csv", "title,content\nA,B, and more", "row 2: there are more cells"),
    ("a.csv", 'title,content\nA,"B\nC,D', "row 2: a double quote is never closed"),
    ("a.csv", "title,content\nA," + "b" * 4_001, "row 2: content has 4,001 characters"),
    ("a.csv", "title,content\nA," + "b" * 200_000, "row 2: a cell is far longer"),
    ("a.csv", "title,content,status\nA,B,draft", "row 2: “draft” is not a known status"),
]


@pytest.mark.parametrize(("name", "text", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_bad_input_is_refused_with_its_place_and_cause(name, text, message):
    with pytest.raises((Invalid, TooLarge), match=message):
        read(name, text)


@pytest.mark.parametrize(
    ("name", "text"), [("a.json", ""), ("a.json", '{"memories": []}'), ("a.csv", "title,content\n")]
)
def test_a_file_without_records_says_so(name, text):
    assert "nothing to import" in read_file(name, text.encode()).warnings[0]
