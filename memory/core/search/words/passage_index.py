"""The passages of files by their words. It answers as a `TextIndex` of them would, in far less memory."""

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count, repeat
from operator import rshift
from sys import getsizeof

from memory.core.search.words.cut_files import CutFile, CutFiles
from memory.core.search.words.postings import Postings
from memory.core.search.words.ranking import TITLE_BOOST, Posting, Shape, literal_counts
from memory.core.search.words.terms import phrasing, searchable, spaced_terms, terms, with_parts, words_in
from memory.core.sizes import SLOT

# A posting's detail is the term's count, and in these low bits its letter in the passage's phrasing.
# A passage is too short to have more different words than they can tell apart.
_LETTER_BITS = 11
_LETTER = (1 << _LETTER_BITS) - 1
# Of a passage, its places in the lists; of a file, its places in the dicts.
_PASSAGE_BYTES, _FILE_BYTES = 31, 3 * SLOT + 32
_NO_FILE = CutFile("", "")


class PassageIndex:
    """Passages are numbered, those of a file in a row."""

    def __init__(self) -> None:
        # Replaced on a change: searches hold it.
        self.passages = CutFiles({})
        self.text_count = self.total_length = self.vector_bytes = 0
        self._postings = Postings()
        self._firsts: dict[CutFile, int] = {}
        # By number.
        self._in_use = bytearray()
        self._files: list[CutFile] = []
        self._keys: list[str] = []
        self._lengths = array("I")
        # Its words in order but for stop words, a letter for each.
        self._phrasings: list[str] = []
        # Those in which setting a name's parts apart has also split a word, as in `fooBar™`.
        self._irregular: set[int] = set()
        # The words of each shape between spaces, and how many files have each.
        self._vocabulary: dict[Shape, tuple[str, array[int]]] | None = None
        self._changed: set[str] | None = None
        self._size = self._vocabulary_size = 0

    @property
    def size(self) -> int:
        lists = _PASSAGE_BYTES * len(self._keys) + getsizeof(self._irregular)
        return self._size + lists + self._postings.size + self._vocabulary_size + self.vector_bytes

    def add(self, files: Iterable[tuple[str, str, str]]) -> None:
        """Each is a new id, a path and a text."""
        by_id = dict(self.passages.by_id)
        for file_id, path, text in files:
            by_id[file_id] = CutFile(path, text)
            self._list(file_id, by_id[file_id])
        self.passages = CutFiles(by_id)

    def remove(self, file_ids: Iterable[str]) -> None:
        by_id = dict(self.passages.by_id)
        for file_id in file_ids:
            self._unlist(by_id.pop(file_id))
        self.passages = CutFiles(by_id)

    def _list(self, file_id: str, file: CutFile) -> None:
        span = self._free_numbers(len(file))
        self._firsts[file] = span.start
        found: dict[str, list[int]] = defaultdict(list)
        for place, number in enumerate(span):
            given = file.source(place)
            split = tuple(map(with_parts, given))
            title, text = map(searchable, split)
            if split != given and not "".join(given).isascii():
                plain = spaced_terms(searchable(" ".join(given)))
                self._irregular.update(() if {*spaced_terms(f"{title} {text}")} >= {*plain} else [number])
            # Letter 0 parts the title from the text.
            words = (phrasing(title) + phrasing(text)).split(" ")
            letters = dict(zip(dict.fromkeys(words), count()))
            title_terms, text_terms = terms(title), terms(text)
            for term, times in Counter(title_terms * TITLE_BOOST + text_terms).items():
                found[term] += number, times << _LETTER_BITS | letters.get(term, 0)
            self._in_use[number], self._files[number] = True, file
            self._keys[number] = f"{file_id}:{file.offsets[place]}"
            self._lengths[number] = len(title_terms) + len(text_terms)
            self._phrasings[number] = "".join(map(chr, map(letters.__getitem__, words)))
        for term, pairs in found.items():
            self._postings.replace(term, span, pairs[::2], pairs[1::2])
        self._count(file, span, 1)

    def _unlist(self, file: CutFile) -> None:
        first = self._firsts.pop(file)
        span = range(first, first + len(file))
        self._count(file, span, -1)
        texts = (text for place in range(len(file)) for text in file.source(place))
        for term in {term for text in texts for term in terms(searchable(with_parts(text)))}:
            self._postings.replace(term, span, (), ())
        self._irregular.difference_update(span)
        for number in span:
            self._in_use[number], self._files[number] = False, _NO_FILE
            self._keys[number] = self._phrasings[number] = ""

    def _free_numbers(self, wanted: int) -> range:
        first = (self._in_use + bytes(wanted)).find(bytes(wanted))
        more = max(0, first + wanted - len(self._in_use))
        self._in_use += bytes(more)
        self._files += [_NO_FILE] * more
        self._keys += [""] * more
        self._lengths.extend([0] * more)
        self._phrasings += [""] * more
        return range(first, first + wanted)

    def _count(self, file: CutFile, span: range, change: int) -> None:
        own = slice(span.start, span.stop)
        strings = sum(map(getsizeof, self._keys[own] + self._phrasings[own]))
        self._size += change * (_FILE_BYTES + file.size + strings)
        self.text_count += change * len(span)
        self.total_length += change * sum(self._lengths[own])
        self._count_words([file], change)
        if self._changed is not None:
            self._changed.update(self._keys[own])

    def _count_words(self, files: Iterable[CutFile], change: int) -> None:
        if self._vocabulary is None:
            return
        shaped: dict[Shape, Counter[str]] = defaultdict(Counter)
        for file in files:
            for word in {w for place in range(len(file)) for w in words_in(" ".join(file.source(place)))}:
                shaped[word[0], len(word)][word] += change
        for shape, counts in shaped.items():
            if old := self._vocabulary.pop(shape, None):
                self._vocabulary_size -= _shape_size(old)
                counts.update(dict(zip(old[0].split(" "), old[1], strict=True)))
            if left := +counts:
                self._vocabulary[shape] = (" ".join(left), array("I", left.values()))
                self._vocabulary_size += _shape_size(self._vocabulary[shape])

    def settle(self) -> None:
        """Nothing waits: a file is analysed as it is added."""

    def track_changes(self) -> None:
        self._changed = set(self.passages)

    def take_changes(self) -> set[str]:
        changed, self._changed = self._changed or set(), set()
        return changed

    def source(self, key: str) -> tuple[str, str] | None:
        return found[0].source(found[1]) if (found := self.passages.find(key)) else None

    def __contains__(self, key: str) -> bool:
        return key in self.passages

    @property
    def term_count(self) -> int:
        return len(self._postings)

    def holder_count(self, term: str) -> int:
        return len(self._postings.row(term)) // 2

    def holders(self, term: str) -> Iterable[str]:
        return map(self._keys.__getitem__, self._halves(term)[0])

    def postings_of(self, term: str) -> Iterable[Posting]:
        numbers, details = self._halves(term)
        keys, lengths = map(self._keys.__getitem__, numbers), map(self._lengths.__getitem__, numbers)
        return zip(keys, map(rshift, details, repeat(_LETTER_BITS)), lengths, strict=True)

    def postings_among(self, keys: Collection[str]) -> Callable[[str], Iterable[Posting]]:
        numbers = [self._firsts[file] + place for file, place in filter(None, map(self.passages.find, keys))]

        def postings_of(term: str) -> Iterator[Posting]:
            row = self._postings.row(term)
            half = len(row) // 2
            for number in numbers if row else ():
                at = bisect_left(row, number, 0, half - 1)
                if row[at] == number:
                    yield self._keys[number], row[half + at] >> _LETTER_BITS, self._lengths[number]

        return postings_of

    def _halves(self, term: str) -> tuple["array[int]", "array[int]"]:
        row = self._postings.row(term)
        return row[: len(row) // 2], row[len(row) // 2 :]

    def side_by_side(self, first: str, second: str) -> list[str]:
        firsts, seconds = (dict(zip(*self._halves(term), strict=True)) for term in (first, second))
        return [
            self._keys[number]
            for number in firsts.keys() & seconds.keys()
            if (one := firsts[number] & _LETTER)
            and (other := seconds[number] & _LETTER)
            and chr(one) + chr(other) in self._phrasings[number]
        ]

    def holding(self, literal: str) -> dict[str, int]:
        """No folded copy of the texts is kept, so only those that have its words are read."""
        numbers: Iterable[int] = (number for number, used in enumerate(self._in_use) if used)
        if rows := sorted((self._halves(term)[0] for term in terms(literal)), key=len):
            numbers = set(rows[0]).intersection(*rows[1:]) | self._irregular
        return literal_counts(literal, self._folded(numbers, max(literal.split(), key=len)))

    def _folded(self, numbers: Iterable[int], piece: str) -> Iterator[tuple[str, str]]:
        """Less some that are quickly seen to lack `piece`."""
        for number in numbers:
            file = self._files[number]
            title, text = file.source(number - self._firsts[file])
            if not (both := f"{title} {text}").isascii() or piece in both.lower():
                yield self._keys[number], f"{searchable(title)}\n{searchable(text)}"

    def words_of(self, key: str) -> set[str]:
        return set(words_in(" ".join(self.source(key) or ())))

    def list_words(self) -> None:
        """For `words_shaped`, which only a misspelt query needs."""
        if self._vocabulary is None:
            self._vocabulary = {}
            self._count_words(self._firsts, 1)

    def words_shaped(self, shape: Shape) -> Collection[str]:
        self.list_words()
        return found[0].split(" ") if (found := (self._vocabulary or {}).get(shape)) else ()


def _shape_size(words: tuple[str, "array[int]"]) -> int:
    return SLOT + 2 * getsizeof(words) + sum(map(getsizeof, words))
