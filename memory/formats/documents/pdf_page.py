"""Extracts the text and ruled lines of a PDF page with their positions. x runs right and y runs down."""

import math
import re
import unicodedata
from collections.abc import Iterator
from ctypes import c_float, c_int, create_string_buffer
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from pypdfium2 import PdfMatrix, PdfPage, raw

# PDFium puts this character in place of a hyphen at the end of a line, and leaves out the line break.
BREAK = "\ufffe"
RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LINE = re.compile(f"[^\\s{BREAK}](?:[^\r\n{BREAK}]*[^\\s{BREAK}])?{BREAK}?")
_WORD = re.compile(r"\S+")
_NUMBER = re.compile(r"\d[\d.,−-]*(?:\d|[a-z]\b)")
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")
_ALEF_LAM = re.compile("^([آأإا])ل$")
_LEFT_TO_RIGHT_RUN = re.compile(r"\w(?:[^\n]*\w)?")
_RIGHT_TO_LEFT_RUN = re.compile(r"\n(?:\W*\n)?")
_CODE_FONT = re.compile(rb"Mono(?!type)|Courier|Consol|Menlo|Monaco|Code|NimbusMon|CMTT|SFTT")
_BOLD_FONT = re.compile(rb"[Bb]old|Black|Heavy|CMBX|SFBX")
# Word's usual bullets are private-use characters of its symbol fonts, which other fonts cannot show.
_WORD_BULLET = re.compile("[\uf0a7\uf0b7]")
_EXPONENT = re.compile(r"[-−+]?\d|[a-z]\b")
# A page with this many strokes is a drawing. Its lines are ignored, since comparing them would be slow.
_MAX_STROKES = 4000
# The share of a page's height, at its top and bottom, that holds headers and footers.
_MARGIN = 0.1
# PDFium may have joined a line this short from cells of several rows, so check its middle too.
_FEW_CELLS_CHARS = 20


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass(slots=True, eq=False)
class Piece:
    """Text on one line, with no wide gap or ruled line in it."""

    text: str
    left: float
    right: float
    y: float
    size: float
    code: bool
    bold: bool


class Page:
    def __init__(self, page: PdfPage) -> None:
        self._textpage = page.get_textpage()
        self._raw = self._textpage.raw
        self._rect, self._matrix, self._font = raw.FS_RECTF(), raw.FS_MATRIX(), create_string_buffer(128)
        count = self._textpage.count_chars()
        self.text: str = self._textpage.get_text_range()
        # The text's offsets do not match PDFium's character indexes, so rebuild it.
        if len(self.text) != count:
            codes = (raw.FPDFText_GetUnicode(self._raw, index) for index in range(count))
            self.text = "".join(BREAK if c == 2 else chr(c) if 0 < c < 0x110000 else "\ufffd" for c in codes)
        self.text = _WORD_BULLET.sub("•", self.text)
        lines = list(_LINE.finditer(self.text))
        self._rotation = PdfMatrix()
        # Rotate the page to suit its longest line, since wide tables are often set sideways.
        if lines:
            raw.FPDFText_GetMatrix(self._raw, max(lines, key=lambda m: len(m[0])).start(), self._matrix)
            quarters = round(math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)) % 4
            self._rotation = self._rotation.rotate(90 * quarters)
        self._page_is_rotated = bool(lines and quarters)
        strokes = list(islice(self._strokes(page), _MAX_STROKES)) if lines else []
        if len(strokes) == _MAX_STROKES:
            strokes = []
        self.vertical_lines = [box for box in strokes if box.right - box.left < 3 < box.bottom - box.top]
        self.horizontal_lines = [box for box in strokes if box.bottom - box.top < 3 < box.right - box.left]
        self.pieces: list[Piece] = []
        for line in lines:
            pieces = self._pieces(*line.span())
            joined = bool(self.pieces and pieces) and self._join_if_split(self.pieces[-1], pieces[0])
            self.pieces += pieces[joined:]
        paper = self._to_box(*page.get_bbox())
        margin = _MARGIN * (paper.bottom - paper.top)
        self._body = paper.top + margin, paper.bottom - margin

    def in_margin(self, piece: Piece) -> bool:
        return not self._body[0] < piece.y < self._body[1]

    def _join_if_split(self, before: Piece, piece: Piece) -> bool:
        """Appends `piece` to `before` if PDFium split one line, as at a superscript, and says if it did."""
        gap, rise = (piece.left - before.right) / before.size, (before.y - piece.y) / before.size
        if not (abs(rise) < 0.6 and -0.15 < gap < 0.35) or piece.size > 1.1 * before.size:
            return False
        if RIGHT_TO_LEFT.search(before.text + piece.text) or any(
            box.top < piece.y < box.bottom and before.left + 1 < box.left < piece.left + 1
            for box in self.vertical_lines
        ):
            return False
        separator = " " * (gap > 0.15)
        if not separator and piece.size < 0.9 * before.size:
            if rise > 0.1 and _EXPONENT.match(piece.text):
                separator = "^"
            elif before.text[-1].isdigit() and piece.text[0].isdigit():
                separator = " "
        before.text += separator + piece.text
        before.right = piece.right
        before.code &= piece.code
        before.bold &= piece.bold
        return True

    def _to_box(self, left: float, bottom: float, right: float, top: float) -> Box:
        """Converts from PDF's coordinates, where y runs up, and rotates so that the main text is upright."""
        if self._page_is_rotated:
            left, bottom, right, top = self._rotation.on_rect(left, bottom, right, top)
        return Box(left, -top, right, -bottom)

    def _box(self, index: int) -> Box:
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._raw, index, rect)
        return self._to_box(rect.left, rect.bottom, rect.right, rect.top)

    def _size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._raw, index, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return abs(float(raw.FPDFText_GetFontSize(self._raw, index))) * scale or 1

    def _style(self, start: int, end: int) -> tuple[bool, bool]:
        """Returns whether a line is code and whether it is bold, judging by three of its characters."""
        code = bold = True
        middle = (start + end) // 2
        for index in (start, end - 1, middle + self.text[middle].isspace()):
            raw.FPDFText_GetFontInfo(self._raw, index, self._font, len(self._font), None)
            is_code, is_bold = _font_style(self._font.value)
            code, bold = code and is_code, bold and is_bold
            if not (code or bold):
                break
        return code, bold

    def _strokes(self, page: PdfPage) -> Iterator[Box]:
        x, y, fill, stroke = c_float(), c_float(), c_int(), c_int()
        for path in page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH]):
            raw.FPDFPath_GetDrawMode(path, fill, stroke)
            matrix, form = path.get_matrix(), path.container
            while form:
                matrix, form = matrix.multiply(form.get_matrix()), form.container
            shapes: list[list[tuple[float, float]]] = [[]]
            for index in range(min(raw.FPDFPath_CountSegments(path), _MAX_STROKES)):
                segment = raw.FPDFPath_GetPathSegment(path, index)
                raw.FPDFPathSegment_GetPoint(segment, x, y)
                if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
                    shapes.append([])
                shapes[-1].append(matrix.on_point(x.value, y.value))
            for shape in filter(None, shapes):
                # A line is either stroked, or a thin filled shape.
                for points in pairwise(shape) if stroke.value else [shape]:
                    xs, ys = zip(*points, strict=True)
                    yield self._to_box(min(xs), min(ys), max(xs), max(ys))

    def _split_rows(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Splits a line where it jumps to another row. PDFium joins a column's one-character cells."""
        shown = ((index, self._box(index)) for index in range(start, end) if not self.text[index].isspace())
        for (before, one), (index, other) in pairwise(shown):
            # Chinese and Japanese may be written downwards.
            if abs(one.bottom - other.bottom) > 1.1 * max(self._size(before), self._size(index)) and any(
                unicodedata.east_asian_width(self.text[each]) not in "WF" for each in (before, index)
            ):
                yield start, before + 1
                start = index
        yield start, end

    def _is_rotated(self, index: int) -> bool:
        """Whether the character is rotated relative to the page's main text."""
        raw.FPDFText_GetMatrix(self._raw, index, self._matrix)
        along, across = self._rotation.on_point(self._matrix.a, self._matrix.b)
        return bool(abs(across) > 0.05 * abs(along))

    def _pieces(self, start: int, end: int) -> list[Piece]:
        """Splits a line at wide gaps and ruled lines. It measures few characters, because that is slow."""
        first, last, text = self._box(start), self._box(end - 1), self.text[start:end]
        middle = self._box((start + end) // 2) if 2 < len(text) < _FEW_CELLS_CHARS else first
        is_one_row = max(first.top, middle.top, last.top) < min(first.bottom, middle.bottom, last.bottom) - 2
        if (
            not is_one_row
            and not self._is_rotated(start)
            and len(rows := list(self._split_rows(start, end))) > 1
        ):
            return [piece for row in rows for piece in self._pieces(*row)]
        size = self._size(start)
        size = max(min(size, self._size(end - 1)), self._size((start + end) // 2))
        y = (first.top + first.bottom) / 2
        line = Piece(text, first.left, last.right, y, size, *self._style(start, end))
        verticals = [box.left for box in self.vertical_lines if box.top < y < box.bottom]
        if RIGHT_TO_LEFT.search(text):
            return self._right_to_left(line, range(start, end), verticals)
        has_no_wide_gap = 0 < last.right - first.left < 0.52 * size * len(text)
        if has_no_wide_gap and not verticals and raw.FPDFText_CountRects(self._raw, start, end - start) == 1:
            return [line]
        pieces: list[Piece] = []
        begin, raised = start, list(self._superscript_starts(start, end))
        for index, stop, left, right in self._words(start, end, size, verticals):
            if pieces:
                before = pieces[-1]
                numbers = self.text[index].isdigit() and before.text[-1].isdigit()
                gap = left - before.right
                close = -size < gap < size * (0.4 if numbers and not line.code else 0.8)
                # A word that spills over its cell's edge stays whole.
                is_ruled_off = (numbers or abs(gap) > 0.3) and any(
                    before.left + 1 < x < left + 1 for x in verticals
                )
                if close and not is_ruled_off:
                    before.text, before.right = self._text_with_carets(begin, stop, raised), right
                    continue
            begin, box = index, self._box(index)
            if abs((box.top + box.bottom) / 2 - y) > size / 2:
                y = (box.top + box.bottom) / 2
            pieces.append(
                Piece(self._text_with_carets(index, stop, raised), left, right, y, size, line.code, line.bold)
            )
        return pieces

    def _superscript_starts(self, start: int, end: int) -> Iterator[int]:
        """Yields where a superscript starts inside a number, so that 10⁶ is not read as 106."""
        for number in _NUMBER.finditer(self.text, start, end):
            first = self._box(number.start())
            above = first.bottom - 0.2 * (first.bottom - first.top)
            if self._box(number.end() - 1).bottom < above:
                yield next(index for index in range(*number.span()) if self._box(index).bottom < above)

    def _text_with_carets(self, start: int, end: int, raised: list[int]) -> str:
        if not raised:
            return self.text[start:end]
        cuts = [start, *(index for index in raised if start < index < end), end]
        return "^".join(self.text[a:b] for a, b in pairwise(cuts))

    def _words(
        self, start: int, end: int, size: float, verticals: list[float]
    ) -> Iterator[tuple[int, int, float, float]]:
        """Yields each word's start and end in the text, and then its left and right edges on the page."""
        for word in _WORD.finditer(self.text, start, end):
            first, stop = word.span()
            left, right = self._box(first).left, self._box(stop - 1).right
            # Neighbouring cells may be drawn as one word, with its letters spaced out.
            spread = right - left > size * (stop - first) * (0.65 if word[0].isdigit() else 0.9)
            if spread or (verticals and any(left < x < right for x in verticals)):
                for index in range(first, stop):
                    box = self._box(index)
                    yield index, index + 1, box.left, box.right
            else:
                yield first, stop, left, right

    def _right_to_left(self, line: Piece, indexes: range, verticals: list[float]) -> list[Piece]:
        """Splits a right-to-left line into pieces. It orders glyphs by position, as PDFium may not."""
        glyphs: list[tuple[Box, str]] = []
        for box, group in groupby(indexes, self._box):
            text = "".join(self.text[index] for index in group)
            over = glyphs and glyphs[-1][0].left <= (box.left + box.right) / 2 <= glyphs[-1][0].right
            if over and all(map(unicodedata.combining, text)):
                glyphs[-1] = glyphs[-1][0], glyphs[-1][1] + text
            elif text.strip() or box.right - box.left > 0.01:
                backwards = glyphs and glyphs[-1][0].left > box.left and RIGHT_TO_LEFT.match(text)
                glyphs.append((box, _ALEF_LAM.sub(r"ل\1", text[::-1] if backwards else text)))
        groups: list[tuple[Piece, list[str]]] = []
        for box, text in sorted(glyphs, key=lambda glyph: -glyph[0].left - glyph[0].right):
            edge = groups[-1][0].left if groups else math.inf
            if edge - box.right > 0.8 * line.size or any(box.right - 1 < x < edge + 1 for x in verticals):
                groups.append((replace(line, right=box.right), []))
            elif edge - box.right > 0.2 * line.size:
                groups[-1][1].append(" ")
            groups[-1][0].left = min(edge, box.left)
            groups[-1][1].append(text)
        for piece, texts in groups:
            piece.text = " ".join(_reading_order(texts).split())
        return [piece for piece, _ in groups if piece.text]


@lru_cache(maxsize=1000)
def _font_style(name: bytes) -> tuple[bool, bool]:
    return bool(_CODE_FONT.search(name)), bool(_BOLD_FONT.search(name))


def _reading_order(glyphs: list[str]) -> str:
    """Joins glyphs that are listed right to left, reversing the runs of digits and Latin letters."""
    # One character for each glyph, with a newline standing for every right-to-left one.
    kinds = "".join("\n" if RIGHT_TO_LEFT.match(glyph) else glyph[0] for glyph in glyphs)
    # If most letters are not right-to-left, this is a left-to-right line that quotes some.
    is_left_to_right = kinds.count("\n") < sum(map(str.isalpha, kinds))
    for run in (_RIGHT_TO_LEFT_RUN if is_left_to_right else _LEFT_TO_RIGHT_RUN).finditer(kinds):
        glyphs[run.start() : run.end()] = glyphs[run.start() : run.end()][::-1]
    text = "".join(glyphs[::-1] if is_left_to_right else glyphs)
    # Some PDF writers store mirrored parentheses. Swap them if they close before they open.
    if -1 < text.find(")") < text.find("(") and text.rfind(")") < text.rfind("("):
        text = text.translate(str.maketrans("()", ")("))
    return _PRESENTATION_FORMS.sub(lambda shaped: unicodedata.normalize("NFKC", shaped[0]), text)
