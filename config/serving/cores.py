"""Keeps each worker on a core of its own, if there is exactly one worker for each core.

Only one of a worker's threads runs Python at a time. When they are spread over several cores, most hand-overs
between them must wake another core. Under load that triples the switches between threads, and slows replies.
With fewer workers than cores, two servers on one machine could pick the same cores, so none is picked.
"""

import os
import sys
from contextlib import suppress
from typing import Any


def choose_core(arbiter: Any, worker: Any) -> None:
    """gunicorn calls this before it forks a worker, so a replacement gets the core that has become free."""
    cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
    taken = [other.core for other in arbiter.WORKERS.values()]
    worker.core = min(cores, key=taken.count) if len(cores) == arbiter.num_workers else None


def keep_to_core(worker: Any) -> None:
    """Threads that the worker starts later keep to the same core. A sandbox may forbid this, harmlessly."""
    if worker.core is not None:
        with suppress(OSError):
            os.sched_setaffinity(0, {worker.core})
