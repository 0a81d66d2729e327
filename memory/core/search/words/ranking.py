"""An inverted index, and BM25 over several of them as if they were one."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from sys import getsizeof
from typing import NamedTuple, Protocol

from memory.core.search.words.terms import (
    Forms,
    Query,
    phrasing,
    searchable,
    standing_alone,
    terms,
    with_parts,
    words_in,
)
from memory.core.sizes import SLOT, WORD

# BM25's constants. Facts are short, so repeating a word and being long both count for little.
SATURATION = 0.9
LENGTH_WEIGHT = 0.4
TITLE_BOOST = 2
# What two words add, as a share of one word of their rarity, by standing together as they do in the query.
NEIGHBOUR_WEIGHT = 0.25
# What a literal counts for: `txn_id` as it stands, and inside `old_txn_id`.
EXACT, IN_A_NAME = 2, 1

# A word's first letter and its length.
Shape = tuple[str, int]
# A term, and the dict of its holders while they are few.
_TERM_BYTES = SLOT + WORD + 150
# A text's key, how often it has a term, and its length.
Posting = tuple[str, int, int]


class Words(Protocol):
    """Texts by their words. All but `source` and the changes need `settle` first."""

    total_length: int
    # What the texts' vectors take, which go when this does.
    vector_bytes: int

    @property
    def text_count(self) -> int: ...

    @property
    def term_count(self) -> int: ...

    def __contains__(self, key: str) -> bool: ...

    def source(self, key: str) -> tuple[str, str] | None: ...

    def track_changes(self) -> None: ...

    def take_changes(self) -> set[str]: ...

    def settle(self) -> None: ...

    def holder_count(self, term: str) -> int: ...

    def holders(self, term: str) -> Iterable[str]: ...

    def postings_of(self, term: str) -> Iterable[Posting]: ...

    def postings_among(self, keys: Collection[str]) -> Callable[[str], Iterable[Posting]]: ...

    def side_by_side(self, first: str, second: str) -> list[str]: ...

    def holding(self, literal: str) -> dict[str, int]: ...

    def words_of(self, key: str) -> set[str]: ...

    def list_words(self) -> None: ...

    def words_shaped(self, shape: Shape) -> Collection[str]: ...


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
        self._about: dict[str, str] = {}
        self._vocabulary: dict[Shape, Counter[str]] | None = None
        self._waiting: set[str] = set()
        self._changed: set[str] | None = None
        self._size = 0
        self.vector_bytes = 0

    @property
    def size(self) -> int:
        """In bytes, without the texts as given."""
        return self._size + _TERM_BYTES * len(self.postings) + self.vector_bytes

    def _size_of(self, key: str, term_count: int) -> int:
        return getsizeof(self._texts[key]) + getsizeof(self._phrasings[key]) + 30 * (3 + term_count)

    def add(self, key: str, title: str, text: str, about: str = "") -> None:
        """`about` has more words to find it by, which are no part of the text."""
        self.remove(key)
        if about:
            self._about[key] = about
        self.sources[key] = (title, text)
        self._waiting.add(key)

    def remove(self, key: str) -> None:
        if self._changed is not None:
            self._changed.add(key)
        if key in self.lengths:
            self._unlist(key)
        self.sources.pop(key, None)
        self._about.pop(key, None)
        self._waiting.discard(key)

    def _unlist(self, key: str) -> None:
        self.total_length -= self.lengths.pop(key)
        held = {term for text in self._fields(key) for term in terms(searchable(with_parts(text)))}
        self._size -= self._size_of(key, len(held))
        del self._texts[key], self._phrasings[key]
        self._count_words(key, -1)
        for term in held:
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
            given = self._fields(key)
            split = tuple(map(with_parts, given))
            title, text = folded = tuple(map(searchable, split))
            self._phrasings[key] = phrasing(title) + phrasing(text)
            title_terms, text_terms = terms(title), terms(text)
            counts = Counter(title_terms * TITLE_BOOST + text_terms)
            for term, count in counts.items():
                self.postings.setdefault(term, {})[key] = count
            self._texts[key] = "\n".join(folded if split == given else map(searchable, given))
            self.lengths[key] = len(title_terms) + len(text_terms)
            self.total_length += self.lengths[key]
            self._size += self._size_of(key, len(counts))
            self._count_words(key, 1)

    def _fields(self, key: str) -> tuple[str, str]:
        title, text = self.sources[key]
        return title, f"{text}\n{self._about[key]}" if key in self._about else text

    def words_of(self, key: str) -> set[str]:
        return set(words_in(" ".join(self._fields(key))))

    def vocabulary(self) -> Mapping[Shape, Counter[str]]:
        """How many texts have each word, as it is written. Kept from the first call on."""
        if self._vocabulary is None:
            self._vocabulary = defaultdict(Counter)
            for word, count in Counter(word for key in self.lengths for word in self.words_of(key)).items():
                self._vocabulary[word[0], len(word)][word] = count
                self._size += SLOT + WORD
        return self._vocabulary

    def _count_words(self, key: str, change: int) -> None:
        if self._vocabulary is None:
            return
        for word in self.words_of(key):
            counts = self._vocabulary[word[0], len(word)]
            self._size += (SLOT + WORD) * (word not in counts)
            counts[word] += change
            if not counts[word]:
                del counts[word]
                self._size -= SLOT + WORD

    def list_words(self) -> None:
        self.vocabulary()

    def words_shaped(self, shape: Shape) -> Collection[str]:
        return self.vocabulary().get(shape, ())

    def source(self, key: str) -> tuple[str, str] | None:
        return self.sources.get(key)

    def __contains__(self, key: str) -> bool:
        return key in self.sources

    @property
    def text_count(self) -> int:
        return len(self.lengths)

    @property
    def term_count(self) -> int:
        return len(self.postings)

    def holder_count(self, term: str) -> int:
        return len(self.postings.get(term, ()))

    def holders(self, term: str) -> Iterable[str]:
        return self.postings.get(term, ())

    def postings_of(self, term: str) -> Iterable[Posting]:
        counts = self.postings.get(term, {})
        return zip(counts, counts.values(), map(self.lengths.__getitem__, counts), strict=True)

    def postings_among(self, keys: Collection[str]) -> Callable[[str], Iterable[Posting]]:
        def postings_of(term: str) -> list[Posting]:
            counts = self.postings.get(term, {})
            return [(key, counts[key], self.lengths[key]) for key in counts.keys() & keys]

        return postings_of

    def side_by_side(self, first: str, second: str) -> list[str]:
        phrase = f" {first} {second} "
        with_both = self.postings.get(first, {}).keys() & self.postings.get(second, {}).keys()
        return [key for key in with_both if phrase in self._phrasings[key]]

    def holding(self, literal: str) -> dict[str, int]:
        return literal_counts(literal, self._texts.items())


def literal_counts(literal: str, texts: Iterable[tuple[str, str]]) -> dict[str, int]:
    """What it counts for in each folded text that has it, other than as part of a longer word or number."""
    whole = re.compile(standing_alone(literal))
    exact = re.compile(rf"(?<!\w[-_]){whole.pattern}(?![-_]\w)")
    return {
        key: EXACT if exact.search(text, start) else IN_A_NAME
        for key, text in texts
        if literal in text and whole.search(text, start := text.find(literal))
    }


class Matches(NamedTuple):
    """By key: the BM25 score, and what the query's literals count for in the text."""

    scores: dict[str, float]
    literals: Counter[str]

    def ranked(self) -> dict[str, float]:
        """Scores in which one more literal outweighs any words."""
        if not self.literals:
            return self.scores
        step = max(self.scores.values(), default=0) + 1
        lifted = {key: self.scores.get(key, 0) + step * count for key, count in self.literals.items()}
        return self.scores | lifted


def match(wanted: Query, indexes: Sequence[Words]) -> Matches:
    for index in indexes:
        index.settle()
    text_count = sum(index.text_count for index in indexes)
    base = SATURATION * (1 - LENGTH_WEIGHT)
    slope = SATURATION * LENGTH_WEIGHT * text_count / (sum(index.total_length for index in indexes) or 1)
    scores: dict[str, float] = {}
    so_far = scores.get
    for term in wanted.terms:
        weight = (SATURATION + 1) * rarity(holder_count(term, wanted.forms, indexes), text_count)
        for index in indexes:
            for key, count, length in postings_with_forms(term, wanted.forms, index.postings_of):
                scores[key] = so_far(key, 0.0) + weight * count / (count + base + slope * length)
    for first, second in wanted.neighbours:
        keys = [key for index in indexes for key in index.side_by_side(first, second)]
        bonus = NEIGHBOUR_WEIGHT * rarity(len(keys), text_count)
        for key in keys:
            scores[key] += bonus
    literals = Counter[str]()
    for literal in wanted.literals:
        for index in indexes:
            literals.update(index.holding(literal))
    return Matches(scores, literals)


def holder_count(term: str, forms: Forms, indexes: Iterable[Words]) -> int:
    """How many texts have it, in any form."""
    if term not in forms:
        return sum(index.holder_count(term) for index in indexes)
    return sum(len(set().union(*map(index.holders, forms[term]))) for index in indexes)


def postings_with_forms(
    term: str, forms: Forms, read: Callable[[str], Iterable[Posting]]
) -> Iterable[Posting]:
    """As if all its forms were one word."""
    if term not in forms:
        return read(term)
    counts = Counter[tuple[str, int]]()
    for form in forms[term]:
        for key, count, length in read(form):
            counts[key, length] += count
    return [(key, count, length) for (key, length), count in counts.items()]


def rarity(holders: int, text_count: int) -> float:
    return math.log(1 + (text_count - holders + 0.5) / (holders + 0.5))
