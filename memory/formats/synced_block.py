"""The block that `carryover sync` keeps in an agent's instruction file."""

import re
from collections.abc import Iterator

BEGIN = "<!-- carryover:begin -->"
END = "<!-- carryover:end -->"

_MARKER = re.compile(rf"^[ \t]*+({re.escape(BEGIN)}|{re.escape(END)})[ \t\r]*+$", re.MULTILINE)


def find_blocks(text: str) -> Iterator[tuple[int, int]]:
    """The span of each block, markers included. A marker that lacks its partner is ordinary text."""
    start = None
    for marker in _MARKER.finditer(text):
        if marker[1] == BEGIN:
            start = marker.start()
        elif start is not None:
            yield start, marker.end()
            start = None
