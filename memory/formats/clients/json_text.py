"""Sets or drops one value in JSON text and leaves the rest as it is, comments included.

Comments and trailing commas are masked with spaces, so that the standard parser gives every position.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

# One step of a path into a JSON value: a name in an object, or an index in a list.
Step = str | int

# Unclosed strings and comments match too, so that the scan stays linear.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*+|/\*.*?\*/)|/\*.*", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{,]\s*+,|(,)(?=\s*+[\]}}])", re.DOTALL)
_BETWEEN = re.compile(r"[\s,:]*+")
_INDENT = re.compile(r'^[ \t]++(?=")', re.MULTILINE)
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """An item of an object or a list: its name or index, and the positions of its name and its value."""

    step: Step
    name_start: int
    start: int
    end: int


def masked(text: str) -> str:
    """Replaces comments and trailing commas with spaces, giving plain JSON with the same positions."""
    return _mask(_TRAILING_COMMA, _mask(_COMMENT, text))


def comments(text: str) -> list[str]:
    return [comment for comment in _COMMENT.findall(text) if comment]


def put(text: str, path: Sequence[Step], value: Any) -> str:
    """Sets the value at `path`, creating missing parents. An index past the end of a list appends."""
    plain = masked(text)
    start = _skip(plain, 0)
    end = len(plain.rstrip())
    for depth, step in enumerate(path):
        members = list(_members(plain, start))
        # If a name is repeated, use the last one, as the clients' parsers do.
        found = next((member for member in reversed(members) if member.step == step), None)
        if found is None:
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value} if isinstance(inner, str) else [value]
            name = f"{json.dumps(step)}: " if isinstance(step, str) else ""
            last_end = members[-1].end if members else None
            return _add(text, name + _dump(text, value, depth + 1), depth, last_end, end - 1)
        start, end = found.start, found.end
    return text[:start] + _dump(text, value, len(path)) + text[end:]


def drop(text: str, path: Sequence[Step]) -> str:
    """Removes the value at `path`, which must exist, with its name and its comma."""
    plain, with_commas = masked(text), _mask(_COMMENT, text)
    start = _skip(plain, 0)
    for step in path:
        members = list(_members(plain, start))
        found = next(member for member in reversed(members) if member.step == step)
        start = found.start
    head, tail = text[: found.name_start], text[found.end :]
    if with_commas[found.end :].lstrip().startswith(","):
        comma = with_commas.index(",", found.end) - found.end
        tail = tail[:comma] + tail[comma + 1 :]
    elif len(members) > 1:
        comma = with_commas.rindex(",", 0, found.name_start)
        head = head[:comma] + head[comma + 1 :]
    ends_in_line_comment = _mask(_COMMENT, head.rstrip() + "x").endswith(" ")
    return (head if ends_in_line_comment and tail[0] not in "\r\n" else head.rstrip()) + tail


def _mask(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: re.sub(r"[^\r\n]", " ", match[1]) if match[1] else match[0], text)


def _skip(plain: str, position: int) -> int:
    between = _BETWEEN.match(plain, position)
    assert between, "the pattern matches the empty string"
    return between.end()


def _members(plain: str, opening: int) -> Iterator[_Member]:
    position, index = _skip(plain, opening + 1), 0
    while plain[position] not in "]}":
        step: Step = index
        name_start = position
        if plain[opening] == "{":
            step, position = _DECODER.raw_decode(plain, position)
            position = _skip(plain, position)
        end = _DECODER.raw_decode(plain, position)[1]
        yield _Member(step, name_start, position, end)
        position, index = _skip(plain, end), index + 1


def _add(text: str, member: str, depth: int, last_end: int | None, closing: int) -> str:
    """Inserts a member before the bracket at `closing`. `last_end` is where the previous member ends."""
    head = text[:closing].rstrip()
    gap = text[len(head) : closing]
    if last_end is None:
        gap = gap or _line_start(text, depth)
    elif "," in _mask(_COMMENT, text[last_end:closing]):
        member += ","
    else:
        head = f"{head[:last_end]},{head[last_end:]}"
    return head + _line_start(text, depth + 1) + member + gap + text[closing:]


def _indent(text: str) -> str:
    first = _INDENT.search(text)
    return first[0] if first else "  "


def _line_start(text: str, depth: int) -> str:
    return ("\r\n" if "\r\n" in text else "\n") + _indent(text) * depth


def _dump(text: str, value: Any, depth: int) -> str:
    return json.dumps(value, indent=_indent(text)).replace("\n", _line_start(text, depth))
