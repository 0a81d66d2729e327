"""Scoring texts for a query with BM25, over several indexes as if they were one."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from memory.core.search.words.passage_index import PassageIndex
from memory.core.search.words.terms import Forms, SearchQuery
from memory.core.search.words.text_index import Posting, TextIndex

# BM25's k1 and b. Memories are short, so repeating a word gains little and being long costs little.
SATURATION = 0.9
LENGTH_WEIGHT = 0.4
# The bonus for two words that are neighbours in both the query and the text, as a share of one word's weight.
NEIGHBOUR_WEIGHT = 0.25

# The two kinds of index answer the same questions.
Words = TextIndex | PassageIndex


class Bm25:
    def __init__(self, indexes: Sequence[Words], saturation: float, length_weight: float) -> None:
        self._text_count = sum(index.text_count for index in indexes)
        total_length = sum(index.total_length for index in indexes) or 1
        self._base = saturation * (1 - length_weight)
        self._slope = saturation * length_weight * self._text_count / total_length

    def rarity(self, holders: int) -> float:
        """The inverse document frequency of a term that this many texts have."""
        return math.log(1 + (self._text_count - holders + 0.5) / (holders + 0.5))

    def add_term(self, scores: dict[str, float], weight: float, postings: Iterable[Posting]) -> None:
        """Add one term's score to each text that has it. `weight` should include the term's rarity."""
        base, slope, so_far = self._base, self._slope, scores.get
        for key, count, length in postings:
            scores[key] = so_far(key, 0.0) + weight * count / (count + base + slope * length)


class Matches(NamedTuple):
    """Each text's BM25 score, and its points for matching the query's literals exactly."""

    scores: dict[str, float]
    literals: Counter[str]

    def ranked(self) -> dict[str, float]:
        """Combine the two, so that a text with more literals always ranks above one with fewer."""
        if not self.literals:
            return self.scores
        step = max(self.scores.values(), default=0) + 1
        lifted = {key: self.scores.get(key, 0) + step * count for key, count in self.literals.items()}
        return self.scores | lifted


def match(wanted: SearchQuery, indexes: Sequence[Words]) -> Matches:
    indexes = [index for index in indexes if index.text_count]
    bm25, scores = Bm25(indexes, SATURATION, LENGTH_WEIGHT), dict[str, float]()
    for term in wanted.terms:
        weight = (SATURATION + 1) * bm25.rarity(holder_count(term, wanted.forms, indexes))
        for index in indexes:
            bm25.add_term(scores, weight, postings_with_forms(term, wanted.forms, index.postings_of))
    for first, second in wanted.neighbours:
        keys = [key for index in indexes for key in index.side_by_side(first, second)]
        bonus = NEIGHBOUR_WEIGHT * bm25.rarity(len(keys))
        for key in keys:
            scores[key] += bonus
    literals = Counter[str]()
    for literal in wanted.literals:
        for index in indexes:
            literals.update(index.literal_matches(literal))
    return Matches(scores, literals)


def holder_count(term: str, forms: Forms, indexes: Iterable[Words]) -> int:
    """How many texts have the term or one of its inflections."""
    if term not in forms:
        return sum(index.holder_count(term) for index in indexes)
    return sum(len(set().union(*map(index.holders, forms[term]))) for index in indexes)


def postings_with_forms(
    term: str, forms: Forms, read: Callable[[str], Iterable[Posting]]
) -> Iterable[Posting]:
    """The term's postings, counting all its inflections as the same word."""
    if term not in forms:
        return read(term)
    counts = Counter[tuple[str, int]]()
    for form in forms[term]:
        for key, count, length in read(form):
            counts[key, length] += count
    return [(key, count, length) for (key, length), count in counts.items()]
