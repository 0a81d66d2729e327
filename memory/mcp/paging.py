"""Splitting tool results into pages, because clients cut off results that are too long."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Any, TypeVar

from django.db.models import QuerySet
from pydantic import Field

from memory.common.briefing_parts import split
from memory.common.refusals import Invalid
from memory.wire.http import encode
from memory.wire.values import Count, Reply, doc

Row = TypeVar("Row")
Result = Mapping[str, object] | Reply

RESULT_BYTES = 38_000
LEAST_RESULT_BYTES = 4_000
PAGE_ROWS = 100
# The room kept for the JSON-RPC message around a result's text.
_ENVELOPE_BYTES = 500
_text_bytes = ContextVar("text_bytes", default=RESULT_BYTES - _ENVELOPE_BYTES)

Offset = Annotated[Count, doc("To get the next page, the `nextOffset` of the last reply.")]
Limit = Annotated[int, Field(ge=1, description=f"The most to return. A page never has over {PAGE_ROWS}.")]


@contextmanager
def result_size_limit(asked: str) -> Iterator[None]:
    """Lower the size limit of results for this request. `asked` is the URL's `resultBytes`, or ""."""
    sizes = range(LEAST_RESULT_BYTES, RESULT_BYTES + 1)
    if asked and not (asked.isdecimal() and len(asked) < 10 and int(asked) in sizes):
        raise Invalid(f"resultBytes must be a whole number from {sizes[0]:,} to {sizes[-1]:,}.")
    before = _text_bytes.set(int(asked or RESULT_BYTES) - _ENVELOPE_BYTES)
    try:
        yield
    finally:
        _text_bytes.reset(before)


def as_text(shape: Result) -> str:
    return encode(shape).decode()


def list_page(
    name: str,
    rows: Sequence[Row] | QuerySet[Any, Row],
    present: Callable[[Row], object],
    *,
    offset: int,
    limit: int = PAGE_ROWS,
    **extra: object,
) -> dict[str, object]:
    """Return `{name: [...], **extra, nextOffset}` with as many rows from `offset` as fit in one result."""
    limit = min(limit, PAGE_ROWS)
    items = [present(row) for row in rows[offset : offset + limit + 1]]

    def page(count: int) -> dict[str, object]:
        return {name: items[:count], **extra, "nextOffset": offset + count if count < len(items) else None}

    return page(_largest_fitting(min(limit, len(items)), lambda count: as_text(page(count))))


def text_page(text: str, present: Callable[[str], Mapping[str, object]], *, offset: int) -> Result:
    """Return `{**present(piece), nextOffset}` with as much text from `offset` as fits in one result."""

    def page(count: int) -> Result:
        end = offset + count
        return {**present(text[offset:end]), "nextOffset": end if end < len(text) else None}

    return page(_largest_fitting(len(text) - offset, lambda count: as_text(page(count))))


def cut_to_fit(text: str) -> str:
    """Cut a text to fit in one result, and say so at its end if it was cut."""

    def start(count: int) -> str:
        return text if count >= len(text) else f"{text[:count]}\n[Cut here.]"

    return start(_largest_fitting(len(text), start))


def in_parts(text: str) -> list[str]:
    """Split a text into parts that each fit in one result, with room left to add a short closing line."""
    return split(text, _text_bytes.get(), lambda part: len(encode(part)))


def share_of_limit(text: str) -> float:
    """The JSON-escaped size of the text divided by the limit. The text fits if this is 1 or less."""
    return len(encode(text)) / _text_bytes.get()


def _largest_fitting(available: int, result: Callable[[int], str]) -> int:
    """The largest count whose JSON-escaped result fits, but at least 1, so that paging always advances."""

    def size(count: int) -> int:
        return len(encode(result(count)))

    room = _text_bytes.get()
    available = min(available, room)
    if available <= 1 or size(available) <= room:
        return max(available, 0)
    return 1 + bisect_right(range(2, available), room, key=size)
