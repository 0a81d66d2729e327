import pytest
from django.template.loader import render_to_string
from hypothesis import given
from hypothesis import strategies as st

from memory.core.files.diffs import SHOWN_LINES, diff_lines, mark_words

LINES = st.lists(st.sampled_from(["a", "b", "a b", "", "数据"]), max_size=25)


def text(lines):
    return "".join(f"{line}\n" for line in lines)


@given(LINES, LINES, st.integers(0, 4))
def test_the_changed_lines_turn_one_text_into_the_other(old, new, context):
    diff = diff_lines(text(old), text(new), context=context)
    removed = [line.old_number for line in diff.lines if line.kind == "removed"]
    result = [line for number, line in enumerate(old, 1) if number not in removed]
    for line in diff.lines:
        if line.kind == "added":
            result.insert(line.new_number - 1, line.text)
        if line.old_number:
            assert line.text == old[line.old_number - 1]
    assert result == new
    assert (diff.removed, diff.added) == (len(removed), len(new) - len(old) + len(removed))


@given(st.text(), st.text())
def test_marks_lose_no_character_and_leave_only_what_is_shared(old, new):
    sides = mark_words(old, new)
    assert ["".join(span.text for span in side) for side in sides] == [old, new]
    assert len({"".join(span.text for span in side if not span.changed) for side in sides}) == 1


@pytest.mark.parametrize(
    ("old", "new", "marks"),
    [
        ("Login is at /login", "Login is at /signin", [["login"], ["signin"]]),
        ("每周二发布新版本", "每周四发布新版本", [["二"], ["四"]]),
        ("使用Redis缓存", "使用Valkey缓存", [["Redis"], ["Valkey"]]),
        ("यह किताब है", "यह कुताब है", [["किताब"], ["कुताब"]]),
    ],
)
def test_whole_words_are_marked(old, new, marks):
    assert [[span.text for span in side if span.changed] for side in mark_words(old, new)] == marks


def test_context_surrounds_a_change_and_line_endings_do_not_count():
    old = text(range(9))
    diff = diff_lines(old, old.replace("4", "x").replace("\n", "\r\n"), context=1)
    assert [line.text or line.kind for line in diff.lines] == ["gap", "3", "4", "x", "5", "gap"]
    assert diff_lines(old, old.rstrip()).lines == []


def test_long_texts_are_aligned_if_alike_and_else_replaced_whole():
    old = list(range(60_000))
    alike = diff_lines(text(old), text(["first", *old[:-1]]))
    assert (alike.removed, alike.added, alike.is_cut) == (1, 1, False)
    unlike = diff_lines(text(old), text(reversed(old)))
    assert (unlike.removed, len(unlike.lines), unlike.is_cut) == (60_000, SHOWN_LINES, True)


def test_words_are_not_marked_in_a_very_large_change():
    diff = diff_lines(text(["a " * 2_000] * 30), text(["a " * 2_000 + "b"] * 30))
    assert {len(line.spans) for line in diff.lines} == {1}


def test_markup_stays_text():
    html = render_to_string("memory/diff.html", {"diff": diff_lines("<b>old", "<b>new")})
    assert '&lt;b&gt;<mark class="diff-mark">new</mark>' in html
    words = render_to_string("memory/diff.html#words", {"spans": mark_words("a b", "a <")[1]})
    assert words == 'a <mark class="diff-mark">&lt;</mark>'
