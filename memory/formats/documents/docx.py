"""DOCX to Markdown, by way of HTML."""

import re
from io import BytesIO
from zipfile import ZipFile

import mammoth

from accounts.refusals import Invalid, TooLarge
from memory.formats.documents import html
from memory.formats.documents.converted import Converted, check_tag_count, check_text_size
from memory.rules.limits import DOCX_TAGS, DOCX_UNPACKED_BYTES, MIB

_BODY = re.compile(r"word/document\d*\.xml")
_PARSED = re.compile(r"word/(?:document|footnotes|endnotes|comments|numbering|styles)\d*\.xml")
_TEXT_RUN = re.compile(rb">([^<>]*+)</w:t>")


def convert(name: str, data: bytes) -> Converted:
    with ZipFile(BytesIO(data)) as archive:
        _check_parts(name, archive)
    result = mammoth.convert_to_html(
        BytesIO(data),
        style_map="p[style-name='Title'] => h1:fresh",
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    )
    return html.from_markup(name, f"<body>{result.value}</body>")


def _check_parts(name: str, archive: ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > DOCX_UNPACKED_BYTES:
        raise TooLarge(f"{name} unpacks to more than the limit of {DOCX_UNPACKED_BYTES // MIB} MiB.")
    if not any(path.startswith("word/") for path in archive.namelist()):
        raise Invalid(f"{name} is not a DOCX, although its name says so: it holds no Word document.")
    parts = map(archive.read, filter(_PARSED.fullmatch, archive.namelist()))
    check_tag_count(name, sum(part.count(b"<") for part in parts), DOCX_TAGS)
    for body in map(archive.read, filter(_BODY.fullmatch, archive.namelist())):
        # An entity such as &amp; is up to five bytes longer than its character.
        check_text_size(name, sum(len(run) - 5 * run.count(b"&") for run in _TEXT_RUN.findall(body)))
