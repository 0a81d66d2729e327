"""Finds text that Carryover wrote into an instruction file, by `sync` or by an older `connect`."""

import re
from collections.abc import Iterator

from memory.common.limits import KIB

CODEX_READ_BYTES = 32 * KIB
# Codex reads this in place of an AGENTS.md beside it.
CODEX_OVERRIDE = "AGENTS.override.md"

RULE_MARKER = "<!-- carryover:rule -->"
BEGIN = "<!-- carryover:begin -->"
END = "<!-- carryover:end -->"

# Require "get_briefing", since a person may have deleted the rule and left its marker above their own line.
_RULE = re.compile(rf"{RULE_MARKER}\r?\n(?=[^\r\n]{{0,200}}get_briefing)[^\r\n]*+")
_MARKER = re.compile(rf"^[ \t]*+({re.escape(BEGIN)}|{re.escape(END)})[ \t\r]*+$", re.MULTILINE)


def find_blocks(text: str) -> Iterator[tuple[int, int]]:
    """The span of each block, markers included. A marker that lacks its partner is ordinary text."""
    start = None
    for marker in _MARKER.finditer(text) if BEGIN in text else ():
        if marker[1] == BEGIN:
            start = marker.start()
        elif start is not None:
            yield start, marker.end()
            start = None


def find_rules(text: str) -> Iterator[tuple[int, int]]:
    """Yields the span of each rule that `connect` wrote outside the blocks, with its marker."""
    position = 0
    for start, end in [*find_blocks(text), (len(text), len(text))]:
        yield from (rule.span() for rule in _RULE.finditer(text, position, start))
        position = end
