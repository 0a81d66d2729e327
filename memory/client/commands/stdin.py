"""What is piped into a command."""

import json
import sys
from typing import Any

import click

from memory.common.limits import MIB

_MOST_BYTES = 2 * MIB


def read_text(advice: str, *, optional: bool = False) -> str:
    """Refuses a terminal, where waiting would look like a hang. `advice` says what to give."""
    content = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise BadInput(f"Stdin has more than {_MOST_BYTES // MIB} MiB: send less.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput("Stdin is not UTF-8: save it as UTF-8 text and try again.") from None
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
