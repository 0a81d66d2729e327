"""Lets the import of a checkout skip the reading that the scope's last one has already done."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from memory.core.snapshot import cache
from memory.formats.imports.sources import Caller
from memory.models import Scope


class _Results(dict[bytes, bytes]):
    """Results by a hash of their call, so that no file's secrets are kept. Pickling makes each use a copy."""


@contextmanager
def reusing_results(scope: Scope) -> Iterator[Caller]:
    """Yields a caller for functions that depend only on their arguments. Unused results are dropped."""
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
