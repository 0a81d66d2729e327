"""Finds a PDF page's tables: by their ruled lines, or else by text that stands in columns."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median

from memory.formats.documents.pdf_page import RIGHT_TO_LEFT, Page, Piece
from memory.formats.markdown.markup import merge_spans

# A cell is a list of pieces. Below, `edges` are the x positions at which one column ends and the next starts.
Row = list[list[Piece]]
Table = list[Row]

_LIST_MARK = re.compile(r"[^\w\s]|o|\(?\w{1,2}[.)]|\[\w+\]|\d+(\.\d+)+\.")
_NUMBER = re.compile(r"[-−+$€£]*\d[\d., ]*%?")
_DOT_LEADER = re.compile(r"(\. ?){5}")


def find_tables(page: Page) -> tuple[list[Table], bool]:
    """The tables, and whether something else looks like one but has no clear columns."""
    tables = list(_ruled_tables(page))
    taken = set(pieces_of(tables))
    unclear = False
    for lines in _candidates(_lines(piece for piece in page.pieces if piece not in taken)):
        columns = merge_spans(((piece.left, piece.right) for line in lines for piece in line), 0)
        edges = [left for left, _ in columns[1:]]
        table = _rows(lines, edges)
        if sum(len(line) > 1 for line in lines) < (3 if len(columns) < 3 else 2) or _is_false_table(table):
            continue
        if edges and _is_aligned(table):
            tables.append(table)
            unclear |= sum(len(line) > len(columns) for line in lines) >= 3
        else:
            unclear |= sum(len(line) > 2 for line in lines) >= 3
    return tables, unclear


def pieces_of(tables: list[Table]) -> Iterator[Piece]:
    return (piece for table in tables for row in table for cell in row for piece in cell)


def _lines(pieces: Iterable[Piece]) -> list[list[Piece]]:
    lines: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.y):
        if lines and piece.y - lines[-1][0].y < piece.size / 2:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    for line in lines:
        backwards = len(line) > 1 and all(RIGHT_TO_LEFT.search(piece.text) for piece in line)
        line.sort(key=lambda piece: piece.left, reverse=backwards)
    return lines


def _cells(pieces: Iterable[Piece], edges: list[float]) -> Row:
    row: Row = [[] for _ in range(len(edges) + 1)]
    for piece in pieces:
        row[bisect(edges, piece.left + 1)].append(piece)
    return row


def _rows(lines: list[list[Piece]], edges: list[float]) -> Table:
    """Makes a row of each line, except that a line of wrapped text joins the cells above it."""
    table: Table = []
    for line in lines:
        row = _cells(line, edges)
        wrapped = not row[0] and (len(line) == 1 or all(piece.text[0].islower() for piece in line))
        if table and wrapped and all(map(_continues_cell, table[-1], row)):
            for above, cell in zip(table[-1], row, strict=True):
                above.extend(cell)
        else:
            table.append(row)
    return table


def _continues_cell(above: list[Piece], cell: list[Piece]) -> bool:
    return not cell or bool(above and " " in above[-1].text and cell[0].y - above[-1].y < 1.5 * cell[0].size)


def _is_aligned(table: Table) -> bool:
    """Whether most cells align with the one above. Gaps in formulas and justified text rarely do."""
    aligned = total = 0
    for column in list(zip(*table, strict=True))[1:]:
        pieces = [piece for cell in column for piece in cell]
        total += len(pieces)
        aligned += sum(
            abs(a.left - b.left) < 1
            or abs(a.right - b.right) < 1
            or abs(a.left + a.right - b.left - b.right) < 2
            for a, b in pairwise(pieces)
        )
        total -= 1
    return aligned > total / 2


def _is_false_table(table: Table) -> bool:
    """Whether the supposed table is really a list, a table of contents, code, or prose in columns."""
    pieces = list(pieces_of([table]))
    if sum(piece.code or bool(_DOT_LEADER.search(piece.text)) for piece in pieces) > 0.8 * len(pieces):
        return True
    if sum(bool(_DOT_LEADER.search(piece.text)) for piece in pieces) > len(table) / 3:
        return True
    columns = [[cell[0].text for cell in column if cell] for column in zip(*table, strict=True)]
    columns = [column for column in columns if column]
    if len(columns) == 2 and all(map(_LIST_MARK.fullmatch, columns[0])):
        return True
    # Manuals put labels such as [Function] at the right margin.
    if all(text.startswith("[") for text in columns[-1]):
        return True
    long = [column for column in columns if median(map(len, column)) > 28]
    # Wrapped prose has long lines, most of which start in the middle of a sentence.
    flowing = [column for column in long if sum(text[0].islower() for text in column) > len(column) / 2]
    return len(long) == len(columns) or len(flowing) > 1 or any(c is columns[0] for c in flowing)


def _ruled_tables(page: Page) -> Iterator[Table]:
    """Yields a table for each area where ruled lines touch and at least one of them divides columns."""
    for top, bottom in merge_spans(((box.top, box.bottom) for box in page.vertical_lines), 2):
        verticals = [box for box in page.vertical_lines if top <= box.top <= bottom]
        horizontals = [box for box in page.horizontal_lines if top - 2 <= box.top <= bottom + 2]
        for left, right in merge_spans(((box.left, box.right) for box in verticals + horizontals), 3):
            xs = merge_spans(
                ((box.left, box.right) for box in verticals if left + 3 < box.left < right - 3), 3
            )
            if not xs:
                continue
            ys = sorted(box.top for box in horizontals if left <= box.left <= right)
            edges = [x for x, _ in xs]
            bands: dict[int, list[Piece]] = {}
            for piece in page.pieces:
                if top < piece.y < bottom and left - 1 <= piece.left < right:
                    bands.setdefault(bisect(ys, piece.y), []).append(piece)
            parts = [_lines(bands[number]) for number in sorted(bands)]
            # Some tables have lines only around the header or the total. Use their text lines as rows.
            unruled = len(parts) <= 3 and any(_has_many_rows(lines, edges) for lines in parts)
            table: Table = []
            for lines in parts:
                if unruled or _has_rows_of_numbers(lines, edges):
                    table += _rows(lines, edges)
                else:
                    table.append(_cells((piece for line in lines for piece in line), edges))
            if len(table) > 1 and any(sum(map(bool, row)) > 1 for row in table):
                yield table


def _has_many_rows(lines: list[list[Piece]], edges: list[float]) -> bool:
    rows = [row for line in lines if (row := _cells(line, edges))[0] and any(row[1:])]
    return len(rows) > 1 and len(rows) > len(lines) / 2 and not _is_false_table(rows)


def _has_rows_of_numbers(lines: list[list[Piece]], edges: list[float]) -> bool:
    """Whether the lines between two ruled lines are separate rows, judged by numbers, which never wrap."""
    rows = [_cells(line, edges) for line in lines]
    labels, *others = (column for column in zip(*rows, strict=True) if any(column))
    for column in others:
        filled = [(label, cell) for label, cell in zip(labels, column, strict=True) if cell]
        if len(filled) > 1 and all(
            label and not label[0].text[0].islower() and _NUMBER.fullmatch(cell[0].text)
            for label, cell in filled
        ):
            return True
    return False


def _candidates(lines: list[list[Piece]]) -> Iterator[list[list[Piece]]]:
    """Yields candidate tables: groups of neighbouring lines with gaps, and the short lines among them."""
    run: list[list[Piece]] = []
    for line in [*lines, []]:
        if run and not (line and line[0].y - run[-1][0].y < 3.2 * line[0].size and _belongs_to(line, run)):
            margin = min(other[0].right for other in run)
            while len(run[-1]) == 1 and run[-1][0].left < margin:
                run.pop()
            yield run
            run = []
        if run or len(line) > 1:
            run.append(line)


def _belongs_to(line: list[Piece], run: list[list[Piece]]) -> bool:
    """Whether a line can be part of the table above. A line with no gap must fit under a single cell."""
    if len(line) > 1:
        return True
    above = next(other for other in reversed(run) if len(other) > 1)
    under = sum(piece.left < line[0].right and line[0].left < piece.right for piece in above)
    return under <= 1 and line[0].size < 1.1 * above[0].size
