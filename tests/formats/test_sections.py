import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.common.inputs import clean_line, clean_text
from memory.common.text import repeat_key
from memory.formats.decoding import decode
from memory.formats.imports.drafts import Split
from memory.formats.imports.sections import read_sections
from tests.formats.helpers import read_file


def read(text, split=Split.SECTION, **options):
    return read_file("AGENTS.md", text.encode(), split=split, **options).drafts


def pairs(text, split=Split.SECTION):
    return [(draft.title, draft.content) for draft in read(text, split)]


def assert_faithful(text, split):
    text = decode("AGENTS.md", text.encode())
    drafts = list(read_sections(text, split, str)) if text.strip() else []
    assert "".join("".join(draft.heading + draft.content for draft in drafts).split()) == "".join(
        text.split()
    )
    for draft in drafts:
        assert clean_line(draft.title, "title", limit=200) == draft.title
        assert clean_text(draft.content, "content", limit=4000) == draft.content
    return drafts


def test_cuts_before_first_and_second_level_headings():
    assert pairs("Intro.\n# One\na\n### Deep\nb\n #  not\n#tag\n## Two in C# ##\nc") == [
        ("Intro", "Intro."),
        ("One", "a\n### Deep\nb\n #  not\n#tag"),
        ("Two in C#", "c"),
    ]


def test_a_heading_with_no_body_joins_the_next_piece():
    [draft] = read("\n# Shop\n\n## Setup\n\nRun make.")
    assert (draft.title, draft.heading) == ("Shop › Setup", "# Shop\n\n## Setup")
    assert draft.place == "AGENTS.md, line 2"


def test_a_no_break_space_may_follow_the_hashes():
    assert pairs("#\xa0One\na") == [("One", "a")]


def test_a_heading_that_ends_the_file_is_kept():
    assert pairs("# One\na\n## Later") == [("One", "a\n## Later")]
    assert pairs("# Alone") == [("Alone", "# Alone")]


@pytest.mark.parametrize(
    "code", ["```sh\n# c\n```", "~~~\n# c\n```\n# d\n~~~", "````\n```\n# c\n```\n````", "- ```\n# c\n  ```"]
)
def test_a_comment_in_a_fence_is_no_heading(code):
    assert pairs(f"# One\n{code}\n# Two\nb") == [("One", code), ("Two", "b")]


def test_an_unclosed_fence_runs_to_the_end_and_inline_code_opens_none():
    assert pairs("# One\n```a``` b\n# Two\n```\n# c\nd") == [("One", "```a``` b"), ("Two", "```\n# c\nd")]


@pytest.mark.parametrize("split", Split)
def test_front_matter_is_no_memory(split):
    text = "---\nglobs: *.rs\n# note\ntags:\n- a\n---\n\n# Rust\nUse clippy."
    assert pairs(text, split) == [("Rust", "Use clippy.")]


def test_a_description_names_a_file_without_headings():
    assert read('---\ndescription: "Rust style"\n---\nUse clippy.')[0].title == "Rust style"


def test_a_long_section_is_cut_at_deeper_headings_and_packed():
    text = "## API\n" + "".join(f"### {name}\n{'word ' * 300}\n\n" for name in "ABC")
    assert [draft.title for draft in read(text)] == ["API", "API › C"]


def test_a_fence_that_fits_a_memory_is_not_cut():
    code = "```\n" + "line\n\n" * 400 + "```"
    assert pairs(f"# Run\n{'word ' * 500}\n\n{code}")[1] == ("Run (part 2)", code)


def test_content_at_the_limit_stays_whole():
    assert [len(draft.content) for draft in read("# A\n" + "a" * 4000 + "\n")] == [4000]
    assert [len(draft.content) for draft in read("# A\n" + "a" * 4001)] == [4000, 1]


def test_chinese_is_titled_and_cut_by_sentence():
    sentence = "提交之前请先运行全部测试并且确认没有任何新的警告信息。"
    drafts = read(sentence * 200)
    assert [draft.title for draft in drafts] == [sentence[:-1], sentence[:-1] + " (part 2)"]
    assert drafts[0].content.endswith("。")


def test_a_wrapped_bullet_is_titled_whole():
    text = "- Run the\n  tests first\n\n---"
    assert pairs(text, Split.BULLET) == [("Run the tests first", "- Run the\n  tests first")]


def test_one_memory_per_top_level_bullet():
    text = "## Style\n- **Tabs** only\n  - even here\n1. Short lines\n\nAsk first.\n### Git\nNever:\n* rebase"
    assert pairs(text, Split.BULLET) == [
        ("Style: Tabs only", "- **Tabs** only\n  - even here"),
        ("Style: Short lines", "1. Short lines"),
        ("Style: Ask first", "Ask first."),
        ("Git: Never", "Never:\n* rebase"),
    ]


@pytest.mark.parametrize("split", Split)
@pytest.mark.parametrize(
    "text",
    [
        "a" * 20_000,
        "# " + "long " * 60 + "\nbody",
        "# " + "h" * 200 + "\n- a\n- b",
        "# " + "h" * 9000,
        "# h\n" * 3000 + "body",
        "#\nbody",
        "---\nglobs: *\n---",
        "# A\n- same\n- same\n# A\n- same\n- other",
        "# A\n" + ("word " * 700 + "\n\n") * 4,
    ],
    ids=lambda text: text[:12],
)
def test_awkward_files_lose_nothing_and_make_no_repeats(text, split):
    drafts = assert_faithful(text, split)
    assert len({repeat_key(draft.title, draft.content) for draft in drafts}) == len(drafts)


LINES = st.one_of(
    st.sampled_from(
        ["", " ", "#", "# A", "## B", "### C", "```", "~~~", "---", "globs: *", "- x", "  - y", "Do:"]
    ),
    st.sampled_from(["word " * 500, "字" * 4100, "## " + "h" * 199, "- **", "\u2028", "# a\x85b"]),
    st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff@"), max_size=20),
)


@given(st.lists(LINES, max_size=25), st.sampled_from(Split))
def test_any_text_comes_out_whole_in_order_and_storable(lines, split):
    assert_faithful("\n".join(lines), split)
