import pytest

from memory.formats.documents.reading import read_document
from tests.formats.helpers import read_file

TEXT = "coûte 3 € à “l’œuvre”"
SAVED = [("cp1252", "Windows-1252"), ("utf-16", "UTF-16LE"), ("utf-16-be", "UTF-16BE"), ("utf-8-sig", "")]


def saved(text, codec):
    return (f"\ufeff{text}" if codec == "utf-16-be" else text).encode(codec)


def named(warnings):
    return "".join(warning.partition(" was read as ")[2].partition(".")[0] for warning in warnings)


@pytest.mark.parametrize(("codec", "shown"), SAVED)
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"title;content\r\nPrix;{TEXT}\r\n"),
        ("a.md", f"# Prix\r\n{TEXT}\r\n"),
        ("a.json", f'[{{"title": "Prix", "content": "{TEXT}"}}]'),
    ],
)
def test_an_import_is_read_and_names_its_encoding(name, text, codec, shown):
    reading = read_file(name, saved(text, codec))
    assert [(draft.title, draft.content) for draft in reading.drafts] == [("Prix", TEXT)]
    assert named(reading.warnings) == shown


@pytest.mark.parametrize(("codec", "shown"), SAVED)
@pytest.mark.parametrize(("name", "text"), [("a.txt", TEXT), ("a.html", f"<p>{TEXT}</p>")])
def test_a_document_is_read_and_names_its_encoding(name, text, codec, shown):
    markdown, warnings = read_document(name, saved(text, codec))
    assert (markdown, named(warnings)) == (TEXT, shown)


@pytest.mark.parametrize(
    ("label", "codec", "text", "shown"),
    [
        ("windows-1251", "cp1251", "Возврат", "Windows-1251"),
        ("iso-8859-2", "iso-8859-2", "Wrocław", "ISO-8859-2"),
        ("Shift_JIS", "cp932", "返金①", "CP932"),
        ("gb2312", "gbk", "退款镕", "GB18030"),
        ("euc-kr", "cp949", "똠방", "CP949"),
        ("ISO-8859-1", "cp1252", TEXT, "Windows-1252"),
        ("utf-16", "utf-8", TEXT, ""),
        ("no-such-charset", "utf-8", TEXT, ""),
    ],
)
def test_a_declared_charset_comes_first_as_in_a_browser(label, codec, text, shown):
    markdown, warnings = read_document("a.html", f'<meta charset="{label}"><p>{text}</p>'.encode(codec))
    assert (markdown, named(warnings)) == (text, shown)


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_byte_order_mark_alone_is_an_empty_file(codec):
    assert read_file("a.md", "".encode(codec)).warnings == ["a.md is empty, so there is nothing to import."]
