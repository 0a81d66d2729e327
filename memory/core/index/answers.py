"""Answers that follow from a snapshot alone, kept so that many agents asking alike cost one."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar
from weakref import ref

from memory.core.index.snapshots import Snapshot

Answer = TypeVar("Answer")

_KEPT_A_WORKER = 64


def answer_once(now: Snapshot, question: Hashable, answer: Callable[[], Answer]) -> Answer:
    """`question` names all else that the answer depends on. It has to be small, and nobody may change it."""
    place = _place(ref(now), question)
    if not place:
        place[:] = [answer()]
    found: Answer = place[0]
    return found


@lru_cache(maxsize=_KEPT_A_WORKER)
def _place(snapshot: object, question: Hashable) -> list[Any]:
    return []
