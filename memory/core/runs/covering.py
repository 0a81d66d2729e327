"""Measures what a run would have cost with instruction files: each memory that covers its files, whole.

Memories with the same `paths` make one group, as they would make one file. A run counts each group once.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from memory.common.globs import covering
from memory.common.text import byte_size
from memory.core.briefing.checkouts import Checkout
from memory.core.snapshot.current import Snapshot
from memory.core.snapshot.entry import Entry

# The id of the group of memories that have no `paths`. A group's id is 8 hex digits, to fit `Run.counted`.
_EVERYWHERE = "00000000"


def covering_groups(
    snapshot: Snapshot, checkout: Checkout, paths: Sequence[str] = (), touched: Sequence[str] = ()
) -> dict[str, int]:
    """The bytes of the group that applies everywhere, and of each that covers `paths` but not `touched`."""

    def covers(patterns: Sequence[str], files: Sequence[str]) -> bool:
        return any(covering(patterns, file) for file in files)

    def is_counted(memory: Entry) -> bool:
        # A file that the client still loads by itself is paid for anyway, so it counts on neither side.
        return not (checkout.is_foreign(memory) or checkout.is_loaded(memory, ()))

    sizes = Counter({_EVERYWHERE: sum(byte_size(document.text) for document in snapshot.documents)})
    for memory, size in snapshot.derive("sizes by file", lambda: _sizes_by_file(snapshot)):
        if not memory.paths:
            sizes[_EVERYWHERE] += size * is_counted(memory)
        elif paths and covers(memory.paths, paths) and not covers(memory.paths, touched):
            sizes[f"{zlib.crc32(ascii(memory.paths).encode()):08x}"] += size * is_counted(memory)
    return sizes


def _sizes_by_file(snapshot: Snapshot) -> list[tuple[Entry, int]]:
    """Adds up the memories that have the same paths and come from the same file. One stands for them all."""
    alike = defaultdict(list)
    for memory in snapshot.memories:
        file = memory.origin._replace(heading="", repeat_key="", newer_key="")
        alike[memory.paths, memory.organization, file].append(memory)
    return [(same[0], sum(byte_size(memory.text) for memory in same)) for same in alike.values()]
