import pytest

from memory.common.refusals import Invalid
from memory.formats.documents.reading import read_document
from tests.formats.helpers import read_file

TEXT = "coûte 3 € à “l’œuvre”"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]


def saved(text, codec):
    return (f"\ufeff{text}" if codec == "utf-16-be" else text).encode(codec)


@pytest.mark.parametrize("codec", UNICODE)
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"title;content\r\nPrix;{TEXT}\r\n"),
        ("a.md", f"# Prix\r\n{TEXT}\r\n"),
        ("a.json", f'[{{"title": "Prix", "content": "{TEXT}"}}]'),
    ],
)
def test_an_import_in_unicode_is_read_whatever_encoding_was_chosen(name, text, codec):
    reading = read_file(name, saved(text, codec), "windows-1251")
    assert [(draft.title, draft.content) for draft in reading.drafts] == [("Prix", TEXT)]
    assert reading.warnings == []


@pytest.mark.parametrize("codec", UNICODE)
@pytest.mark.parametrize(("name", "text"), [("a.txt", TEXT), ("a.html", f"<p>{TEXT}</p>")])
def test_a_document_in_unicode_is_read(name, text, codec):
    assert read_document(name, saved(text, codec)).markdown == TEXT


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("windows-1251", "cp1251", "Возврат"),
        ("iso-8859-2", "iso-8859-2", "Wrocław"),
        ("Shift_JIS", "cp932", "返金①"),
        ("iso-2022-jp", "iso-2022-jp", "返金"),
        ("gb2312", "gbk", "退款镕"),
        ("euc-kr", "cp949", "똠방"),
        ("ISO-8859-1", "cp1252", TEXT),
        ("ISO-8859-1", "utf-8", TEXT),
        ("utf-16", "utf-8", TEXT),
        ("no-such-charset", "utf-8", TEXT),
    ],
)
def test_a_page_is_read_in_the_charset_that_it_declares(label, codec, text):
    assert read_document("a.html", f'<meta charset="{label}"><p>{text}</p>'.encode(codec)).markdown == text


@pytest.mark.parametrize("name", ["a.txt", "a.html"])
@pytest.mark.parametrize("data", ["A\nСклад".encode("cp1251"), "Größen\n".encode() + b"\x92"])
def test_a_document_in_an_unnamed_encoding_is_refused_with_the_line(name, data):
    with pytest.raises(Invalid, match="line 2: this is not valid UTF-8"):
        read_document(name, data)


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods", "renamed.csv"])
def test_a_spreadsheet_is_to_be_saved_as_csv(name):
    with pytest.raises(Invalid, match="Save it as CSV"):
        read_file(name, b"PK\x03\x04\x14\0")


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_byte_order_mark_alone_is_an_empty_file(codec):
    assert read_file("a.md", "".encode(codec)).warnings == ["a.md is empty, so there is nothing to import."]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Run\nSee \x1b[1;31mFAILED\x1b[0m\n"),
        ("a.csv", "title,content\nRun,See \x1b[31mFAILED\x1b[0m"),
        ("a.json", r'[{"title": "Run", "content": "See \u001b[31mFAILED\u001b[0m"}]'),
    ],
)
def test_a_terminals_colour_codes_are_left_out(name, text):
    assert [draft.content for draft in read_file(name, text.encode()).drafts] == ["See FAILED"]
