"""A long file is shown a part at a time, so that a page costs the same whatever the file's size."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# Past these a part ends at the next blank line, and past twice as much at the next line.
PART_CHARS = 24_000
PART_LINES = 1_000

_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,})")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")


@dataclass(frozen=True)
class Part:
    """`lead` reopens the code fence or table that the part starts in. Lines count from 1."""

    first_line: int
    lines: list[str]
    lead: list[str]

    @property
    def last_line(self) -> int:
        return self.first_line + len(self.lines) - 1


def split(text: str) -> Iterator[Part]:
    lines = text.split("\n")
    start = size = 0
    fence = ""
    table_head: list[str] = []
    lead: list[str] = []
    for index, line in enumerate(lines):
        fullness = max(size / PART_CHARS, (index - start) / PART_LINES)
        if fullness >= 2 or (fullness >= 1 and not fence and not lines[index - 1].strip()):
            yield Part(start + 1, lines[start:index], lead)
            start, size, lead = index, 0, [fence] if fence else table_head
        size += len(line) + 1
        if fence:
            if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                fence = ""
        elif opening := _FENCE.match(line):
            fence, table_head = opening[1], []
        elif not line.strip():
            table_head = []
        elif index and not table_head and _TABLE_RULE.fullmatch(line):
            table_head = lines[index - 1 : index + 1]
    yield Part(start + 1, lines[start:], lead)
