import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.web.files import markdown

PIECES = [
    "",
    "text",
    "# Title",
    "```",
    "~~~",
    "| a | b |",
    "|---|:-:|",
    "- item",
    "> quote",
    "    code",
    "<b>",
]


def html(text, line=None):
    part = [part for part in markdown.split(text) if part.first_line <= (line or 1)][-1]
    return markdown.render(part, line)


@pytest.mark.parametrize(
    "text",
    [
        "<b onclick=x>a</b>",
        "![<b>](https://example.com/a.png)",
        "[a](javascript:alert(1))",
        "[a](data:image/png;base64,AA)",
        "[a](/accounts/logout/)",
        '```"><b>\n<b>\n```',
    ],
)
def test_markup_stays_text(text):
    assert set(re.findall(r"<(\w+)", html(text, 2))) <= {"p", "span", "pre", "code", "mark"}


def test_links_and_aligned_tables_are_drawn_and_no_text_is_hidden():
    drawn = html("[a](https://example.com)\n\n| n |\n|--:|\n| 1 |\n\n[x]: https://example.com 'aside'")
    assert '<a href="https://example.com" rel="noopener' in drawn
    assert '<td class="align-right">1' in drawn
    assert "aside" in drawn


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("a\n\n# b", 2, '<h2 class="marked">b'),
        ("- a\n- b", 2, '<li class="marked">b'),
        ("| h |\n|---|\n| a |\n| b |", 4, '<tr class="marked">\n<td>b'),
        ("a\nb\nc", 2, "a\n<mark>b</mark>\nc"),
        ("```\na\nb\n```", 3, "a\n<mark>b</mark>"),
    ],
)
def test_the_line_is_marked(text, line, expected):
    assert expected in html(text, line)


def test_a_table_or_a_fence_goes_on_in_the_next_part():
    rows = "\n".join(f"| {number} |" for number in range(3, 2_100))
    table = html(f"| head |\n|---|\n{rows}", 2_050)
    assert "<th>head" in table
    assert '<tr class="marked">\n<td>2050' in table
    assert "<mark>| 2050 |</mark>" in html(f"```\n\n{rows}\n```", 2_050)


def test_costly_text_is_not_formatted(monkeypatch):
    assert html("a" * 2_000_000) is None
    monkeypatch.setattr(markdown, "MOST_TOKENS", 10)
    assert html("*a* " * 10) is None
    monkeypatch.setattr(markdown, "MOST_SECONDS", -1)
    assert html("a") is None


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=40))
def test_parts_hold_every_line_once_and_any_line_can_be_asked_for(monkeypatch, lines):
    monkeypatch.setattr(markdown, "PART_LINES", 3)
    found = list(markdown.split("\n".join(lines)))
    assert [line for part in found for line in part.lines] == lines
    for part in found:
        assert 1 <= len(part.lines) <= 6
        assert part.lines == lines[part.first_line - 1 : part.last_line]
        assert "<b>" not in markdown.render(part, part.last_line)


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4",
        "2**3**4",
        "See __init__.py",
        "__main__",
        "a*b + c*d",
        "src/*a*/b",
        "_private_",
        "*.py or *.js",
    ],
)
def test_formulas_names_and_paths_keep_their_characters(text):
    assert html(text) == f'<p dir="auto">{text}</p>\n'


def test_emphasis_is_still_drawn():
    drawn = html("**Never** do *that*. 请**不要**改 _two words_")
    assert re.findall(r"<(?:em|strong)>(.*?)<", drawn) == ["Never", "that", "不要", "two words"]
