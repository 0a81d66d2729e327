"""A lock that long work can share."""

import threading


class TurnLock:
    """Whoever waits goes next. A plain lock goes straight back to a thread that takes it in a loop."""

    def __init__(self) -> None:
        self._next, self._held = threading.Lock(), threading.Lock()

    def __enter__(self) -> None:
        with self._next:
            self._held.acquire()

    def __exit__(self, *_: object) -> None:
        self._held.release()

    def locked(self) -> bool:
        return self._held.locked()
