"""PDF to Markdown. A PDF holds lines of text; its bookmarks say which of them are headings."""

import re
from collections import defaultdict
from contextlib import closing

from pypdfium2 import PdfDocument, PdfiumError, PdfPage, raw

from accounts.refusals import Invalid
from memory.formats.documents.converted import Converted, check_text_size

_LISTED_PAGES = 20
# A scanner may add its name or a page number as text.
_STAMP_CHARS = 60
_SECTION_NUMBER = re.compile(r"^\d+(\.\d+)*\.?\s+")
_MARKDOWN_BLOCK = re.compile(r"^(?=#|```|~~~|[-=]+$)")


def convert(name: str, data: bytes) -> Converted:
    document = _open(name, data)
    headings = _headings(document)
    pages, scanned, size = [], [], 0
    for index in range(len(document)):
        with closing(document[index]) as page:
            if text := page.get_textpage().get_text_range().strip():
                pages.append(_markdown(text, headings[index]))
                size += len(pages[-1])
                check_text_size(name, size)
            if _is_picture(page, text):
                scanned.append(str(index + 1))
    advice = "Run it through text recognition (OCR) and upload it again."
    if scanned and not pages:
        raise Invalid(f"{name} is scanned: its pages are pictures, with no text. {advice}")
    listed = ", ".join(scanned[:_LISTED_PAGES]) + (", …" if len(scanned) > _LISTED_PAGES else "")
    warning = f"{name} is partly scanned. Pages whose pictures were not read: {listed}. {advice}"
    return Converted("\n\n".join(pages), [warning] if scanned else [])


def _open(name: str, data: bytes) -> PdfDocument:
    try:
        return PdfDocument(data)
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Invalid(f"{name} is encrypted. Save a copy with no password, and upload that.") from None
        raise


def _is_picture(page: PdfPage, text: str) -> bool:
    if not text:
        return any(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
    if len(text) > _STAMP_CHARS:
        return False
    boxes = (image.get_bounds() for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
    half_page = page.get_width() * page.get_height() / 2
    return any((right - left) * (top - bottom) > half_page for left, bottom, right, top in boxes)


def _heading_key(line: str) -> str:
    """Bookmarks often lack the section number that the page shows."""
    return "".join(_SECTION_NUMBER.sub("", line.strip()).casefold().split())


def _headings(document: PdfDocument) -> defaultdict[int, dict[str, int]]:
    """For each page's index, the level of each heading on it."""
    levels: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for bookmark in document.get_toc():
        if (place := bookmark.get_dest()) and (key := _heading_key(bookmark.get_title())):
            levels[place.get_index()][key] = min(bookmark.level + 1, 6)
    return levels


def _markdown(text: str, headings: dict[str, int]) -> str:
    lines = []
    # PDFium puts U+FFFE where it has joined a word that was hyphenated at the end of a line.
    for line in map(str.strip, text.replace("\ufffe", "").splitlines()):
        if headings and (level := headings.pop(_heading_key(line), None)):
            lines.append(f"\n{'#' * level} {line}\n")
        else:
            lines.append(_MARKDOWN_BLOCK.sub(r"\\", line))
    return "\n".join(lines).strip()
