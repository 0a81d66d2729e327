"""The one place where the bytes of an imported, uploaded or piped file become text.

Nothing is guessed. Libraries that detect encodings often pick a wrong one, and garble the text silently.
"""

import codecs
import re

from memory.common.refusals import Invalid

# The encodings that a person can choose for an import, and the languages that they are used for.
ENCODINGS = {
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "cp874": "Thai",
    "shift_jis": "Japanese",
    "gbk": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "euc-kr": "Korean",
    "macintosh": "Western European on a Mac",
}
# Windows and browsers use these names for larger character sets, and files rely on the extra characters.
_WIDER = {"shift_jis": "cp932", "gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "euc-kr": "cp949"}
_WIDER |= dict.fromkeys(("iso-8859-1", "latin1", "ascii", "us-ascii"), "windows-1252")
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BINARY = re.compile(rb"\A%PDF-|[\x00-\x08\x0e-\x19\x1c-\x1f]")
_OFFICE_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers", ".csv", ".tsv")
_ADVICE = "Save it as UTF-8 text and try again."


class WrongEncoding(Invalid):
    """The bytes are not valid in the encoding that was tried, but they may be text in another."""


def decode(name: str, data: bytes, encoding: str = "") -> str:
    """Reads UTF-8, or UTF-16 with a byte-order mark. Any other text is read in `encoding`, or refused."""
    if data.startswith(_OFFICE_MARKS) and name.lower().endswith(_SPREADSHEETS):
        raise Invalid(f"{name} is a spreadsheet. Save it as CSV (in Excel, “CSV UTF-8”) and import that.")
    binary = Invalid(f"{name} is binary, or UTF-16 with no byte-order mark. {_ADVICE}")
    tried = "UTF-16" if data.startswith(_UTF16_MARKS) else "UTF-8"
    # One import can mix UTF-8 files with older ones, and `encoding` would garble the former.
    if encoding and tried == "UTF-8" and not _is_utf8(data):
        tried = encoding
    codec = _WIDER.get(tried, tried)
    try:
        text = data.decode(codec)
    except UnicodeDecodeError as error:
        if tried != "UTF-16" and _BINARY.search(data):
            raise binary from None
        line = data[: error.start].decode(codec, "replace").count("\n") + 1
        raise WrongEncoding(f"{name}, line {line}: this is not valid {tried}. {_ADVICE}") from None
    if "\0" in text:
        raise binary
    return _with_unix_line_ends(text.removeprefix("\ufeff"))


def _with_unix_line_ends(text: str) -> str:
    # Looking for a single character is many times quicker than a replacement that finds nothing.
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def roughly_decoded(data: bytes) -> str:
    """Returns enough of a file's text to find the paths that it includes. It refuses nothing."""
    text = data.decode("utf-16" if data.startswith(_UTF16_MARKS) else "utf-8-sig", "replace")
    return _with_unix_line_ends(text)


def _is_utf8(data: bytes) -> bool:
    """Whether the bytes are UTF-8. ISO-2022-JP is valid UTF-8 too, so its escape sequence is looked for."""
    is_valid = data.decode(errors="ignore").encode() == data
    return data.startswith(codecs.BOM_UTF8) or (is_valid and b"\x1b$B" not in data)
