"""Lists of entries that are quick to filter and to reorder, even when a project has thousands.

Reading an attribute of every entry takes about a millisecond in a large project, and a briefing would need
to do it ten times. So those attributes are copied into arrays once, and a list is an array of row numbers.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import repeat
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory.core.snapshot.entry import Entry, Tier

# How many entries `no_larger_than` yields before it asks for the room again.
_ROWS_AT_ONCE = 200


class _Table:
    """The entries in the order that they have without a task, and an array for each attribute."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = sorted(entries, key=attrgetter("sort_key"))
        self.ids = [entry.id for entry in self.entries]
        self.sizes = np.array([entry.size for entry in self.entries], int)
        self.tiers = np.array([entry.tier for entry in self.entries], int)
        self.has_paths = np.array([bool(entry.paths) for entry in self.entries], bool)

    @cached_property
    def rows_by_id(self) -> dict[str, int]:
        return {pk: row for row, pk in enumerate(self.ids)}


class EntryList:
    """Some of a table's entries, in any order. Each array that it gives has an item for each entry."""

    def __init__(self, table: _Table, rows: NDArray[np.int64]) -> None:
        self._table, self._rows = table, rows

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "EntryList":
        """Lists the entries in the order that they have without a task."""
        table = _Table(entries)
        return cls(table, np.arange(len(table.entries)))

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Entry]:
        # Iterating over `data` gives plain integers one by one, so stopping early saves time.
        return map(self._table.entries.__getitem__, self._rows.data)

    def __getitem__(self, chosen: NDArray[Any]) -> "EntryList":
        """As in NumPy, `chosen` has either a boolean for each entry, or the positions of those to take."""
        return EntryList(self._table, self._rows[chosen])

    @property
    def total_bytes(self) -> int:
        """The bytes of all their bullets."""
        return int(self._table.sizes[self._rows].sum())

    @property
    def has_paths(self) -> NDArray[np.bool]:
        return self._table.has_paths[self._rows]

    def are_among(self, ids: Iterable[str]) -> NDArray[np.bool]:
        rows, is_named = self._table.rows_by_id, np.zeros(len(self._table.ids), bool)
        is_named[[rows[pk] for pk in ids if pk in rows]] = True
        return is_named[self._rows]

    def scores(self, by_id: Mapping[str, float]) -> NDArray[np.float64]:
        """Looks up each entry's score. One that has none scores zero."""
        ids = map(self._table.ids.__getitem__, self._rows.data)
        return np.fromiter(map(by_id.get, ids, repeat(0.0)), float, len(self))

    def without(self, is_unwanted: Callable[[Entry], bool]) -> "EntryList":
        return self[~np.fromiter(map(is_unwanted, self), bool, len(self))]

    def in_tier(self, tier: Tier) -> "EntryList":
        return self[self._table.tiers[self._rows] == tier]

    def no_larger_than(self, room: Callable[[], int]) -> Iterator[Entry]:
        """Yields the entries in order, without most of those that are larger than `room()`.

        The room may shrink meanwhile, so the caller must still check each entry's size.
        """
        rest = self._rows
        while len(rest := rest[self._table.sizes[rest] <= room()]):
            yield from EntryList(self._table, rest[:_ROWS_AT_ONCE])
            rest = rest[_ROWS_AT_ONCE:]
