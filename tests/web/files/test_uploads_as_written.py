"""An upload is shown with the characters that it had."""

from html import escape

import pytest
from bs4 import BeautifulSoup

from memory.core.files.documents import upload_document
from memory.formats.documents import html
from memory.models import KnowledgeFile

LINES = [
    r"C:\ops\.ssh",
    r"\\server\_share\ and \d+\.\d+",
    "&copy; stays",
    "# of seats",
    "> 5 kg",
    "+ VAT",
    "---",
]


@pytest.fixture
def shown(client, admin, scope):
    client.force_login(admin.user)

    def upload_and_view(name, text, **stored):
        file = upload_document(admin, scope, name, text.encode()).file
        KnowledgeFile.objects.filter(pk=file.pk).update(size=file.size, **stored)
        page = client.get(f"/o/acme/p/shop/knowledge/file/{file.path}", follow=True)
        return BeautifulSoup(page.text, "lxml").main

    return upload_and_view


@pytest.mark.parametrize("stored", [{}, {"upload_name": ""}], ids=["new", "from an earlier release"])
def test_a_converted_document_keeps_its_characters(shown, stored):
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in LINES)
    clauses = "<ol><li>One<li value=4>Four<li value=9># nine</ol>"
    page = shown("terms.html", f"<h1>Terms</h1>{paragraphs}{clauses}", **stored)
    assert [each.text for each in page.select("p[dir]")] == LINES
    assert [(item["value"], item.text) for item in page.select("li[value]")] == [
        ("1", "One"),
        ("4", "Four"),
        ("9", "# nine"),
    ]


def test_a_text_file_is_not_read_as_markdown(shown):
    page = shown("terms.txt", "\n\n".join(LINES))
    assert [line for line in LINES if line not in page.text] == []


def test_markdown_keeps_its_escapes_but_not_inside_a_windows_path(shown):
    page = shown("terms.md", r"C:\ops\.ssh, D:\_old, snake\_case, C:\\ops &amp; \*" + "\n\n1. a\n4. b")
    assert page.select_one("p[dir]").text == r"C:\ops\.ssh, D:\_old, snake_case, C:\ops & *"
    assert [item["value"] for item in page.select("li[value]")] == ["1", "4"]


def test_only_a_mark_that_starts_a_line_is_escaped():
    markup = "<p>a <span># b</span><br># c</p><pre># d</pre><table><tr><td>> e</table>"
    assert html.from_markup("a.html", markup).markdown.startswith(
        "a # b  \n\\# c\n\n```\n# d\n```\n\n| > e |"
    )
