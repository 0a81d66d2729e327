"""Fetching a briefing, and the copy of it that stands in during an outage."""

import contextlib
from collections.abc import Callable
from typing import Any

from memory.cli.client import Reply
from memory.cli.destination import Destination
from memory.cli.failures import Failure
from memory.hook.deadline import Deadline
from memory.hook.state import DAY, Kept

START_SECONDS = 3
ACCESS_IS_GONE = (401, 403, 404)
_OLD_COPY = "[Carryover is unavailable. This is a saved copy of the briefing, {age} old.]"


def ask(destination: Destination, deadline: Deadline, request: Callable[[], Reply]) -> Reply:
    """A reply that has a `text`, in time."""
    address = destination.base_url
    with contextlib.suppress(KeyError, TypeError):
        reply = deadline.run(
            request, f"{address} did not answer within {deadline.seconds} s: check the server."
        )
        if isinstance(reply.data.get("text"), str):
            return reply
    raise Failure(f"{address} did not answer as Carryover does: check --base-url or CARRYOVER_URL.")


def saved_briefing(copy: Kept) -> tuple[dict[str, Any], str] | None:
    """The copy, and the line that marks it. A damaged one counts as none."""
    with contextlib.suppress(OSError):
        if isinstance((saved := copy.load()).get("text"), str):
            return saved, _OLD_COPY.format(age=_age(copy.age))
    return None


def _age(seconds: float) -> str:
    for unit, length in (("day", DAY), ("hour", 3_600), ("minute", 60)):
        if (number := int(seconds // length)) > 0:
            return f"{number} {unit}{'s' if number > 1 else ''}"
    return "less than a minute"
