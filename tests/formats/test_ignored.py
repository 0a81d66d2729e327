import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.helpers import read_file


def read(text):
    return read_file("CLAUDE.md", text.encode())


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("# Claude\n\n@AGENTS.md\n", "@AGENTS.md"),
        ("<!-- One source -->\n@AGENTS.md", "@AGENTS.md"),
        ("<!-- One source --> @AGENTS.md", "@AGENTS.md"),
        ("<!-- One source --> @docs/house rules.md <!-- why -->", "@docs/house rules.md"),
        ("@docs/house rules.md", "@docs/house rules.md"),
        ("@house\\ rules.md", "@house rules.md"),
        ("AGENTS.md", "AGENTS.md"),
        ("../team docs/AGENTS.md", "../team docs/AGENTS.md"),
    ],
)
def test_a_pointer_stores_nothing_and_says_so(text, target):
    reading = read(text)
    assert reading.drafts == []
    assert reading.warnings == [f"CLAUDE.md only points to {target}, so nothing of it is stored."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# A\na\n<!--\n## Old\nb\n-->\n# C\nc", [("A", "a", 1), ("C", "c", 7)]),
        ("# A\na\n\n---\n\nb\n\n* * *\n# C\nc <!-- why -->d", [("A", "a\n\nb", 1), ("C", "c d", 9)]),
        ("## Shipping\n@docs/ship.md\n\n## Tests\nRun.", [("Tests", "Run.", 4)]),
        ("# Shop\n<!-- x -->\n## Tests\nRun.", [("Shop › Tests", "Run.", 1)]),
        ("---\nglobs:\nalwaysApply: false\n---\n---\nglobs: *.ts\n---\n# A\na", [("A", "a", 8)]),
    ],
)
def test_asides_become_no_memory(text, expected):
    assert [(d.title, d.content, int(d.place.split()[-1])) for d in read(text).drafts] == expected


@pytest.mark.parametrize(
    "text",
    [
        "```html\n<!-- kept -->\n---\n@a.md\n```",
        "Write `<!-- x -->` above it.",
        "Title\n---\nText",
        "@ann looks after README.md",
        "Read CONTRIBUTING.md",
        "Always read docs/style.md",
        "<!-- never closed\nText",
    ],
)
def test_what_only_looks_like_an_aside_stays(text):
    assert [draft.content for draft in read(text).drafts] == [text]


def test_a_part_is_not_named_for_a_subheading_that_little_of_it_is_under():
    text = f"## API\n{'word ' * 799}\n### Tiny\nOne line.\n### Large\n{'text ' * 500}"
    assert [draft.title for draft in read(text).drafts] == ["API", "API (part 2)"]


@given(
    st.lists(st.sampled_from(["", "# A", "## B", "---", "***", "<!-- x -->", "@a.md", "keep"]), max_size=14)
)
def test_no_other_line_goes_with_an_aside(lines):
    contents = "\n".join(draft.content for draft in read("\n".join(lines)).drafts)
    assert contents.split().count("keep") == lines.count("keep")
    assert "<!--" not in contents
    assert "@a.md" not in contents


@pytest.mark.parametrize(
    "text", ["a <!-- " * 40_000 + "\n\n-->", "@" + "a/" * 150_000 + " b"], ids=["<!--", "@"]
)
def test_a_long_run_of_openings_is_text(text):
    assert "".join("".join(draft.content for draft in read(text).drafts).split()) == "".join(text.split())
