"""A clock and ids that are the same each time a sequence runs. Both break ties, so they steer the steps."""

import random
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from unittest import mock

from memory.core.runs import storing
from memory.core.snapshot.cache import forget_all


class Clock:
    def __init__(self):
        self.time = datetime(2031, 3, 14, tzinfo=UTC)

    def now(self, tz):
        return self.time

    def advance(self, **span):
        self.time += timedelta(**span)


@contextmanager
def repeatable():
    """Patched below `timezone.now` and `uuid4`, since the models' fields hold those two themselves."""
    clock, chance = Clock(), SimpleNamespace(urandom=random.Random(0).randbytes)
    with mock.patch("django.utils.timezone.datetime", clock), mock.patch("uuid.os", chance):
        try:
            yield clock
        finally:
            # The next sequence has the same ids.
            forget_all()
            storing._written_in.cache_clear()
