"""Scoring texts for a query with BM25, over several indexes as if they were one."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.core.search.words.terms import Forms, SearchQuery
from memory.core.search.words.text_index import COUNT_BITS, MOST_COUNTED, TextIndex

# BM25's k1 and b. Memories are short, so repeating a word gains little and being long costs little.
SATURATION = 0.9
LENGTH_WEIGHT = 0.4
# The bonus for two words that are neighbours in both the query and the text, as a share of one word's weight.
NEIGHBOUR_WEIGHT = 0.25

Numbers = NDArray[np.int64]
Scores = NDArray[np.float64]


class Hits(NamedTuple):
    """Where a query's terms occur. The three arrays have an item for each term in each text that has it."""

    # The term's place in the query, the text's number in the corpus, and the term's score in that text.
    terms: Numbers
    texts: Numbers
    scores: Scores
    # Each term's weight times its rarity, in the query's order. It is zero if no text has the term.
    rarities: list[float]


class Corpus:
    """Several indexes, whose texts are numbered as one sequence."""

    def __init__(self, indexes: Sequence[TextIndex]) -> None:
        self.indexes = indexes
        # A text's number in the corpus is its number in its index, plus the start of that index.
        *self.starts, self.size = accumulate((len(index.keys) for index in indexes), initial=0)
        self.text_count = sum(index.text_count for index in indexes)

    def holder_count(self, term: str, forms: Forms) -> int:
        """How many texts have the term or one of its inflections."""
        return sum(len(index.postings(term, forms.get(term, ()))) for index in self.indexes)

    def rarity(self, holders: int) -> float:
        """The inverse document frequency of a term that this many texts have."""
        return math.log(1 + (self.text_count - holders + 0.5) / (holders + 0.5))

    def hits(
        self, weights: Mapping[str, float], forms: Forms, saturation: float, length_weight: float
    ) -> Hits:
        """Scores all the terms together, since each call to NumPy may let another thread take a turn."""
        postings = [[index.postings(term, forms.get(term, ())) for index in self.indexes] for term in weights]
        holders = [sum(map(len, of_term)) for of_term in postings]
        pairs = zip(weights.values(), holders, strict=True)
        rarities = [weight * self.rarity(count) if count else 0 for weight, count in pairs]
        every = list(chain(*postings))
        packed, terms = joined(every), np.arange(len(weights)).repeat(holders)
        texts = (packed >> COUNT_BITS) + np.array(self.starts * len(weights), int).repeat(
            list(map(len, every))
        )
        counts, lengths = packed & MOST_COUNTED, joined(index.lengths for index in self.indexes)[texts]
        total_length = sum(index.total_length for index in self.indexes) or 1
        slope = saturation * length_weight * self.text_count / total_length
        scores = (
            np.array(rarities)[terms] * counts / (counts + saturation * (1 - length_weight) + slope * lengths)
        )
        return Hits(terms, texts, scores, rarities)

    def totals(self, texts: Numbers, scores: Scores) -> Scores:
        """Adds up the scores of each text, by its number."""
        return np.asarray(np.bincount(texts, scores, self.size), float)


def joined(arrays: Iterable[Sequence[int]]) -> Numbers:
    """Joins the index's arrays, whose items are unsigned C integers, into one array for NumPy."""
    return np.frombuffer(b"".join(arrays), np.uintc).astype(np.int64)  # type: ignore[arg-type]


class Matches(NamedTuple):
    """Each text's BM25 score, and its points for matching the query's literals exactly."""

    scores: dict[str, float]
    literals: Counter[str]
    # How many more texts match, but rank too low to have been asked for.
    left_out: int

    def ranked(self) -> dict[str, float]:
        """Combine the two, so that a text with more literals always ranks above one with fewer."""
        if not self.literals:
            return self.scores
        step = max(self.scores.values(), default=0) + 1
        lifted = {key: self.scores.get(key, 0) + step * count for key, count in self.literals.items()}
        return self.scores | lifted


def match(wanted: SearchQuery, indexes: Sequence[TextIndex], most: int | None = None) -> Matches:
    """With `most`, the scores may leave out texts that rank below that place, which saves much time."""
    indexes = [index for index in indexes if index.text_count]
    corpus = Corpus(indexes)
    hits = corpus.hits(dict.fromkeys(wanted.terms, SATURATION + 1), wanted.forms, SATURATION, LENGTH_WEIGHT)
    totals = corpus.totals(hits.texts, hits.scores)
    with_starts = list(zip(indexes, corpus.starts, strict=True))
    for first, second in wanted.neighbours:
        texts = [start + each for index, start in with_starts for each in index.side_by_side(first, second)]
        if texts:
            totals[texts] += NEIGHBOUR_WEIGHT * corpus.rarity(len(texts))
    literals = Counter[str]()
    for literal in wanted.literals:
        for index in indexes:
            literals.update(index.literal_matches(literal))
    matching = int(np.count_nonzero(totals))
    # A text with a literal ranks first whatever its score, so then every score is needed.
    if most and most < matching and not literals:
        totals[totals < np.sort(totals[totals > 0])[-most]] = 0
    scores: dict[str, float] = {}
    for index, start in with_starts:
        found = np.flatnonzero(own := totals[start : start + len(index.keys)])
        scores.update(zip(map(index.keys.__getitem__, found.tolist()), own[found].tolist(), strict=True))
    return Matches(scores, literals, left_out=matching - len(scores))
