"""An inverted index, and BM25 over several of them as if they were one."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from memory.rules.search.terms import parse, searchable, standing_alone, terms

# BM25's constants. Facts are short, so repeating a word and being long both count for little.
SATURATION = 0.9
LENGTH_WEIGHT = 0.4
TITLE_BOOST = 2


class TextIndex:
    """Titled texts by key. A text is analysed by the first query after it was added."""

    def __init__(self) -> None:
        self.postings: dict[str, dict[str, int]] = {}
        self.lengths: dict[str, int] = {}
        self.total_length = 0
        self._texts: dict[str, str] = {}
        self._waiting: dict[str, tuple[str, str]] = {}

    def add(self, key: str, title: str, text: str) -> None:
        self.remove(key)
        self._waiting[key] = (title, text)

    def remove(self, key: str) -> None:
        self._waiting.pop(key, None)
        if key not in self._texts:
            return
        self.total_length -= self.lengths.pop(key)
        for term in set(terms(self._texts.pop(key))):
            del self.postings[term][key]
            if not self.postings[term]:
                del self.postings[term]

    def settle(self) -> None:
        while self._waiting:
            key, texts = self._waiting.popitem()
            title, text = map(searchable, texts)
            title_terms, text_terms = terms(title), terms(text)
            for term, count in Counter(title_terms * TITLE_BOOST + text_terms).items():
                self.postings.setdefault(term, {})[key] = count
            self._texts[key] = f"{title}\n{text}"
            self.lengths[key] = len(title_terms) + len(text_terms)
            self.total_length += self.lengths[key]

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
        step = max(self.scores.values(), default=1.0)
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
        weight = (SATURATION + 1) * math.log(1 + (text_count - holders + 0.5) / (holders + 0.5))
        for counts, lengths in postings:
            for key, count in counts.items():
                scores[key] = so_far(key, 0.0) + weight * count / (count + base + slope * lengths[key])
    literals = Counter(key for text in wanted.literals for index in indexes for key in index.holding(text))
    return Matches(scores, literals)
