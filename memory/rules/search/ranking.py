"""An inverted index, and BM25 over several of them as if they were one."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from memory.rules.search.terms import parse, phrasing, searchable, standing_alone, terms, with_parts

# BM25's constants. Facts are short, so repeating a word and being long both count for little.
SATURATION = 0.9
LENGTH_WEIGHT = 0.4
TITLE_BOOST = 2
# What two words add, as a share of one word of their rarity, by standing together as they do in the query.
NEIGHBOUR_WEIGHT = 0.25


class TextIndex:
    """Titled texts by key. A text is analysed by the first query after it was added."""

    def __init__(self) -> None:
        self.postings: dict[str, dict[str, int]] = {}
        self.lengths: dict[str, int] = {}
        self.total_length = 0
        self._texts: dict[str, str] = {}
        self._phrasings: dict[str, str] = {}
        # Each title and text as given.
        self.sources: dict[str, tuple[str, str]] = {}
        self._waiting: set[str] = set()
        self._changed: set[str] | None = None

    def add(self, key: str, title: str, text: str) -> None:
        self.remove(key)
        self.sources[key] = (title, text)
        self._waiting.add(key)

    def remove(self, key: str) -> None:
        if self._changed is not None:
            self._changed.add(key)
        source = self.sources.pop(key, ())
        self._waiting.discard(key)
        if self._phrasings.pop(key, None) is None:
            return
        self.total_length -= self.lengths.pop(key)
        del self._texts[key]
        for term in {term for text in source for term in terms(searchable(with_parts(text)))}:
            del self.postings[term][key]
            if not self.postings[term]:
                del self.postings[term]

    def track_changes(self) -> None:
        """From here on `take_changes` names what was added or removed, starting with all that is there."""
        self._changed = set(self.sources)

    def take_changes(self) -> set[str]:
        changed, self._changed = self._changed or set(), set()
        return changed

    def settle(self) -> None:
        while self._waiting:
            key = self._waiting.pop()
            title, text = (searchable(with_parts(text)) for text in self.sources[key])
            self._phrasings[key] = phrasing(title) + phrasing(text)
            title_terms, text_terms = terms(title), terms(text)
            for term, count in Counter(title_terms * TITLE_BOOST + text_terms).items():
                self.postings.setdefault(term, {})[key] = count
            self._texts[key] = "\n".join(map(searchable, self.sources[key]))
            self.lengths[key] = len(title_terms) + len(text_terms)
            self.total_length += self.lengths[key]

    def side_by_side(self, first: str, second: str) -> list[str]:
        phrase = f" {first} {second} "
        with_both = self.postings.get(first, {}).keys() & self.postings.get(second, {}).keys()
        return [key for key in with_both if phrase in self._phrasings[key]]

    def holding(self, literal: str) -> list[str]:
        """The keys of texts that have `literal`, other than as part of a longer word or number."""
        whole = re.compile(standing_alone(literal))
        return [key for key, text in self._texts.items() if literal in text and whole.search(text)]


class Matches(NamedTuple):
    """By key: the BM25 score, and how many of the query's literals the text holds."""

    scores: dict[str, float]
    literals: Counter[str]

    def ranked(self) -> dict[str, float]:
        """Scores in which one more literal outweighs any words."""
        if not self.literals:
            return self.scores
        step = max(self.scores.values(), default=0) + 1
        lifted = {key: self.scores.get(key, 0) + step * count for key, count in self.literals.items()}
        return self.scores | lifted


def match(query: str, indexes: Sequence[TextIndex]) -> Matches:
    wanted = parse(query)
    for index in indexes:
        index.settle()
    text_count = sum(len(index.lengths) for index in indexes)
    base = SATURATION * (1 - LENGTH_WEIGHT)
    slope = SATURATION * LENGTH_WEIGHT * text_count / (sum(index.total_length for index in indexes) or 1)
    scores: dict[str, float] = {}
    so_far = scores.get
    for term in wanted.terms:
        postings = [(index.postings.get(term, {}), index.lengths) for index in indexes]
        holders = sum(len(counts) for counts, _ in postings)
        weight = (SATURATION + 1) * rarity(holders, text_count)
        for counts, lengths in postings:
            for key, count in counts.items():
                scores[key] = so_far(key, 0.0) + weight * count / (count + base + slope * lengths[key])
    for first, second in wanted.neighbours:
        keys = [key for index in indexes for key in index.side_by_side(first, second)]
        bonus = NEIGHBOUR_WEIGHT * rarity(len(keys), text_count)
        for key in keys:
            scores[key] += bonus
    literals = Counter(key for text in wanted.literals for index in indexes for key in index.holding(text))
    return Matches(scores, literals)


def rarity(holders: int, text_count: int) -> float:
    return math.log(1 + (text_count - holders + 0.5) / (holders + 0.5))
