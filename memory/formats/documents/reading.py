"""Checks an uploaded document's type and size, and converts it to Markdown."""

import codecs
from pathlib import PurePosixPath

from memory.common.inputs import is_blank
from memory.common.limits import MIB, UPLOAD_BYTES
from memory.common.refusals import Invalid, TooLarge
from memory.common.text import byte_size
from memory.formats.decoding import decode
from memory.formats.documents.converted import Converted, check_text_size
from memory.formats.documents.isolation import convert_in_child

SUFFIXES = {
    ".pdf": "PDF",
    ".docx": "DOCX",
    ".html": "HTML",
    ".htm": "HTML",
    ".md": "text",
    ".markdown": "text",
    ".txt": "text",
}
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"


def read_document(name: str, data: bytes) -> Converted:
    if len(data) > UPLOAD_BYTES:
        raise TooLarge(f"{name} is larger than the limit of {UPLOAD_BYTES // MIB} MiB.")
    kind = SUFFIXES.get(PurePosixPath(name).suffix.lower())
    if kind is None:
        raise Invalid(f"{name} is of a type that cannot be read. The types are: {', '.join(SUFFIXES)}.")
    if not data:
        raise Invalid(f"{name} is empty.")
    _refuse_mislabelled(name, kind, data)
    if kind == "text":
        markdown, warnings = Converted(decode(name, data).lstrip("\n").rstrip(), [])
    else:
        markdown, warnings = convert_in_child(kind, name, data)
    if is_blank(markdown):
        raise Invalid(f"{name} has no text.")
    check_text_size(name, byte_size(markdown))
    return Converted(markdown, warnings)


def _refuse_mislabelled(name: str, kind: str, data: bytes) -> None:
    if data.startswith(_OFFICE_CONTAINER):
        raise Invalid(f"{name} is encrypted, or in an old Office format. Save it as DOCX, with no password.")
    if kind != "PDF" and data.startswith(b"%PDF-"):
        raise Invalid(f"{name} is really a PDF. End its name in .pdf.")
    if kind != "DOCX" and data.startswith(b"PK\x03\x04"):
        raise Invalid(f"{name} is really a ZIP archive or a DOCX. If it is a DOCX, end its name in .docx.")
    # Readers accept a PDF's header anywhere in its first kilobyte.
    if kind == "PDF" and b"%PDF-" not in data[:1024]:
        raise Invalid(f"{name} is not a PDF, although its name says so.")
    if kind == "DOCX" and not data.startswith(b"PK"):
        raise Invalid(f"{name} is not a DOCX, although its name says so.")
    if kind == "HTML" and b"\0" in data and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise Invalid(f"{name} is not HTML, although its name says so: it contains NUL characters.")
