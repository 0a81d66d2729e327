"""CSV and TSV: one memory per row."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from memory.common.limits import CONTENT_CHARS
from memory.common.refusals import Invalid
from memory.formats.imports.drafts import Draft, Redactor
from memory.formats.imports.records import (
    ARCHIVE_REASON_FIELDS,
    CONTENT_FIELDS,
    EXPIRY_FIELD,
    Record,
    read_record,
)
from memory.formats.uploads import check_marks

_SEPARATORS = ",;\t|"
_ROWS_BEFORE_HEADER = 50
_COLUMNS = (
    "title",
    *CONTENT_FIELDS,
    "category",
    "kind",
    "type",
    "importance",
    "status",
    *ARCHIVE_REASON_FIELDS,
    "paths",
    "commands",
)
# Other names for the `paths` column. If such a column were ignored, its rows would apply everywhere.
_OTHER_NAMES = dict.fromkeys(("path", "globs", "applyto", "applies to"), "paths")
_PLAIN_NAME = re.compile(r"(?!.*\w{20})[\w ()/?#.-]{1,40}")
# Our CSV export puts an apostrophe before a cell that a spreadsheet would take for a formula. This matches
# that apostrophe. The export also guards a leading CR, which decoding has turned into LF.
_FORMULA_GUARD = re.compile(r"\A'(?=[=+\-@\t\n'])")


def read_table(name: str, text: str, redactor: Redactor) -> Iterator[Draft]:
    start, number, separator, header = _find_header(name, text)
    check_marks(name, text.count("\n") + text.count(separator), "lines and separators")
    known = [*_COLUMNS, *filter(EXPIRY_FIELD.fullmatch, header)]
    if repeated := [column for column in known if header.count(column) > 1]:
        raise Invalid(f"{name}, row {number}: there are two {repeated[0]} columns. Rename or remove one.")
    labels = ["" if column in known else _label(column, n) for n, column in enumerate(header, 1)]
    rows = csv.reader(io.StringIO(text[start:]), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in rows:
            number += 1
            if not "".join(cells).strip() or _names(cells) == header:
                continue
            place = f"{name}, row {number}"
            if "".join(cells[len(header) :]).strip():
                raise Invalid(
                    f"{place}: there are more cells than columns. Put double quotes around a text "
                    "that holds the separator."
                )
            fields = dict(zip(header, (_FORMULA_GUARD.sub("", cell) for cell in cells), strict=False))
            draft = read_record(Record(place, fields), redactor)
            draft.unread_columns = tuple(
                label for label, cell in zip(labels, cells, strict=False) if label and cell.strip()
            )
            yield draft
    except csv.Error as error:
        cause = (
            f"a cell is far longer than {CONTENT_CHARS:,} characters, or its double quote is never closed"
            if "field limit" in str(error)
            else "a double quote is never closed, or text follows it. Inside quotes, write a quote twice"
        )
        raise Invalid(f"{name}, row {number + 1}: {cause}.") from None


def _label(column: str, number: int) -> str:
    """Names a column in a warning. An unusual header might be a secret, so it is given by number."""
    return f"“{column}”" if _PLAIN_NAME.fullmatch(column) else f"column {number}"


def _names(cells: list[str]) -> list[str]:
    names = (cell.strip().lower() for cell in cells)
    return [_OTHER_NAMES.get(name, name) for name in names]


def _find_header(name: str, text: str) -> tuple[int, int, str, list[str]]:
    """Returns the offset after the header, and its row number, separator and column names."""
    for number, line in enumerate(islice(re.finditer(r".*\n?", text), _ROWS_BEFORE_HEADER), 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[0][:CONTENT_CHARS]], delimiter=separator, skipinitialspace=True))
            header = _names(cells)
            if "title" in header and any(column in header for column in CONTENT_FIELDS):
                return line.end(), number, separator, header
    raise Invalid(
        f"{name} has no header with the columns title and content in its first {_ROWS_BEFORE_HEADER} rows. "
        "Add one, or rename the columns."
    )
