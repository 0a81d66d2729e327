"""Measures what a run would have cost with instruction files: all memories that apply to its files.

Memories with the same `paths` make one group, as they would make one file. A run counts each group once.
"""

import zlib
from collections import defaultdict
from collections.abc import Sequence

from memory.common.globs import covering
from memory.common.text import byte_size
from memory.core.briefing.checkouts import Checkout
from memory.core.runs.counting import COUNTED_ID_BYTES
from memory.core.snapshot.current import Snapshot
from memory.core.snapshot.entry import Entry

# The id of the group of memories that have no `paths`. Any other group's id is the CRC-32 of its paths.
_EVERYWHERE = bytes(COUNTED_ID_BYTES).hex()


def covering_groups(
    snapshot: Snapshot, checkout: Checkout, paths: Sequence[str] = (), touched: Sequence[str] = ()
) -> dict[str, int]:
    """Bytes by group id, for the unscoped group and for each group that covers `paths` but not `touched`."""

    def size_of(patterns: Sequence[str]) -> int:
        # A file that the client still loads by itself is paid for anyway, so it counts on neither side.
        return sum(
            size
            for memory, size in groups.get(patterns, ())
            if not (checkout.is_foreign(memory) or checkout.is_loaded(memory, ()))
        )

    groups = snapshot.derive("sizes by paths", lambda: _sizes_by_paths(snapshot))
    sizes = {_EVERYWHERE: size_of(()) + sum(byte_size(document.text) for document in snapshot.documents)}
    for patterns in {patterns for path in paths for patterns in groups if covering(patterns, path)}:
        if not any(covering(patterns, path) for path in touched):
            group_id = zlib.crc32(ascii(patterns).encode()).to_bytes(COUNTED_ID_BYTES).hex()
            sizes[group_id] = size_of(patterns)
    return sizes


def _sizes_by_paths(snapshot: Snapshot) -> dict[Sequence[str], list[tuple[Entry, int]]]:
    """For each group, the bytes that come from each instruction file, with one of that file's memories."""
    by_file = defaultdict(list)
    for memory in snapshot.memories:
        file = memory.origin._replace(heading="", repeat_key="", newer_key="")
        by_file[memory.paths, memory.organization, file].append(memory)
    groups = defaultdict(list)
    for memories in by_file.values():
        groups[memories[0].paths].append((memories[0], sum(byte_size(each.text) for each in memories)))
    return dict(groups.items())
