import pytest
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

LONG = "x" * 200
CUT = "x" * 59 + "…"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Added “<b>”.", "Added “&lt;b&gt;”."),
        (f"Added “{LONG}”. It looks like “{LONG}”.", f"Added “{CUT}”. It looks like “{CUT}”."),
        (f"Added “a “b” {LONG}”.", f"Added “a “b” {CUT[6:]}”."),
        (mark_safe("<b>Imported</b>"), "<b>Imported</b>"),
    ],
)
def test_a_toast_cuts_long_names_and_keeps_them_text(text, shown):
    assert f"<p>{shown}</p>" in render_to_string("parts/toast.html", {"text": text})
