"""What a text and a query are searched by."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, filterfalse, pairwise
from typing import NamedTuple

import Stemmer

from memory.common.text import UNSPACED, fold, squeeze
from memory.core.search.words.english import BASE_FORMS, PARTICLES, STOP_WORDS

MOST_LITERALS = 16

# Vowel signs and the like, from Hebrew's on. They are part of a word, though `\w` takes them for none.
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
_ASCII_WORD = re.compile("[A-Za-z0-9]+")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_CHUNK = re.compile(rf'"([^"]+)"|`([^`]+)`|([^\s{UNSPACED}。、]+)')
# A capital that starts a name's next part. It comes first in the pattern, which makes scanning prose quick.
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)[a-z]{2})")
_MIXED_CASE = re.compile(
    rf"(?<![A-Za-z0-9])(?=[A-Za-z0-9]{{1,79}}?{_HUMP.pattern})[A-Za-z0-9]{{3,80}}+(?![^\W_{UNSPACED}])"
)
_CAMEL_CASE = re.compile("[a-z]{2,}[0-9]*[A-Z][a-z]")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[0-9]+")
_ORDINARY = re.compile(rf"[^\W_](?:[^\W_]|[{SIGNS}])*(?:['’][^\W_]*)?|(?:\w\.)+\w|[-–—&/*]")

# By a query's term, all the terms that count as it: itself, and its other inflections.
Forms = Mapping[str, Sequence[str]]


class Query(NamedTuple):
    terms: list[str]
    # What was quoted, or holds punctuation, as `txn_id` and `/api/v1` do, or is a name from code.
    literals: list[str]
    # Terms that stand next to each other, stop words aside.
    neighbours: list[tuple[str, str]]
    forms: Forms = {}

    @property
    def every_term(self) -> set[str]:
        return set(self.terms).union(*self.forms.values())


def searchable(text: str) -> str:
    """The form that `terms` takes. Folding splits Korean syllables, so they are put back together."""
    return squeeze(unicodedata.normalize("NFC", fold(text)))


def with_parts(text: str) -> str:
    """Each name in mixed case, followed by its parts: `pickCourierRate pick Courier Rate`."""
    if not _HUMP.search(text):
        return text
    return _MIXED_CASE.sub(lambda name: " ".join([name[0], *_PART.findall(name[0])]), text)


def part_spans(word: str) -> list[tuple[int, int]]:
    """Where the parts of a name in mixed case stand. Any other word has none."""
    return [part.span() for part in _PART.finditer(word)] if _MIXED_CASE.fullmatch(word) else []


def _words(text: str) -> list[str]:
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def words_in(text: str) -> list[str]:
    """Folded but not stemmed, with the parts of names."""
    return _words(searchable(with_parts(text)))


def loose_words(query: str) -> list[str]:
    """Those that tell something and were not quoted."""
    bare = " ".join(chunk for _, _, chunk in _CHUNK.findall(query))
    return [word for word in dict.fromkeys(words_in(bare)) if word not in STOP_WORDS]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer is not thread-safe, and costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(BASE_FORMS.get(word, word)))


def spaced_terms(text: str) -> list[str]:
    return list(map(stem, _words(text)))


def terms(text: str) -> list[str]:
    """Stemmed words, and for unspaced scripts each character and each pair."""
    found = spaced_terms(text)
    for run in () if text.isascii() else _UNSPACED_RUN.findall(text):
        found += [*run, *_pairs(run)]
    return found


def phrasing(text: str) -> str:
    """The stems but for stop words, between spaces, so that finding two neighbours is a substring test."""
    return f" {' '.join(map(stem, filterfalse(STOP_WORDS.__contains__, _words(text))))} "


def parse(query: str, *, stop_words: bool = True, spellings: Mapping[str, str] | None = None) -> Query:
    """With `stop_words`, a query that has nothing else is searched by those. `spellings` replace words."""
    text = searchable(query)
    words = [spellings.get(word, word) if spellings else word for word in words_in(query)]
    pairs = [pair for run in _UNSPACED_RUN.findall(text) for pair in _pairs(run) or [run]]
    literals = _literals(text, _code_names(query))
    telling = [word for word in words if word not in STOP_WORDS]
    if stop_words and not (telling or pairs or literals):
        telling, literals = words, [text] if text and not words else []
    stems = list(map(stem, telling))
    compounds = [stem(verb + particle) for verb, particle in pairwise(words) if particle in PARTICLES]
    return Query(
        list(dict.fromkeys(stems + compounds + pairs)), literals, list(dict.fromkeys(pairwise(stems)))
    )


def standing_alone(literal: str) -> str:
    """A pattern for `literal`, other than as part of a longer word or number."""
    letter = _LETTER if literal.isascii() else f"(?:{_LETTER}|[{SIGNS}])"
    before, after = (re.match(letter, edge) for edge in (literal[0], literal[-1]))
    return (f"(?<!{letter})" if before else "") + re.escape(literal) + (f"(?!{letter})" if after else "")


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


def _code_names(query: str) -> list[str]:
    """In a sentence, two capitalized parts are as likely a product's name, such as GitHub."""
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
