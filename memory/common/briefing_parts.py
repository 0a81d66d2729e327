"""Splitting a briefing into parts, for a client that takes only so much text at once.

The hook imports this at every event, so it imports nothing slow.
"""

import re
from bisect import bisect_right
from collections.abc import Callable

# Where a part may end, best first: before a section of the briefing or an entry, so that each file and
# memory stays in one piece, then after a line, then after a word.
_BREAKS = (
    r"\n(?=## (?:Project context|Agent instructions|Memories|Learned notes)|- \[[0-9a-f]{8} )",
    r"\n",
    r" ",
)


def split(text: str, room: int, size: Callable[[str], int]) -> list[str]:
    """Splits the text into parts whose `size` is at most `room`. No character is lost."""
    parts = []
    while size(text) > room:
        end = _end_of_first_part(text, room, size)
        parts.append(text[:end])
        text = text[end:]
    return [*parts, text]


def _end_of_first_part(text: str, room: int, size: Callable[[str], int]) -> int:
    longest = max(bisect_right(range(1, room + 1), room, key=lambda count: size(text[:count])), 1)
    for pattern in _BREAKS:
        ends = [found.end() for found in re.finditer(pattern, text) if found.end() <= longest]
        # A break near the start would spend a whole part on little more than a heading.
        if ends and ends[-1] > longest // 10:
            return ends[-1]
    return longest
