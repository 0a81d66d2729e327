"""Asking the server in time, and what is said when that fails."""

import contextlib
from collections.abc import Callable

from memory.client.deadline import Deadline
from memory.client.destination import Destination
from memory.client.failures import Failure
from memory.client.hook.state import DAY
from memory.client.rest import Reply

START_SECONDS = 3
ACCESS_IS_GONE = (401, 403, 404)
NO_BRIEFING = "Carryover sent no briefing."
_CAUSE_CHARS = 1_000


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


def trial_briefing(to: Destination) -> str:
    """For `connect --check`. No model reads it, so it is the stable one, which leaves no receipt."""
    reply = ask(to, Deadline(START_SECONDS), lambda: to.client.get(f"{to.place()}/briefing", stable=True))
    return str(reply.data["text"])


def no_briefing(failure: Failure) -> str:
    return f"{NO_BRIEFING} {' '.join(failure.message[:_CAUSE_CHARS].split())}"


def copy_marker(seconds: float) -> str:
    return f"[Carryover is unavailable. This is a saved copy of the briefing, {_age(seconds)} old.]"


def _age(seconds: float) -> str:
    for unit, length in (("day", DAY), ("hour", 3_600), ("minute", 60)):
        if (number := int(seconds // length)) > 0:
            return f"{number} {unit}{'s' if number > 1 else ''}"
    return "less than a minute"
