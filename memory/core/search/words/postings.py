"""For each term, the numbers of the texts that have it, each with a detail, in a few bytes apiece."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from sys import getsizeof

# Most terms have only a few holders, and would take more room as objects than all their postings do.
_FEW = 16
_TERMS_A_BUCKET = 16


class Postings:
    """A term's row is its numbers, ascending, and then as many details."""

    def __init__(self) -> None:
        self._common: dict[str, array[int]] = {}
        # The other terms, by their hash: a line for each, with its row in hexadecimal.
        self._buckets = ["\n"]
        self._rare_count = 0
        self._size = 0

    def __len__(self) -> int:
        return len(self._common) + self._rare_count

    @property
    def size(self) -> int:
        return self._size + getsizeof(self._common) + getsizeof(self._buckets)

    def row(self, term: str) -> "array[int]":
        if row := self._common.get(term):
            return row
        bucket = self._buckets[hash(term) % len(self._buckets)]
        if (start := bucket.find(f"\n{term} ")) < 0:
            return array("H")
        start += len(term) + 2
        return array(bucket[start], bytes.fromhex(bucket[start + 1 : bucket.index("\n", start)]))

    def replace(self, term: str, span: range, numbers: Sequence[int], details: Sequence[int]) -> None:
        """Makes these the term's only holders within `span`."""
        old = self.row(term)
        half = len(old) // 2
        start, end = bisect_left(old, span.start, 0, half), bisect_left(old, span.stop, 0, half)
        if numbers and max(numbers[-1], max(details)) > 0xFFFF and old.typecode == "H":
            old = array("I", old)
        row = old[:start] + array(old.typecode, numbers) + old[end : half + start]
        self._put(term, row + array(old.typecode, details) + old[half + end :], had_holders=half > 0)

    def _put(self, term: str, row: "array[int]", *, had_holders: bool) -> None:
        if old := self._common.pop(term, None):
            self._size -= getsizeof(term) + getsizeof(old)
        elif had_holders:
            place = hash(term) % len(self._buckets)
            before, _, after = self._buckets[place].partition(f"\n{term} ")
            self._fill(place, before + after[after.index("\n") :])
            self._rare_count -= 1
        if len(row) > 2 * _FEW:
            self._common[term] = row
            self._size += getsizeof(term) + getsizeof(row)
        elif row:
            place = hash(term) % len(self._buckets)
            self._fill(place, f"{self._buckets[place]}{term} {row.typecode}{row.tobytes().hex()}\n")
            self._rare_count += 1
            if self._rare_count > _TERMS_A_BUCKET * len(self._buckets):
                self._spread()

    def _fill(self, place: int, bucket: str) -> None:
        self._size += getsizeof(bucket) - getsizeof(self._buckets[place])
        self._buckets[place] = bucket

    def _spread(self) -> None:
        old, self._buckets = self._buckets, ["\n"] * (2 * len(self._buckets))
        self._size -= sum(map(getsizeof, old))
        for bucket in old:
            for line in bucket.split("\n")[1:-1]:
                self._buckets[hash(line.partition(" ")[0]) % len(self._buckets)] += f"{line}\n"
        self._size += sum(map(getsizeof, self._buckets))
