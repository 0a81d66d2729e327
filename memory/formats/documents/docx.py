"""DOCX to Markdown, by way of HTML."""

import re
from collections.abc import Iterable
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import mammoth
from lxml import etree  # type: ignore[import-untyped]

from memory.common.limits import DOCX_TAGS, DOCX_UNPACKED_BYTES, MIB
from memory.common.refusals import Invalid, TooLarge
from memory.formats.documents import html
from memory.formats.documents.converted import Converted, check_tag_count, check_text_size, left_out
from memory.formats.documents.word import CODE_STYLE, KEEP, LABEL_END, Rewriter

_BODY = re.compile(r"word/document\d*\.xml")
_PARSED = re.compile(r"word/(?:document|footnotes|endnotes|comments|numbering|styles)\d*\.xml")
_TEXT_RUN = re.compile(rb">([^<>]*+)</w:t>")
_WITH_TEXT = re.compile(r"word/(?:document|footnotes|endnotes)\d*\.xml")
_MARGINS = {
    "page headers": re.compile(r"word/header\d*\.xml"),
    "page footers": re.compile(r"word/footer\d*\.xml"),
    "comments": re.compile(r"word/comments\d*\.xml"),
}
_COMMENT_END = re.compile(rb"</(?:\w++:)?comment>")
_SOME_TEXT = re.compile(rb"<(?:\w++:)?t(?:\s[^<>]*+)?>\s*+[^<]")
_STYLE_MAP = f"p[style-name='Title'] => h1:fresh\np.{CODE_STYLE} => pre:separator('\\n')"
_ITEM = re.compile(rf"<li>(?:([0-9]{{1,9}})[.)]?{LABEL_END})?")


def convert(name: str, data: bytes) -> Converted:
    with ZipFile(BytesIO(data)) as archive:
        _check_parts(name, archive)
        rewritten, warnings = _rewrite(name, archive)
    result = mammoth.convert_to_html(
        rewritten, style_map=_STYLE_MAP, include_embedded_style_map=False, convert_image=lambda image: []
    )
    if any("w:sym" in message.message for message in result.messages):
        warnings.append(f"{name} has symbols in a font that cannot be read. They are left out.")
    # Markdown numbers only with digits. Any other label stays in the text, after a bullet.
    markup = _ITEM.sub(lambda item: f"<li value={item[1]}>" if item[1] else "<li type=disc>", result.value)
    markup = markup.replace(LABEL_END, " ").replace(KEEP, "")
    return Converted(html.from_markup(name, f"<body>{markup}</body>").markdown, warnings)


def _parse(archive: ZipFile, path: str) -> Any:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
    return etree.fromstring(archive.read(path) if path in archive.namelist() else b"<none/>", parser)


def _rewrite(name: str, archive: ZipFile) -> tuple[BytesIO, list[str]]:
    roots = {path: _parse(archive, path) for path in filter(_WITH_TEXT.fullmatch, archive.namelist())}
    # Strict and transitional files differ in their namespace.
    w = next((root.tag[: root.tag.find("}") + 1] for root in roots.values()), "")
    rewriter = Rewriter(w, _parse(archive, "word/styles.xml"), _parse(archive, "word/numbering.xml"))
    buffer = BytesIO()
    with ZipFile(buffer, "w") as copy:
        for path in dict.fromkeys(archive.namelist()):
            if path in roots:
                rewriter.rewrite(roots[path])
                copy.writestr(path, etree.tostring(roots.pop(path), encoding="utf-8"))
            elif path.endswith((".xml", ".rels")):
                copy.writestr(path, archive.read(path))
    warnings = left_out(name, {**rewriter.unread, **_in_margins(archive)})
    if rewriter.numbering.unknown_formats:
        warnings.append(f"{name} numbers some items in words or in another script. They are given in digits.")
    return buffer, warnings


def _in_margins(archive: ZipFile) -> dict[str, int]:
    """How many of each kind have text. They are not parsed, since the limit on tags leaves some out."""
    counts = {}
    for kind, path in _MARGINS.items():
        parts: Iterable[bytes] = map(archive.read, filter(path.fullmatch, archive.namelist()))
        if kind == "comments":
            parts = (comment for part in parts for comment in _COMMENT_END.split(part))
        counts[kind] = sum(1 for part in parts if _SOME_TEXT.search(part))
    return counts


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
