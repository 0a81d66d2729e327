"""Reads stdin, and prints.

Results go to stdout and messages to stderr. Control characters are replaced, so that stored text cannot send
commands to the terminal.
"""

import json
import re
import sys
from collections.abc import Iterable
from typing import Any

import click

from memory.common.limits import MIB, SHORT_ID_CHARS
from memory.common.refusals import Invalid
from memory.common.text import squeeze
from memory.formats.decoding import decode

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# Unicode's controls for the direction of text, with which a line could be made to read differently.
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
_CONTROLS_THAT_JSON_ALLOWS = re.compile("[\x7f-\x9f]")
_MOST_BYTES = 2 * MIB


def without_controls(text: str) -> str:
    """Replaces each control character with one placeholder, so the number of characters stays the same."""
    return _CONTROLS.sub("\ufffd", text)


def one_line(text: str) -> str:
    return _REORDERING.sub("\ufffd", without_controls(squeeze(text)))


def show(text: str) -> None:
    """Prints a result to stdout, in UTF-8 whatever the locale."""
    click.echo(without_controls(text).encode(), nl=not text.endswith("\n"))


def show_json(text: str) -> None:
    show(_CONTROLS_THAT_JSON_ALLOWS.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


def say(message: str) -> None:
    """Prints a message to stderr, on one line."""
    click.echo(one_line(message), err=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")


def can_ask() -> bool:
    return sys.stdin.isatty()


def counted(number: int, one: str, several: str = "") -> str:
    return f"{number:,} {one if number == 1 else several or one + 's'}"


def say_count(shown: int, total: int, one: str, several: str = "", ending: str = ".") -> None:
    """Ends a list with its length, such as "3 findings." or "100 of 250 findings."."""
    say(("" if shown == total else f"{shown:,} of ") + counted(total, one, several) + ending)


def mark_labels(marked: dict[str, Any]) -> list[str]:
    """Returns a label for each warning on a memory, note or file, such as a conflict with another."""
    others = " ".join(other[:SHORT_ID_CHARS] for other in marked.get("conflictsWith", ()))
    return [f"conflicts with {others}" if mark == "conflict" else mark for mark in marked.get("marks", ())]


def read_text(advice: str, *, optional: bool = False) -> str:
    """Reads piped text. It never waits for input from a terminal, which would look like a hang.

    `advice` says what to do if there is no text. If it is `optional`, an empty stdin is not an error.
    """
    content = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise BadInput(f"Stdin has more than {_MOST_BYTES // MIB} MiB: send less.")
    try:
        text = decode("Stdin", content)
    except Invalid as refusal:
        raise BadInput(refusal.message) from None
    if not text.strip() and (content or not optional):
        raise BadInput(f"Nothing came on stdin: {advice}.")
    return text


def read_object(advice: str) -> dict[str, Any]:
    try:
        value = json.loads(read_text(advice))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise BadInput(f"Stdin is not valid JSON ({error.msg}: {where}): {advice}.") from None
    except (ValueError, RecursionError):
        raise BadInput(f"Stdin's JSON has too long a number or too deep a nesting: {advice}.") from None
    if not isinstance(value, dict):
        raise BadInput(f"Stdin is JSON, but not an object: {advice}.")
    return value


class BadInput(click.ClickException):
    exit_code = 2
