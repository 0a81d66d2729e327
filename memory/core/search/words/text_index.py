"""An inverted index of texts: for each term, the texts that have it."""

import re
from array import array
from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import partial, reduce
from itertools import filterfalse

import numpy as np

from memory.core.search.words.terms import analyse, searchable, standing_alone, symbol, terms, words_in

# What a match of the literal `txn_id` counts for: on its own, and inside a longer name such as `old_txn_id`.
EXACT, IN_A_NAME = 2, 1

# A posting is one integer. Its lowest bits say how often a text has a term, and the others hold the text's
# number. That takes a tenth of the memory of a dictionary's item, and NumPy can read it without a loop.
COUNT_BITS = 8
MOST_COUNTED = 2**COUNT_BITS - 1
_NO_POSTINGS = array("I")


def source_of(key: str) -> str:
    """A text's key is the id of its memory or file. For a part of one, a colon and an offset follow."""
    return key.partition(":")[0]


def _includes(postings: Sequence[int], number: int) -> bool:
    """Whether the postings have one for the text with this number."""
    place = bisect_left(postings, number << COUNT_BITS)
    return place < len(postings) and postings[place] >> COUNT_BITS == number


class TextIndex:
    """Titled texts, found by their terms. Each has a number, which a later text reuses once it is removed."""

    def __init__(self, *, phrases: bool = True) -> None:
        """Without `phrases` it is smaller and quicker to build, but finds no neighbours and no literals."""
        self._phrases = phrases
        # These three are by number: each text's key, its length, and the number of its source's first part.
        self.keys: list[str] = []
        self.lengths = array("I")
        self.first_parts = array("I")
        # The numbers of each memory's or file's texts, by its id.
        self.parts: dict[str, list[int]] = {}
        self.total_length = 0
        self._free_numbers: list[int] = []
        # Each term's postings, in ascending order.
        self._postings: dict[str, array[int]] = defaultdict(partial(array, "I"))
        # Each text's title, body and further words as they were given, and its `Analysis.phrasing`.
        self._given: dict[int, tuple[str, str, str]] = {}
        self._phrasings: dict[int, str] = {}
        # The texts whose terms lack one of their words, because splitting a name like `fooBar™` changed it.
        self._irregular: set[int] = set()
        # How many texts have each unstemmed word, and those words by their first letter and length.
        self._word_counts = Counter[str]()
        self._shapes: dict[tuple[str, int], list[str]] = defaultdict(list)

    def add(self, key: str, title: str, text: str, about: str = "") -> int:
        """Adds a text with a new key, and returns its number. `about` has more words to find it by."""
        number = self._new_number()
        self._given[number] = (title, text, about)
        parts = self.parts.setdefault(source_of(key), [])
        parts.append(number)
        found, postings = analyse(*self._title_and_text(number)), self._postings
        self.keys[number], self.lengths[number], self.first_parts[number] = key, found.length, parts[0]
        self.total_length += found.length
        # Appending is quicker, and keeps the order if no text has a higher number.
        insert = array.append if number == len(self.keys) - 1 else insort
        shifted = number << COUNT_BITS
        for term, count in found.counts.items():
            insert(postings[term], shifted + (count if count < MOST_COUNTED else MOST_COUNTED))
        words = found.words
        for word in filterfalse(self._word_counts.__contains__, words):
            self._shapes[word[0], len(word)].append(word)
        self._word_counts.update(words)
        if self._phrases:
            self._phrasings[number] = found.phrasing
            whole = f"{title} {text} {about}"
            if not whole.isascii() and not words.issuperset(words_in(whole, parts=False)):
                self._irregular.add(number)
        return number

    def _new_number(self) -> int:
        if self._free_numbers:
            return self._free_numbers.pop()
        self.keys.append("")
        self.lengths.append(0)
        self.first_parts.append(0)
        return len(self.keys) - 1

    def remove(self, source_id: str) -> None:
        """Removes every text of this memory or file."""
        for number in self.parts.pop(source_id, ()):
            found = analyse(*self._title_and_text(number))
            for term in found.counts:
                postings = self._postings[term]
                del postings[bisect_left(postings, number << COUNT_BITS)]
                if not postings:
                    del self._postings[term]
            for word in found.words:
                self._word_counts[word] -= 1
                if not self._word_counts[word]:
                    del self._word_counts[word]
                    self._shapes[word[0], len(word)].remove(word)
            del self._given[number]
            self._phrasings.pop(number, None)
            self._irregular.discard(number)
            self.total_length -= found.length
            self._free_numbers.append(number)

    def _title_and_text(self, number: int) -> tuple[str, str]:
        title, text, about = self._given[number]
        return title, f"{text}\n{about}" if about else text

    def texts_of(self, source_id: str) -> list[tuple[str, str, str]]:
        """The key, title and body of each text of a memory or a file."""
        return [(self.keys[number], *self._given[number][:2]) for number in self.parts.get(source_id, ())]

    def words_of(self, number: int) -> set[str]:
        return set(words_in(" ".join(self._given[number])))

    def words_shaped(self, first_letter: str, length: int) -> Collection[str]:
        """The unstemmed words of this shape, for finding near spellings and inflections."""
        return self._shapes.get((first_letter, length), ())

    @property
    def text_count(self) -> int:
        return len(self._given)

    @property
    def term_count(self) -> int:
        return len(self._postings)

    def postings(self, term: str, forms: Sequence[str] = ()) -> "array[int]":
        """The term's postings. If it has `forms`, which are its inflections, they count as the same word."""
        if not forms:
            return self._postings.get(term, _NO_POSTINGS)
        counts = Counter[int]()
        for posting in (posting for form in forms for posting in self.postings(form)):
            counts[posting & ~MOST_COUNTED] += posting & MOST_COUNTED
        return array("I", [shifted + min(count, MOST_COUNTED) for shifted, count in counts.items()])

    def holders(self, term: str) -> list[str]:
        """The keys of the texts that have this term."""
        return [self.keys[number] for number in self.having(term)]

    def having(self, *wanted: str) -> list[int]:
        """The numbers of the texts that have all of these terms."""
        postings = sorted(map(self.postings, wanted), key=len)
        if not postings[0]:
            return []
        numbers = (np.array(each) >> COUNT_BITS for each in postings)
        return list(reduce(partial(np.intersect1d, assume_unique=True), numbers).tolist())

    def side_by_side(self, first: str, second: str) -> list[int]:
        """The numbers of the texts in which `second` follows `first`, with only stop words between."""
        phrase, phrasings = symbol(first) + symbol(second), self._phrasings
        rarer, other = sorted(map(self.postings, (first, second)), key=len)
        numbers = [each >> COUNT_BITS for each in rarer if phrase in phrasings[each >> COUNT_BITS]]
        # Two terms can share a symbol, so check that the text really has the other term.
        return [number for number in numbers if _includes(other, number)]

    def literal_matches(self, literal: str) -> dict[str, int]:
        """Scores each text that has the literal as `EXACT` or `IN_A_NAME`. Partial words do not match."""
        texts = [(key, text) for key, text in self._may_contain(literal) if literal in text]
        if not texts:
            # Compiling these two patterns takes longer than a whole search usually does.
            return {}
        whole = re.compile(standing_alone(literal))
        exact = re.compile(rf"(?<!\w[-_]){whole.pattern}(?![-_]\w)")
        return {
            key: EXACT if exact.search(text, start) else IN_A_NAME
            for key, text in texts
            if whole.search(text, start := text.find(literal))
        }

    def _may_contain(self, literal: str) -> Iterable[tuple[str, str]]:
        """The keys and folded texts of those that have all the literal's words. Folding them all is slow."""
        wanted, longest = terms(literal), max(literal.split(), key=len)
        for number in {*self.having(*wanted), *self._irregular} if wanted else self._given:
            given = " ".join(self._given[number])
            if not given.isascii() or longest in given.lower():
                yield self.keys[number], "\n".join(map(searchable, self._title_and_text(number)))
