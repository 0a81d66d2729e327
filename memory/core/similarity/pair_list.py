"""A scope's look-alike pairs, as a value that is cheap to derive from the one before."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain

from memory.common.vocabulary import Reason
from memory.core.review.items import Item
from memory.core.snapshot.entry import Entry

Ids = tuple[str, ...]


def pair_of(reason: Reason, one: Entry, other: Entry) -> Item:
    first, second = sorted((one, other), key=lambda e: (e.learned, not e.organization, e.created))
    return Item(reason, first, second)


def _age(pair: tuple[Ids, Item]) -> tuple[list[float], Ids]:
    return [entry.created for entry in reversed(pair[1].entries)], pair[0]


@dataclass(frozen=True)
class Pairs:
    # Oldest first.
    items: dict[Ids, Item] = field(default_factory=dict)
    by_id: dict[str, frozenset[Ids]] = field(default_factory=dict)

    def _with_any(self, ids: Iterable[str]) -> set[Ids]:
        return {*chain.from_iterable(self.by_id.get(pk, ()) for pk in ids)}

    def involving(self, ids: Iterable[str]) -> list[Item]:
        return [self.items[pair] for pair in self._with_any(ids)]

    def replacing(self, changed: Collection[str], found: Mapping[Ids, Item]) -> "Pairs":
        """With `found` in place of the pairs that the `changed` had."""
        leaving = self._with_any(changed)
        if not (leaving or found):
            return self
        items, by_id = self.items.copy(), self.by_id.copy()
        for pair in leaving:
            del items[pair]
        new = sorted(found.items(), key=_age)
        in_order = not (new and items) or _age(next(reversed(items.items()))) < _age(new[0])
        items.update(new)
        added: dict[str, list[Ids]] = defaultdict(list)
        for pair in found:
            for pk in pair:
                added[pk].append(pair)
        for pk in {*chain.from_iterable(leaving), *added}:
            if left := (by_id.pop(pk, frozenset()) - leaving).union(added.get(pk, ())):
                by_id[pk] = left
        return Pairs(items if in_order else dict(sorted(items.items(), key=_age)), by_id)
