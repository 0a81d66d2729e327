"""Printing. Results go to stdout and messages to stderr, and stored text never steers the terminal."""

import re
import sys
from collections.abc import Iterable
from typing import Any

import click

from memory.common.text import squeeze

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
_CONTROLS_THAT_JSON_ALLOWS = re.compile("[\x7f-\x9f]")


def inert(text: str) -> str:
    """One character for another, so that a text within a size limit stays within it."""
    return _CONTROLS.sub("\ufffd", text)


def one_line(text: str) -> str:
    return _REORDERING.sub("\ufffd", inert(squeeze(text)))


def show(text: str) -> None:
    """A result, in UTF-8 whatever the locale."""
    click.echo(inert(text).encode(), nl=not text.endswith("\n"))


def show_json(text: str) -> None:
    show(_CONTROLS_THAT_JSON_ALLOWS.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


def say(message: str) -> None:
    click.echo(one_line(message), err=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")


def can_ask() -> bool:
    return sys.stdin.isatty()


def counted(number: int, one: str, several: str = "") -> str:
    return f"{number:,} {one if number == 1 else several or one + 's'}"


def mark_labels(marked: dict[str, Any]) -> list[str]:
    """What puts a memory, note or file in doubt, in words."""
    others = " ".join(other[:8] for other in marked.get("conflictsWith", ()))
    return [f"conflicts with {others}" if mark == "conflict" else mark for mark in marked.get("marks", ())]
