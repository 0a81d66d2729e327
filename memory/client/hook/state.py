"""The files in which the hook keeps its state between events. Only this user can read them.

The hook can answer an event without them, so a file that cannot be read or written counts as missing.
"""

import contextlib
import hashlib
import json
import os
import sys
import time
from collections.abc import Iterator
from typing import Any

from memory.client.deadline import Deadline
from memory.client.disk import replace_file, user_folder
from memory.client.failures import Failure, Outage
from memory.formats.clients.events import Event

DAY = 86_400
# How many seconds each kind of file stays valid. Clients can resume a run for 30 days.
LIFETIMES = {"prompts": DAY, "locks": DAY, "runs": 30 * DAY, "briefings": 365 * DAY}


class CacheFile:
    """A JSON file in the user's cache. Its name is a hash of `key`, such as a server and a run."""

    def __init__(self, kind: str, *key: str) -> None:
        self._lifetime = LIFETIMES[kind]
        self.path = user_folder("cache") / kind / hashlib.sha256(json.dumps(key).encode()).hexdigest()

    @property
    def age(self) -> float:
        return time.time() - self.path.stat().st_mtime

    def load(self) -> dict[str, Any]:
        with contextlib.suppress(OSError, ValueError):
            values = json.loads(self.path.read_bytes())
            if abs(self.age) < self._lifetime and isinstance(values, dict):
                return values
        return {}

    def save(self, values: dict[str, Any]) -> bool:
        """Returns whether the file was written."""
        with contextlib.suppress(Failure):
            replace_file(self.path, json.dumps(values).encode(), private=True, durable=False)
            return True
        return False

    def can_be_written(self) -> bool:
        with contextlib.suppress(OSError):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return os.access(self.path.parent, os.W_OK)

    def drop(self) -> None:
        with contextlib.suppress(OSError):
            self.path.unlink()


class RunFiles:
    """The cache files of the run that an event belongs to. Each subagent counts as a run of its own."""

    def __init__(self, server: str, project: str, event: Event) -> None:
        run, parent = (server, project, event.session, event.subagent), (server, project, event.session, "")
        self.state, self.parent_state = CacheFile("runs", *run), CacheFile("runs", *parent)
        self.prompts, self.parent_prompts = CacheFile("prompts", *run), CacheFile("prompts", *parent)
        # The backlog may hold prompts, so it expires as soon as they do.
        self.backlog = CacheFile("prompts", "backlog", *run)
        self.lock = CacheFile("locks", *run)


def drop_expired(*kinds: str) -> None:
    for kind in kinds:
        with contextlib.suppress(OSError), os.scandir(user_folder("cache") / kind) as files:
            for file in files:
                with contextlib.suppress(OSError):
                    if time.time() - file.stat().st_mtime > LIFETIMES[kind]:
                        os.unlink(file)


@contextlib.contextmanager
def locked(lock: CacheFile, deadline: Deadline) -> Iterator[None]:
    """Lets one hook of a run work at a time. If a hook is killed, the operating system frees its lock."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            lock.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            descriptor = os.open(lock.path, os.O_RDWR | os.O_CREAT, 0o600)
            stack.callback(os.close, descriptor)
            while not _try_to_lock(descriptor):
                if not deadline.left:
                    raise Outage("Another hook of this run is still waiting for the server.")
                time.sleep(0.005)
        yield


def _try_to_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
