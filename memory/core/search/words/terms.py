"""Turning texts and queries into terms, which are the stemmed words that an index stores."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, filterfalse, pairwise
from typing import NamedTuple

import Stemmer

from memory.common.text import UNSPACED, fold, squeeze
from memory.core.search.words.english import BASE_FORMS, PARTICLES, STOP_WORDS

MOST_LITERALS = 16
# A word in a title counts this many times.
TITLE_BOOST = 2

# Combining marks, such as the vowel signs of Hebrew and Hindi. They belong to a word, but `\w` misses them.
SIGNS = re.sub(
    f"[{UNSPACED}]",
    "",
    "".join(
        char
        for char in map(chr, chain(range(0x0590, 0x1D00), range(0xA800, 0xAC00)))
        if unicodedata.category(char).startswith("M")
    ),
)
_LETTER = rf"[^\W_{UNSPACED}]"
_WORD = re.compile(f"{_LETTER}+(?:[{SIGNS}]{_LETTER}*)*")
# Turns ASCII punctuation into spaces, and leaves the bytes of all other characters.
_PUNCTUATION = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256))
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_CHUNK = re.compile(rf'"([^"]+)"|`([^`]+)`|([^\s{UNSPACED}。、]+)')
# The capital that starts a new part of a camelCase name. Matching the capital first makes the scan fast.
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)[a-z]{2})")
_MIXED_CASE = re.compile(
    rf"(?<![A-Za-z0-9])(?=[A-Za-z0-9]{{1,79}}?{_HUMP.pattern})[A-Za-z0-9]{{3,80}}+(?![^\W_{UNSPACED}])"
)
_CAMEL_CASE = re.compile("[a-z]{2,}[0-9]*[A-Z][a-z]")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[0-9]+")
_ORDINARY = re.compile(rf"[^\W_](?:[^\W_]|[{SIGNS}])*(?:['’][^\W_]*)?|(?:\w\.)+\w|[-–—&/*]")

# Maps a query term to all the terms that match it: itself and its other inflections.
Forms = Mapping[str, Sequence[str]]


class SearchQuery(NamedTuple):
    terms: list[str]
    # Text to match exactly: quoted phrases, camelCase names, and words with punctuation such as `/api/v1`.
    literals: list[str]
    # Pairs of terms that are next to each other in the query, ignoring stop words.
    neighbours: list[tuple[str, str]]
    forms: Forms = {}

    @property
    def every_term(self) -> set[str]:
        return set(self.terms).union(*self.forms.values())


def searchable(text: str) -> str:
    """Fold case, accents and spaces, ready for `terms` and for finding literals."""
    return squeeze(_folded(text))


def _folded(text: str) -> str:
    # Folding splits Korean syllables, and NFC rejoins them.
    return unicodedata.normalize("NFC", fold(text))


def with_parts(text: str) -> str:
    """Insert the parts of each camelCase name after it: `pickCourierRate pick Courier Rate`."""
    if not _HUMP.search(text):
        return text
    return _MIXED_CASE.sub(lambda name: " ".join([name[0], *_PART.findall(name[0])]), text)


def part_spans(word: str) -> list[tuple[int, int]]:
    """The start and end of each part of a camelCase name. For any other word the list is empty."""
    return [part.span() for part in _PART.finditer(word)] if _MIXED_CASE.fullmatch(word) else []


def _words(text: str) -> list[str]:
    """The words of a folded text. Splitting at punctuation is several times faster than the pattern."""
    parts = text.encode(errors="replace").translate(_PUNCTUATION).decode().split()
    if text.isascii():
        return parts
    return [word for part in parts for word in ((part,) if part.isascii() else _WORD.findall(part))]


def words_in(text: str, *, parts: bool = True) -> list[str]:
    """The text's words, folded but not stemmed. With `parts`, they include the parts of camelCase names."""
    return _words(_folded(with_parts(text) if parts else text))


def loose_words(query: str) -> list[str]:
    """The query's words, without stop words and without anything in quotes."""
    bare = " ".join(chunk for _, _, chunk in _CHUNK.findall(query))
    return [word for word in dict.fromkeys(words_in(bare)) if word not in STOP_WORDS]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer is not thread-safe, and costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(BASE_FORMS.get(word, word)))


def terms(text: str) -> list[str]:
    """Stemmed words. In scripts without spaces, such as Chinese, each character and each pair is a term."""
    return _terms(text, _words(text))


def _terms(text: str, words: list[str]) -> list[str]:
    found = list(map(stem, words))
    for run in () if text.isascii() else _UNSPACED_RUN.findall(text):
        found += [*run, *_pairs(run)]
    return found


class Analysis(NamedTuple):
    """What an index needs to know about a titled text."""

    # How often it has each term, and how many terms it has.
    counts: Counter[str]
    length: int
    title_words: list[str]
    text_words: list[str]

    @property
    def words(self) -> set[str]:
        return {*self.title_words, *self.text_words}

    @property
    def phrasing(self) -> str:
        """A `symbol` for each word but the stop words, so that a substring test finds neighbouring terms."""
        words = filterfalse(STOP_WORDS.__contains__, [*self.title_words, "|", *self.text_words])
        return "".join(map(symbol, map(stem, words)))


@lru_cache(maxsize=50_000)
def symbol(term: str) -> str:
    """One character that stands for a term, to save memory. Two terms share it about once in 50,000 times."""
    return chr(zlib.crc32(term.encode(errors="replace")) % 50_000)


def analyse(title: str, text: str) -> Analysis:
    title, text = (_folded(with_parts(each)) for each in (title, text))
    title_words, text_words = _words(title), _words(text)
    title_terms, text_terms = _terms(title, title_words), _terms(text, text_words)
    counts = Counter(title_terms * TITLE_BOOST + text_terms)
    return Analysis(counts, len(title_terms) + len(text_terms), title_words, text_words)


def parse(query: str, *, stop_words: bool = True, spellings: Mapping[str, str] | None = None) -> SearchQuery:
    """With `stop_words`, a query of only stop words keeps them. `spellings` maps typos to corrections."""
    text = searchable(query)
    words = [spellings.get(word, word) if spellings else word for word in words_in(query)]
    pairs = [pair for run in _UNSPACED_RUN.findall(text) for pair in _pairs(run) or [run]]
    literals = _literals(text, _code_names(query))
    keywords = [word for word in words if word not in STOP_WORDS]
    if stop_words and not (keywords or pairs or literals):
        keywords, literals = words, [text] if text and not words else []
    stems = list(map(stem, keywords))
    compounds = [stem(verb + particle) for verb, particle in pairwise(words) if particle in PARTICLES]
    return SearchQuery(
        list(dict.fromkeys(stems + compounds + pairs)), literals, list(dict.fromkeys(pairwise(stems)))
    )


def standing_alone(literal: str) -> str:
    """A pattern that matches `literal`, except where it is part of a longer word or number."""
    letter = _LETTER if literal.isascii() else f"(?:{_LETTER}|[{SIGNS}])"
    before, after = (re.match(letter, edge) for edge in (literal[0], literal[-1]))
    return (f"(?<!{letter})" if before else "") + re.escape(literal) + (f"(?!{letter})" if after else "")


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


def _code_names(query: str) -> list[str]:
    """The query's identifiers. In a sentence, a name such as GitHub is taken for a product, and left out."""
    return [
        name.lower()
        for name in _MIXED_CASE.findall(query)
        if name == query.strip() or _CAMEL_CASE.match(name) or len(part_spans(name)) > 2
    ]


def _literals(text: str, names: list[str]) -> list[str]:
    found = []
    for quoted, code, bare in _CHUNK.findall(text):
        word = bare.lstrip("\"'“‘([").rstrip("\"'”’()].,:;!?।॥")
        found.append((quoted + code).strip() or ("" if _ORDINARY.fullmatch(word) else word))
    return list(dict.fromkeys(filter(None, found + names)))[:MOST_LITERALS]
