import shutil
import struct
import subprocess
import sys
from threading import BoundedSemaphore

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memory.common import limits
from memory.common.refusals import Invalid, LimitReached, TooLarge
from memory.formats.documents import html, isolation
from memory.formats.documents.reading import read_document
from tests.formats.documents.files import SCAN, archive, docx, page, paragraph, pdf, table


def claiming_gigabytes(data):
    size_at = data.index(b"PK\x01\x02") + 24
    return data[:size_at] + struct.pack("<I", 3 * 2**30) + data[size_at + 4 :]


def test_a_pdf_has_its_bookmarks_as_headings():
    data = pdf(page("2.1 Refunds", "Send the txn_id.", "# of days: 30"), "", page("End"), bookmark="Refunds")
    assert read_document("a.PDF", data) == ("# 2.1 Refunds\n\nSend the txn_id.\n\\# of days: 30\n\nEnd", [])


def test_a_partly_scanned_pdf_names_the_pages():
    markdown, [warning] = read_document("a.pdf", pdf(page("Typed"), SCAN, f"{SCAN} {page('Stamp')}"))
    assert markdown == "Typed\n\nStamp"
    assert "partly scanned" in warning
    assert "2, 3." in warning


def test_a_docx_keeps_headings_and_tables():
    data = docx(paragraph("Fees", "Heading2"), table(["Plan", "Fee"], ["a|b", "5 €"]), paragraph("txn_id"))
    expected = "## Fees\n\n| Plan | Fee |\n| --- | --- |\n| a\\|b | 5 € |\n\ntxn_id"
    assert read_document("a.docx", data).markdown == expected


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252", "utf-16"])
def test_html_keeps_only_its_text(encoding):
    source = (
        f"<meta charset={encoding}><title>Tab</title><style>p {{}}</style><script>go()</script><h1>Café</h1>"
        "<img src='data:image/png;base64,AAAA'><ul><li><a href='/a'>One</a><li><a href='#b'>Two</a></ul>"
    )
    assert read_document("a.html", source.encode(encoding)).markdown == "# Café\n\n- [One](/a)\n- Two"


def test_merged_and_nested_cells_stay_in_their_columns():
    source = (
        "<table><caption>Fees</caption><tr><th colspan=2>Plan<th>Fee<tr><td rowspan=2>Pro<td>month<td>5"
        "<tr><td>year<td><table><tr><td>50<td>net</table></table>"
    )
    assert html.from_markup("a.html", source).markdown.strip() == (
        "Fees\n\n| Plan |  | Fee |\n| --- | --- | --- |\n| Pro | month | 5 |\n|  | year | 50 net |"
    )


@given(st.lists(st.lists(st.text("ab|语", min_size=1), min_size=1, max_size=4), min_size=1, max_size=4))
def test_every_cell_of_a_table_renders(rows):
    source = "<table>" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    tokens = MarkdownIt().enable("table").parse(html.from_markup("a.html", source).markdown)
    assert [token.content for token in tokens if token.content] == [cell for row in rows for cell in row]


def test_text_reads_the_same_as_windows_saves_it():
    assert read_document("a.txt", b"\xef\xbb\xbf\r\n    code\r\nText\r\n").markdown == "    code\nText"


REFUSED = [
    ("scan.pdf", pdf(SCAN, SCAN), Invalid, "is scanned"),
    ("locked.pdf", pdf(page("Text"), encrypted=True), Invalid, "is encrypted"),
    ("cut.pdf", pdf(page("Text"))[:60], Invalid, "is damaged"),
    ("text.pdf", b"Hello", Invalid, "is not a PDF"),
    ("bomb.docx", claiming_gigabytes(docx(paragraph("Text"))), TooLarge, "unpacks to more"),
    ("cut.docx", docx(paragraph("Text"))[:60], Invalid, "is damaged"),
    ("sheet.docx", archive({"xl/workbook.xml": "<a/>"}), Invalid, "no Word document"),
    ("locked.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", Invalid, "is encrypted"),
    ("text.docx", b"Hello", Invalid, "is not a DOCX"),
    ("pdf.txt", pdf(page("Text")), Invalid, "really a PDF"),
    ("docx.md", docx(), Invalid, "really a ZIP"),
    ("picture.html", b"\x89PNG\0", Invalid, "is not HTML"),
    ("app.html", b"<script>go()</script>", Invalid, "has no text"),
    ("deep.html", b"<div>" * 5000 + b"Text", Invalid, "nested too deeply"),
    ("picture.txt", b"\x89PNG\x1a\x02", Invalid, "is binary"),
    ("sheet.xlsx", b"PK", Invalid, "type that cannot be read"),
    ("empty.pdf", b"", Invalid, "is empty"),
    ("blank.md", b"\xef\xbb\xbf \n", Invalid, "has no text"),
    ("long.md", "é".encode() * (limits.MIB + 1), TooLarge, "2 MiB"),
    ("long.docx", docx(paragraph("a" * (limits.DOCUMENT_BYTES + 1))), TooLarge, "2 MiB"),
    ("tags.html", b"<b>" * (limits.HTML_TAGS + 1), TooLarge, "more markup"),
    ("tags.docx", docx("<w:p/>" * limits.DOCX_TAGS), TooLarge, "more markup"),
    ("notes.docx", archive({"word/footnotes.xml": "<a/>" * (limits.DOCX_TAGS + 1)}), TooLarge, "more markup"),
    ("long.html", b"a" * (limits.DOCUMENT_BYTES + 1), TooLarge, "2 MiB"),
]


@pytest.mark.parametrize(("name", "data", "refusal", "cause"), REFUSED, ids=[case[0] for case in REFUSED])
def test_a_refusal_names_the_file_and_the_cause(name, data, refusal, cause):
    with pytest.raises(refusal, match=f"{name} .*{cause}"):
        read_document(name, data)


def test_a_slow_conversion_is_stopped_and_gives_up_its_turn(monkeypatch):
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0)
    monkeypatch.setattr(isolation, "_conversion_slots", BoundedSemaphore(1))
    for _ in range(2):
        with pytest.raises(TooLarge, match="takes longer"):
            read_document("a.html", b"Text")
    with isolation._conversion_slots, pytest.raises(LimitReached, match="busy"):
        read_document("a.html", b"Text")


def test_a_child_that_dies_is_a_refusal(monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    with pytest.raises(Invalid, match="HTML converter failed"):
        read_document("a.html", b"Text")


def test_only_the_child_loads_the_converters():
    script = (
        "import sys; from memory.formats.documents.reading import read_document;"
        "read_document('a.html', b'Text'); assert not {'bs4', 'mammoth', 'pypdfium2'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
