"""Caches the parsed files of a scope's last checkout import, so that the next parses only what changed."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from memory.core.snapshot import cache
from memory.formats.imports.sources import Caller
from memory.models import Scope


class _Results(dict[bytes, bytes]):
    """Results are pickled, so each use gets a copy. Keys are hashes, since arguments may hold secrets."""


@contextmanager
def reusing_results(scope: Scope) -> Iterator[Caller]:
    """Yields a function that calls a pure function through the cache. Results that go unused are dropped."""
    key = ("import", scope.pk)
    kept, used = cache.get(key, _Results), {}

    def call(function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
        digest = hashlib.sha256(pickle.dumps((function, arguments, named))).digest()
        used[digest] = kept.get(digest) or pickle.dumps(function(*arguments, **named))
        return pickle.loads(used[digest])

    yield call
    kept.clear()
    kept.update(used)
    cache.keep(key, kept, cache.estimated_bytes(len(used)) + sum(map(len, used.values())))
