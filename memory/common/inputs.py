"""Validates the values that callers send, before they are stored or looked up."""

import re
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TypeVar

from memory.common import limits, shell
from memory.common.refusals import Invalid

Choice = TypeVar("Choice", bound=StrEnum)

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Zero-width characters come along with pasted text, and `strip` leaves them.
_VISIBLE = re.compile(r"[^\s\u200b-\u200f\u2060\ufeff]")


def storable(value: str, field: str) -> str:
    """Refuse the characters that UTF-8 or PostgreSQL cannot hold."""
    if found := _UNSTORABLE.search(value):
        what = "a NUL character" if found[0] == "\x00" else "a lone surrogate, which is not valid Unicode"
        raise Invalid.about(field, f"contains {what}.")
    return value


def is_blank(text: str) -> bool:
    return not _VISIBLE.search(text)


def from_first_visible(text: str) -> str:
    found = _VISIBLE.search(text)
    return text[found.start() :] if found else ""


def clean_text(value: str, field: str, *, limit: int, required: bool = True) -> str:
    """Trim and turn CRLF into LF. Text over the limit is refused, never cut."""
    text = storable(value, field).replace("\r\n", "\n").replace("\r", "\n").strip()
    if required and is_blank(text):
        raise Invalid.about(field, "must not be blank.")
    if len(text) > limit:
        raise Invalid.about(field, f"has {len(text):,} characters; the limit is {limit:,}.")
    return text


def clean_line(value: str, field: str, *, limit: int, required: bool = True) -> str:
    text = clean_text(value, field, limit=limit, required=required)
    if len(text.splitlines()) > 1:
        raise Invalid.about(field, "must be one line.")
    return text


def clean_pattern_list(patterns: Sequence[str], field: str, normalize: Callable[[str], str]) -> list[str]:
    """Checks the limits on a memory's `paths` or `commands`, and drops blank and repeated patterns."""
    lines = (clean_line(pattern, field, limit=limits.PATTERN_CHARS, required=False) for pattern in patterns)
    cleaned = list(dict.fromkeys(normalize(line) for line in lines if line))
    if len(cleaned) > limits.PATTERNS:
        raise Invalid.about(field, f"has {len(cleaned):,} patterns; the limit is {limits.PATTERNS}.")
    return cleaned


def clean_commands(patterns: Sequence[str], field: str = "commands") -> list[str]:
    """Refuses a pattern that would match every command, or that would not even match its own text."""
    cleaned = clean_pattern_list(patterns, field, lambda line: " ".join(line.split()))
    for number, pattern in enumerate(cleaned, 1):
        if not re.search(r"\w", pattern) or not shell.matches(pattern, shell.simple_commands(pattern)):
            rule = "must each be the first words of one command, such as pip install, with no |, && or >."
            raise Invalid.about(field, f"{rule} Pattern {number} is not.")
    return cleaned


def clean_choice(value: str, field: str, choices: type[Choice]) -> Choice:
    try:
        return choices(value)
    except ValueError:
        raise Invalid.about(field, f"must be one of: {', '.join(choices)}.") from None


def clean_number(value: int, field: str, *, least: int, most: int) -> int:
    if not least <= value <= most:
        raise Invalid.about(field, f"must be from {least:,} to {most:,}.")
    return value


def both_ends(text: str, most: int) -> str:
    """Cuts the middle out of a text of more than `most` characters."""
    return text if len(text) <= most else f"{text[: most // 2 - 1]}\n{text[-(most // 2) :]}"
