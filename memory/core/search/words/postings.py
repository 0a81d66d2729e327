"""Compact storage of which passages have each term, with one more number (a "detail") for each passage."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence

# A term in this many passages or fewer is rare. Most terms are, and a Python object for each would take more
# memory than its postings. So rare terms share strings, as described in `Postings`.
_FEW = 16
_TERMS_A_BUCKET = 16


class Postings:
    """A term's row has the numbers of its passages in ascending order, followed by their details."""

    def __init__(self) -> None:
        self._common: dict[str, array[int]] = {}
        # A hash table of the rare terms. A bucket has one line for each term, with its row in hexadecimal.
        self._buckets = ["\n"]
        self._rare_count = 0

    def __len__(self) -> int:
        return len(self._common) + self._rare_count

    def row(self, term: str) -> "array[int]":
        if row := self._common.get(term):
            return row
        bucket = self._buckets[hash(term) % len(self._buckets)]
        if (start := bucket.find(f"\n{term} ")) < 0:
            return array("H")
        start += len(term) + 2
        return array(bucket[start], bytes.fromhex(bucket[start + 1 : bucket.index("\n", start)]))

    def replace(self, term: str, span: range, numbers: Sequence[int], details: Sequence[int]) -> None:
        """Replace the part of the term's row whose passage numbers are within `span`."""
        old = self.row(term)
        half = len(old) // 2
        start, end = bisect_left(old, span.start, 0, half), bisect_left(old, span.stop, 0, half)
        if numbers and max(numbers[-1], max(details)) > 0xFFFF and old.typecode == "H":
            old = array("I", old)
        row = old[:start] + array(old.typecode, numbers) + old[end : half + start]
        self._put(term, row + array(old.typecode, details) + old[half + end :], had_holders=half > 0)

    def _put(self, term: str, row: "array[int]", *, had_holders: bool) -> None:
        if not self._common.pop(term, None) and had_holders:
            place = hash(term) % len(self._buckets)
            before, _, after = self._buckets[place].partition(f"\n{term} ")
            self._buckets[place] = before + after[after.index("\n") :]
            self._rare_count -= 1
        if len(row) > 2 * _FEW:
            self._common[term] = row
        elif row:
            place = hash(term) % len(self._buckets)
            self._buckets[place] += f"{term} {row.typecode}{row.tobytes().hex()}\n"
            self._rare_count += 1
            if self._rare_count > _TERMS_A_BUCKET * len(self._buckets):
                self._double_buckets()

    def _double_buckets(self) -> None:
        old, self._buckets = self._buckets, ["\n"] * (2 * len(self._buckets))
        for bucket in old:
            for line in bucket.split("\n")[1:-1]:
                self._buckets[hash(line.partition(" ")[0]) % len(self._buckets)] += f"{line}\n"
