"""An inverted index of short texts, and the parts that it shares with the index of files' passages."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from itertools import filterfalse

from memory.core.search.words.terms import analyse, searchable, standing_alone, words_in

# What a match of the literal `txn_id` counts for: on its own, and inside a longer name such as `old_txn_id`.
EXACT, IN_A_NAME = 2, 1

# A text's key, how often the text has a term, and the text's length.
Posting = tuple[str, int, int]


class TextIndex:
    """Titled texts by key, found by their terms."""

    def __init__(self, *, phrases: bool = True) -> None:
        """Without `phrases` it is smaller and quicker to build, but finds no neighbours and no literals."""
        self._phrases = phrases
        # For each term, how often each text has it.
        self._postings: dict[str, dict[str, int]] = defaultdict(dict)
        self._lengths: dict[str, int] = {}
        self.total_length = 0
        # Each title and text as it was given, then folded, then as its phrasing.
        self._given: dict[str, tuple[str, str]] = {}
        self._folded: dict[str, str] = {}
        self._phrasings: dict[str, str] = {}
        # How many texts have each unstemmed word, and those words by their first letter and length.
        self._word_counts = Counter[str]()
        self._shapes: dict[tuple[str, int], list[str]] = defaultdict(list)

    def add(self, key: str, title: str, text: str, about: str = "") -> None:
        """`about` has more words to find the text by."""
        self.remove(key)
        self._given[key] = (title, f"{text}\n{about}" if about else text)
        found, postings = analyse(*self._given[key]), self._postings
        for term, count in found.counts.items():
            postings[term][key] = count
        words = found.words
        for word in filterfalse(self._word_counts.__contains__, words):
            self._shapes[word[0], len(word)].append(word)
        self._word_counts.update(words)
        if self._phrases:
            self._phrasings[key] = found.phrasing
            self._folded[key] = "\n".join(map(searchable, self._given[key]))
        self._lengths[key] = found.length
        self.total_length += found.length

    def remove(self, key: str) -> None:
        if key not in self._given:
            return
        found = analyse(*self._given.pop(key))
        self.total_length -= self._lengths.pop(key)
        if self._phrases:
            del self._folded[key], self._phrasings[key]
        for word in found.words:
            self._word_counts[word] -= 1
            if not self._word_counts[word]:
                del self._word_counts[word]
                self._shapes[word[0], len(word)].remove(word)
        for term in found.counts:
            del self._postings[term][key]
            if not self._postings[term]:
                del self._postings[term]

    def words_of(self, key: str) -> set[str]:
        return set(words_in(" ".join(self._given[key])))

    def words_shaped(self, first_letter: str, length: int) -> Collection[str]:
        """The unstemmed words of this shape, for finding near spellings and inflections."""
        return self._shapes.get((first_letter, length), ())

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
