"""The one place where an imported or uploaded file's bytes become text."""

import codecs
import re
from typing import NamedTuple

from memory.common.refusals import Invalid

_USUAL = ("utf-8", "windows-1252")
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Browsers ignore these charset labels and read UTF-8 or Windows-1252, so pages with them are often wrong.
_MISLEADING_LABEL = re.compile(r"iso.?8859.?1|latin.?1|(us-)?ascii|utf-?(16|32).*|unicode")
# Browsers read these labels as larger character sets, and pages rely on the extra characters.
_WIDER = {"shift_jis": "cp932", "gb2312": "gb18030", "gbk": "gb18030", "euc-kr": "cp949"}
# Nearly any bytes decode as Windows-1252, so a binary file is recognized by its control characters.
_BINARY = re.compile(r"\A%PDF-|[\x01-\x08\x0e-\x19\x1c-\x1f]")
_ADVICE = "Save it as UTF-8 text and try again."


class Decoded(NamedTuple):
    text: str
    warnings: list[str]


def decode(name: str, data: bytes, *, is_html: bool = False) -> Decoded:
    """Decodes by the byte-order mark, else an HTML page's declared charset, else UTF-8 or Windows-1252."""
    # Import it here, because it is slow to load and most commands read no file.
    from bs4.dammit import EncodingDetector, UnicodeDammit

    if data in _EMPTY:
        return Decoded("", [])
    declared = EncodingDetector.find_declared_encoding(data, is_html=True) if is_html else None
    first = [_WIDER.get(declared, declared)] if declared and not _MISLEADING_LABEL.fullmatch(declared) else []
    read = UnicodeDammit(data, user_encodings=[*first, *_USUAL], is_html=is_html)
    text, encoding = read.unicode_markup or "", read.original_encoding or ""
    if "\0" in text or (encoding != "utf-8" and not is_html and _BINARY.search(text)):
        raise Invalid(f"{name} is binary, or UTF-16 with no byte-order mark. {_ADVICE}")
    marked = read.detector.sniffed_encoding
    # If those encodings fail, the library guesses another. Refuse the file instead of trusting it.
    if not is_html and (
        read.contains_replacement_characters or encoding not in ([marked] if marked else _USUAL)
    ):
        raise Invalid(f"{name} is damaged, or is not in UTF-8, UTF-16 or Windows-1252. {_ADVICE}")
    warnings = []
    if read.contains_replacement_characters:
        warnings.append(f"{name} has bytes that are not text. Each became “\ufffd”.")
    if encoding not in ("utf-8", "utf8"):
        shown = encoding.upper().replace("WINDOWS", "Windows")
        warnings.append(f"{name} was read as {shown}. If letters look wrong, save it as UTF-8 and try again.")
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), warnings)
