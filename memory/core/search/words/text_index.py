"""An inverted index of short texts, and the parts that it shares with the index of files' passages."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable

from memory.core.search.words.terms import phrasing, searchable, standing_alone, terms, with_parts, words_in

# A word in a title counts this many times.
TITLE_BOOST = 2
# What a match of the literal `txn_id` counts for: on its own, and inside a longer name such as `old_txn_id`.
EXACT, IN_A_NAME = 2, 1

# A word's first letter and its length.
Shape = tuple[str, int]
# A text's key, how often the text has a term, and the text's length.
Posting = tuple[str, int, int]


class Vocabulary:
    """The unstemmed words of an index, grouped by shape, for finding near spellings and inflections."""

    def __init__(self, texts: Iterable[set[str]]) -> None:
        # To save memory, each shape has its words in one string, and how many texts have each in an array.
        self._shapes: dict[Shape, tuple[str, array[int]]] = {}
        self.count(texts, 1)

    def count(self, texts: Iterable[set[str]], change: int) -> None:
        """Add (1) or subtract (-1) the words of some texts."""
        shaped: dict[Shape, Counter[str]] = defaultdict(Counter)
        for words in texts:
            for word in words:
                shaped[word[0], len(word)][word] += change
        for shape, counts in shaped.items():
            if old := self._shapes.pop(shape, None):
                counts.update(dict(zip(old[0].split(" "), old[1], strict=True)))
            if left := +counts:
                self._shapes[shape] = (" ".join(left), array("I", left.values()))

    def shaped(self, shape: Shape) -> list[str]:
        return self._shapes[shape][0].split(" ") if shape in self._shapes else []


class TextIndex:
    """Titled texts by key. Adding a text is cheap, because `settle` analyses it later, before a query."""

    def __init__(self) -> None:
        # For each term, how often each text has it.
        self._postings: dict[str, dict[str, int]] = {}
        self._lengths: dict[str, int] = {}
        self.total_length = 0
        # Each title and text as it was given, then as `searchable` and as `phrasing` return it.
        self._given: dict[str, tuple[str, str]] = {}
        self._folded: dict[str, str] = {}
        self._phrasings: dict[str, str] = {}
        self._vocabulary: Vocabulary | None = None
        self._waiting: set[str] = set()

    def add(self, key: str, title: str, text: str, about: str = "") -> None:
        """`about` has more words to find the text by."""
        self.remove(key)
        self._given[key] = (title, f"{text}\n{about}" if about else text)
        self._waiting.add(key)

    def remove(self, key: str) -> None:
        if key in self._lengths:
            self.total_length -= self._lengths.pop(key)
            del self._folded[key], self._phrasings[key]
            if self._vocabulary:
                self._vocabulary.count([self.words_of(key)], -1)
            for term in {term for text in self._given[key] for term in terms(searchable(with_parts(text)))}:
                del self._postings[term][key]
                if not self._postings[term]:
                    del self._postings[term]
        self._given.pop(key, None)
        self._waiting.discard(key)

    def settle(self) -> None:
        """Analyse the texts that have been added. The methods below need this to be called first."""
        if self._vocabulary:
            self._vocabulary.count(map(self.words_of, self._waiting), 1)
        while self._waiting:
            key = self._waiting.pop()
            given = self._given[key]
            split = tuple(map(with_parts, given))
            title, text = folded = tuple(map(searchable, split))
            self._phrasings[key] = phrasing(title) + phrasing(text)
            title_terms, text_terms = terms(title), terms(text)
            for term, count in Counter(title_terms * TITLE_BOOST + text_terms).items():
                self._postings.setdefault(term, {})[key] = count
            self._folded[key] = "\n".join(folded if split == given else map(searchable, given))
            self._lengths[key] = len(title_terms) + len(text_terms)
            self.total_length += self._lengths[key]

    def words_of(self, key: str) -> set[str]:
        return set(words_in(" ".join(self._given[key])))

    def vocabulary(self) -> Vocabulary:
        """It is built on first use, because only misspelt and non-English queries need it."""
        self._vocabulary = self._vocabulary or Vocabulary(map(self.words_of, self._lengths))
        return self._vocabulary

    def __contains__(self, key: str) -> bool:
        return key in self._given

    @property
    def text_count(self) -> int:
        return len(self._lengths)

    @property
    def term_count(self) -> int:
        return len(self._postings)

    def holder_count(self, term: str) -> int:
        return len(self._postings.get(term, ()))

    def holders(self, term: str) -> Iterable[str]:
        """The keys of the texts that have this term."""
        return self._postings.get(term, ())

    def postings_of(self, term: str) -> Iterable[Posting]:
        counts = self._postings.get(term, {})
        return zip(counts, counts.values(), map(self._lengths.__getitem__, counts), strict=True)

    def postings_among(self, keys: Collection[str]) -> Callable[[str], Iterable[Posting]]:
        """A version of `postings_of` that covers only these texts."""

        def postings_of(term: str) -> list[Posting]:
            counts = self._postings.get(term, {})
            return [(key, counts[key], self._lengths[key]) for key in counts.keys() & keys]

        return postings_of

    def side_by_side(self, first: str, second: str) -> list[str]:
        """The keys of the texts in which `second` follows `first`, with only stop words between."""
        phrase = f" {first} {second} "
        with_both = self._postings.get(first, {}).keys() & self._postings.get(second, {}).keys()
        return [key for key in with_both if phrase in self._phrasings[key]]

    def literal_matches(self, literal: str) -> dict[str, int]:
        return literal_counts(literal, self._folded.items())


def literal_counts(literal: str, texts: Iterable[tuple[str, str]]) -> dict[str, int]:
    """Score each folded text that has the literal as `EXACT` or `IN_A_NAME`. Partial words do not match."""
    whole = re.compile(standing_alone(literal))
    exact = re.compile(rf"(?<!\w[-_]){whole.pattern}(?![-_]\w)")
    return {
        key: EXACT if exact.search(text, start) else IN_A_NAME
        for key, text in texts
        if literal in text and whole.search(text, start := text.find(literal))
    }
