"""A limit on the total time that some work may take."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from memory.client.failures import Outage

T = TypeVar("T")


class Deadline:
    """Unlike a socket's timeout, this also limits the DNS lookup and an answer that arrives slowly."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0, self._end - time.monotonic())

    def run(self, work: Callable[[], T], if_late: str) -> T:
        """Runs `work` in a thread, and raises an `Outage` with the message `if_late` if time runs out."""
        results: list[T] = []
        errors: list[Exception] = []

        def attempt() -> None:
            try:
                results.append(work())
            except Exception as error:
                errors.append(error)

        thread = threading.Thread(target=attempt, daemon=True)
        thread.start()
        thread.join(self.left)
        if results:
            return results[0]
        raise errors[0] if errors else Outage(if_late)
