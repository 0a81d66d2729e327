"""An inverted index of files' passages. It gives the same answers as a `TextIndex`, in far less memory."""

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import accumulate, count, repeat
from operator import rshift
from pathlib import PurePosixPath

from memory.core.search.words.passages import Passage, passages
from memory.core.search.words.postings import Postings
from memory.core.search.words.terms import phrasing, searchable, spaced_terms, terms, with_parts, words_in
from memory.core.search.words.text_index import TITLE_BOOST, Posting, Vocabulary, literal_counts

# To find neighbouring words cheaply, each different word of a passage is given a number, its "letter", and
# the passage is stored as a string of those letters. A posting's detail has the term's letter in these low
# bits, and the term's count above them. No passage is long enough to run out of letters.
_LETTER_BITS = 11
_LETTER = (1 << _LETTER_BITS) - 1


class CutFile:
    """An immutable file, cut into passages. A passage's `place` is its number in the file, from 0."""

    __slots__ = ("_ends", "_headings", "_lines", "_name", "_table_headers", "_text", "offsets", "path")

    def __init__(self, path: str, text: str) -> None:
        cut = list(passages(text))
        # Stored as UTF-8, because a single emoji would make a `str` use four bytes for every character.
        bodies = [passage.text.encode(errors="surrogatepass") for passage in cut]
        self.path, self._name = path, PurePosixPath(path).stem
        self.offsets = array("I", [passage.offset for passage in cut])
        self._lines = array("I", [passage.line for passage in cut])
        self._text = b"".join(bodies)
        self._ends = array("I", [0, *accumulate(map(len, bodies))])
        headings = {passage.heading: passage.heading for passage in cut}
        self._headings = tuple(headings[passage.heading] for passage in cut)
        self._table_headers = {place: p.table_header for place, p in enumerate(cut) if p.table_header}

    def __len__(self) -> int:
        return len(self.offsets)

    def text(self, place: int) -> str:
        return self._text[self._ends[place] : self._ends[place + 1]].decode(errors="surrogatepass")

    def source(self, place: int) -> tuple[str, str]:
        """The title and the text under which a passage is indexed."""
        return f"{self._name} {self._headings[place]}", self.text(place)

    def passage(self, place: int) -> Passage:
        heading, header = self._headings[place], self._table_headers.get(place)
        return Passage(self._lines[place], self.offsets[place], heading, self.text(place), header)


class CutFiles(Mapping[str, tuple[str, Passage]]):
    """Each passage with its file's path. A key is the file's id, a colon, and the passage's offset."""

    def __init__(self, by_id: Mapping[str, CutFile]) -> None:
        self.by_id = by_id

    def find(self, key: str) -> tuple[CutFile, int] | None:
        file_id, _, offset = key.partition(":")
        if file := self.by_id.get(file_id):
            place = bisect_left(file.offsets, int(offset))
            if place < len(file.offsets) and file.offsets[place] == int(offset):
                return file, place
        return None

    def __contains__(self, key: object) -> bool:
        return self.find(str(key)) is not None

    def __getitem__(self, key: str) -> tuple[str, Passage]:
        if not (found := self.find(key)):
            raise KeyError(key)
        return found[0].path, found[0].passage(found[1])

    def __iter__(self) -> Iterator[str]:
        return (f"{file_id}:{offset}" for file_id, file in self.by_id.items() for offset in file.offsets)

    def __len__(self) -> int:
        return sum(map(len, self.by_id.values()))


_NO_FILE = CutFile("", "")


class PassageIndex:
    """Each passage has a number, and the passages of one file have consecutive numbers."""

    def __init__(self) -> None:
        # A change replaces this object, because searches go on reading it after they release the lock.
        self.passages = CutFiles({})
        self.text_count = self.total_length = 0
        self._postings = Postings()
        # The number of each file's first passage.
        self._firsts: dict[CutFile, int] = {}
        # These lists are indexed by passage number.
        self._in_use = bytearray()
        self._files: list[CutFile] = []
        self._keys: list[str] = []
        self._lengths = array("I")
        # Each passage as a string of letters, without its stop words.
        self._phrasings: list[str] = []
        # Passages whose terms lack one of their words, because splitting a name such as `fooBar™` changed it.
        self._irregular: set[int] = set()
        self._vocabulary: Vocabulary | None = None

    def add(self, files: Iterable[tuple[str, str, str]]) -> None:
        """Each file is an id that is not in the index yet, a path and a text."""
        by_id = dict(self.passages.by_id)
        for file_id, path, text in files:
            by_id[file_id] = CutFile(path, text)
            self._list(file_id, by_id[file_id])
        self.passages = CutFiles(by_id)

    def remove(self, file_id: str) -> None:
        by_id = dict(self.passages.by_id)
        if (file := by_id.pop(file_id, None)) is not None:
            self._unlist(file)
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
            # Letter 0 separates the title from the text.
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
        self.text_count += change * len(span)
        self.total_length += change * sum(self._lengths[span.start : span.stop])
        if self._vocabulary:
            self._vocabulary.count([_words_of_file(file)], change)

    def settle(self) -> None:
        """There is nothing to do, because `add` analyses a file at once."""

    def texts_of(self, file_id: str) -> Iterator[tuple[str, str, str]]:
        """The key, title and text of each of a file's passages."""
        file = self.passages.by_id.get(file_id, _NO_FILE)
        return ((f"{file_id}:{offset}", *file.source(place)) for place, offset in enumerate(file.offsets))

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

    def literal_matches(self, literal: str) -> dict[str, int]:
        """Find the passages that contain `literal`. Only those with all its words are folded and checked."""
        numbers: Iterable[int] = (number for number, used in enumerate(self._in_use) if used)
        if rows := sorted((self._halves(term)[0] for term in terms(literal)), key=len):
            numbers = set(rows[0]).intersection(*rows[1:]) | self._irregular
        return literal_counts(literal, self._folded(numbers, max(literal.split(), key=len)))

    def _folded(self, numbers: Iterable[int], piece: str) -> Iterator[tuple[str, str]]:
        """Fold these passages, but skip ASCII ones that do not contain `piece`, which is quick to check."""
        for number in numbers:
            file = self._files[number]
            title, text = file.source(number - self._firsts[file])
            if not (both := f"{title} {text}").isascii() or piece in both.lower():
                yield self._keys[number], f"{searchable(title)}\n{searchable(text)}"

    def words_of(self, key: str) -> set[str]:
        found = self.passages.find(key)
        return set(words_in(" ".join(found[0].source(found[1])))) if found else set()

    def vocabulary(self) -> Vocabulary:
        self._vocabulary = self._vocabulary or Vocabulary(map(_words_of_file, self._firsts))
        return self._vocabulary


def _words_of_file(file: CutFile) -> set[str]:
    return {word for place in range(len(file)) for word in words_in(" ".join(file.source(place)))}
