"""Converts PDF to Markdown.

A PDF stores only characters and their positions, so headings, paragraphs and tables have to be inferred.
Distances are usually compared with the font size, so that the rules hold for large and small text alike.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from statistics import median

from pypdfium2 import PdfDocument, PdfiumError, PdfPage, raw

from memory.common.refusals import Invalid
from memory.formats.documents.converted import Converted, check_text_size
from memory.formats.documents.pdf_page import BREAK, RIGHT_TO_LEFT, Page, Piece
from memory.formats.documents.pdf_tables import Table, find_tables, pieces_of
from memory.formats.markdown.markup import BLOCK_MARK, code_block

_LISTED_PAGES = 20
# A scanner may add its name or a page number as text.
_STAMP_CHARS = 60
_SECTION_NUMBER = re.compile(r"^\d+(\.\d+)*\.?\s+")
_LINE_END_HYPHEN = re.compile(rf"(?<=\w)[-\u2010{BREAK}]$")
_BROKEN_WORD = re.compile(rf"(?<![\w-])[\w-]+(?:{BREAK}[\w-]+)+")
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
# A heading's font is at least this many times the size of the body's.
_HEADING_SCALE = 1.12
_HEADING_CHARS = 150
# A longer line is a heading only if its font is larger and it does not end in a full stop.
_SHORT_HEADING_CHARS = 70
_PAGE_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
_MIN_REPEATS = 3

# A paragraph's lines, or the Markdown of a table or of code.
Block = list[Piece] | str

_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]+[,.]?(?!\S)")
# Fixed-width text with this many ordinary words in a typical line is prose, not code.
_PROSE_WORDS = 6
_MAX_INDENT = 80


def convert(name: str, data: bytes) -> Converted:
    document = _open(name, data)
    pages: list[list[Block]] = []
    margins: list[list[list[Piece]]] = []
    scanned, unclear, garbled, size = [], [], [], 0
    sizes: Counter[int] = Counter()
    for index in range(len(document)):
        with closing(document[index]) as source:
            page = Page(source)
            if _is_picture(source, page.text.strip()):
                scanned.append(index + 1)
        for piece in page.pieces:
            size += len(piece.text)
            sizes[round(piece.size)] += 0 if piece.code else len(piece.text)
        check_text_size(name, size)
        tables, has_unclear = find_tables(page)
        pages.append(_blocks(page.pieces, tables))
        margins.append([b for b in pages[-1] if isinstance(b, list) and all(map(page.in_margin, b))])
        if has_unclear:
            unclear.append(index + 1)
        if _UNREADABLE.search(page.text):
            garbled.append(index + 1)
    advice = "Run it through text recognition (OCR) and upload it again."
    if scanned and not size:
        raise Invalid(f"{name} is scanned: its pages are pictures, with no text. {advice}")
    problems = [
        (scanned, "is partly scanned. Pages whose pictures were not read", advice),
        (unclear, "may have tables whose columns were not told apart. Pages", "Check their text."),
        (garbled, "has characters that could not be read. Pages", "Check their text."),
    ]
    warnings = [f"{name} {what}: {_listed(where)}. {remedy}" for where, what, remedy in problems if where]
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    repeats = _repeated_margin_lines(
        [[b for b in blocks if not _heading_size(b, body_size)] for blocks in margins]
    )
    pages = [[b for b in blocks if isinstance(b, str) or b[0] not in repeats] for blocks in pages]
    return Converted(_join_broken_words(_markdown(pages, _bookmarks(document), body_size)), warnings)


def _repeated_margin_lines(margins: list[list[list[Piece]]]) -> set[Piece]:
    """Finds page headers and footers that repeat an earlier page's, and returns their first lines."""
    places: defaultdict[tuple[object, ...], list[Piece]] = defaultdict(list)
    for index, blocks in enumerate(margins):
        for block in blocks:
            text, place = " ".join(line.text for line in block), (round(block[0].y), round(block[0].size))
            places[place, text].append(block[0])
            # A page number changes from page to page, but its difference from the page's index does not.
            for number in _PAGE_NUMBER.finditer(text) if len(text) <= _HEADING_CHARS else ():
                rest = text[: number.start()], text[number.end() :]
                places[place, rest, int(number[0]) - index].append(block[0])
    needed = max(_MIN_REPEATS, len(margins) / 3)
    return {line for lines in places.values() if len(lines) >= needed for line in lines[1:]}


def _listed(pages: list[int]) -> str:
    return ", ".join(map(str, pages[:_LISTED_PAGES])) + (", …" if len(pages) > _LISTED_PAGES else "")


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
    """Normalizes a heading for matching with a bookmark, which often lacks the section number."""
    return "".join(_SECTION_NUMBER.sub("", line.strip()).casefold().split())


def _bookmarks(document: PdfDocument) -> defaultdict[int, dict[str, int]]:
    """Returns the bookmarks as {page index: {heading key: level}}."""
    levels: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for bookmark in document.get_toc():
        if (place := bookmark.get_dest()) and (key := _heading_key(bookmark.get_title())):
            levels[place.get_index()][key] = min(bookmark.level + 1, 6)
    return levels


def _blocks(pieces: list[Piece], tables: list[Table]) -> list[Block]:
    """Groups a page's text into paragraphs, tables and code, in drawing order, which follows its columns."""
    table_of = {piece: number for number, table in enumerate(tables) for piece in pieces_of([table])}
    unplaced = dict(enumerate(tables))
    lines: list[Piece | str] = []
    for piece in pieces:
        if piece in table_of:
            if table := unplaced.pop(table_of[piece], None):
                lines.append(_table(table))
        elif lines and isinstance(last := lines[-1], Piece) and abs(piece.y - last.y) < piece.size / 2:
            code, bold = last.code and piece.code, last.bold and piece.bold
            text = f"{last.text} {piece.text}"
            lines[-1] = replace(last, text=text, right=piece.right, code=code, bold=bold)
        else:
            lines.append(piece)
    lines = list(_with_code_blocks(lines))
    plain = [line for line in lines if isinstance(line, Piece)]
    # Estimate the spacing of lines within a paragraph, from the smaller steps between the page's lines.
    steps = sorted(step for a, b in pairwise(plain) if 1 <= (step := (b.y - a.y) / b.size) < 2.5)
    line_spacing = steps[len(steps) // 4] if len(steps) > 2 else 1.3
    blocks: list[Block] = []
    for line in lines:
        if isinstance(line, str):
            blocks.append(line)
        elif (
            blocks
            and isinstance(above := blocks[-1], list)
            and _continues_paragraph(above, line, line_spacing)
        ):
            above.append(line)
        else:
            blocks.append([line])
    return blocks


def _continues_paragraph(paragraph: list[Piece], line: Piece, line_spacing: float) -> bool:
    above = paragraph[-1]
    if max(above.size, line.size) >= _HEADING_SCALE * min(above.size, line.size):
        return above.text.endswith(BREAK)
    if _LINE_END_HYPHEN.search(above.text) and line.y - above.y < 2.5 * line.size:
        return True
    # A short bold line above plain text is a heading.
    if len(paragraph) == 1 and above.bold and not line.bold and above.right < line.right - 8 * line.size:
        return False
    indented = 0.8 < (line.left - above.left) / line.size < 4 and not RIGHT_TO_LEFT.search(line.text)
    if indented and len(paragraph) > 1 and above.text.endswith((".", "?", "!")):
        return False
    return 0 < line.y - above.y < 1.2 * line_spacing * line.size


def _joined(lines: list[str], separator: str) -> str:
    """Joins lines. A hyphen at a line's end becomes BREAK, which `_join_broken_words` resolves later."""
    parts = []
    for line, following in pairwise([*lines, ""]):
        if following[:1].isalnum() and _LINE_END_HYPHEN.search(line[-2:]):
            parts.append(line[:-1] + BREAK)
        else:
            parts.append(line.replace(BREAK, "-") + (separator if following else ""))
    return "".join(parts)


def _table(table: Table) -> str:
    columns = [column for column in zip(*table, strict=True) if any(column)]
    texts = [piece.text for piece in pieces_of([table])]
    if sum(bool(RIGHT_TO_LEFT.search(text)) for text in texts) > len(texts) / 2:
        columns.reverse()
    rows = [
        [_joined([piece.text for piece in cell], " ").replace("|", r"\|") for cell in row]
        for row in zip(*columns, strict=True)
    ]
    rows.insert(1, ["---"] * len(columns))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _heading_size(block: Block, body_size: int) -> int:
    """Returns the block's font size if it looks like a heading, or else 0."""
    if isinstance(block, str) or round(block[0].size) < _HEADING_SCALE * body_size:
        return 0
    text = " ".join(line.text for line in block)
    longest = _SHORT_HEADING_CHARS if text.endswith(".") else _HEADING_CHARS
    return round(block[0].size) if len(text) <= longest and any(map(str.isalpha, text)) else 0


def _is_bold_heading(block: Block, following: Block, body_size: int) -> bool:
    """Whether the block is one short bold line, not a sentence, that is numbered or above plain text."""
    if isinstance(block, str) or len(block) > 1:
        return False
    line = block[0]
    if isinstance(following, list) and following[0].bold and not _SECTION_NUMBER.match(line.text):
        return False
    is_title = len(line.text) <= _SHORT_HEADING_CHARS and line.text[-1] not in ".,;:!"
    return line.bold and round(line.size) >= body_size and is_title and any(map(str.isalpha, line.text))


def _markdown(pages: list[list[Block]], bookmarks: dict[int, dict[str, int]], body_size: int) -> str:
    sizes = sorted({_heading_size(block, body_size) for page in pages for block in page} - {0}, reverse=True)
    parts = []
    for index, page in enumerate(pages):
        named = bookmarks.get(index, {})
        for block, following in pairwise([*page, ""]):
            if isinstance(block, str):
                parts.append(block)
                continue
            lines = [line.text for line in block]
            level = named.pop(_heading_key(_joined(lines, " ")), 0) if named else 0
            if not bookmarks and (size := _heading_size(block, body_size)):
                level = min(sizes.index(size) + 1, 6)
            elif not bookmarks and following and _is_bold_heading(block, following, body_size):
                level = min(len(sizes) + 1, 6)
            parts.append(f"{'#' * level} {_joined(lines, ' ')}" if level else _paragraph(lines, named))
    # PDFium can return a character as two UTF-16 surrogates. This round trip joins them.
    return "\n\n".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _paragraph(lines: list[str], headings: dict[str, int]) -> str:
    """Joins a paragraph's lines. A line that a bookmark names becomes a heading."""
    marked = []
    for line in lines:
        if headings and (level := headings.pop(_heading_key(line), None)):
            marked.append(f"\n{'#' * level} {line}\n")
        else:
            marked.append(BLOCK_MARK.sub(r"\\", line))
    return _joined(marked, "\n").strip()


def _join_broken_words(text: str) -> str:
    """Drops the hyphens that only broke a word, and keeps those that belong to it."""
    if BREAK not in text:
        return text
    words = set(re.findall(rf"[\w{BREAK}-]+", text.casefold()))

    def join(broken: re.Match[str]) -> str:
        word, *rest = broken[0].split(BREAK)
        for tail in rest:
            word += "-" * _keeps_hyphen(word, tail, words) + tail
        return word

    return _BROKEN_WORD.sub(join, text).replace(BREAK, "-")


def _keeps_hyphen(head: str, tail: str, words: set[str]) -> bool:
    before, after = head.rpartition("-")[2], tail.partition("-")[0]
    if f"{head}-{tail}".casefold() in words or head[-1].isdigit() or tail[0].isdigit():
        return True
    if (head + tail).casefold() in words:
        return False
    if len(before) == 1 or before.isupper() != after.isupper() or (after.istitle() and not before.isupper()):
        return True
    # A word that already has a hyphen is usually broken at another of its hyphens, so keep this one.
    return "-" in head + tail and (before + after).casefold() not in words


def _with_code_blocks(lines: list[Piece | str]) -> Iterator[Piece | str]:
    """Replaces neighbouring lines in a fixed-width font with one fenced block of code."""
    run: list[Piece] = []
    for line in lines:
        if run and not (isinstance(line, Piece) and _continues_code(run[-1], line)):
            yield from _code_block_or_lines(run)
            run = []
        if isinstance(line, Piece) and line.code:
            run.append(line)
        else:
            yield line
    yield from _code_block_or_lines(run)


def _continues_code(above: Piece, line: Piece) -> bool:
    return line.code and abs(line.size - above.size) < 0.5 and 0 < line.y - above.y < 5 * line.size


def _code_block_or_lines(run: list[Piece]) -> list[Piece] | list[str]:
    if len(run) < 2 or median(len(_PLAIN_WORD.findall(line.text)) for line in run) >= _PROSE_WORDS:
        return run
    margin = min(line.left for line in run)
    # PDFium gives several spaces as one, which makes a line's letters seem wider than they are.
    char_width = max(min((line.right - line.left) / len(line.text) for line in run), 0.4 * run[0].size)
    steps = [line.y - above.y for above, line in pairwise(run)]
    gap = 1.6 * min(*steps, 1.4 * run[0].size)
    texts = (
        "\n" * (step > gap) + " " * min(round((line.left - margin) / char_width), _MAX_INDENT) + line.text
        for line, step in zip(run, [0, *steps], strict=True)
    )
    return [code_block("\n".join(texts).replace(BREAK, "-"))]
