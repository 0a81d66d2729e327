"""Folder trees drawn in a text, as `tree` prints them, where a name's folders are on the lines above it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NAME = r"(?P<name>[^\s#`:,]{1,200})"
_BRANCH = re.compile(rf"[\s│|]{{0,200}}(?:[├└]─+|[|`+]--) {_NAME}")
_TOP = re.compile(rf"\s{{0,200}}{_NAME}(?:(?<=/)\s.*|\s*)")


class Drawn(NamedTuple):
    """`top` heads the drawing, if anything does: a folder, or the checkout's name. `path` runs from there."""

    written: str
    start: int
    top: str
    path: str


def drawn_in(text: str) -> Iterator[Drawn]:
    if "─" not in text and "-- " not in text:
        return
    above: list[tuple[int, str]] = []
    top, start = "", 0
    for line in text.splitlines(keepends=True):
        if branch := _BRANCH.match(line):
            column, name = branch.start("name"), branch["name"]
            above = [*(step for step in above if step[0] < column), (column, name.strip("/"))]
            yield Drawn(name, start + column, top, "/".join(step for _, step in above))
        elif "│" not in line and line.strip() != "|":
            heading = _TOP.fullmatch(line.rstrip())
            above, top = [], heading["name"].strip("/") if heading else ""
        start += len(line)
