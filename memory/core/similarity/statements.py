"""Reducing a memory's text to a `Statement`, which is the form that `judging` compares."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, filterfalse, takewhile
from sys import intern

from memory.common.text import UNSPACED
from memory.core.search.words.terms import SIGNS, searchable, stem
from memory.core.similarity import lexicon
from memory.core.similarity.lexicon import NOT

LONGEST_SUBJECT = 8
OPENING_CHARS = 150
_MOST_CACHED_CHUNKS, _LONGEST_CACHED_CHUNK = 50_000, 80

_LETTER = rf"[^\W{UNSPACED}]"
_LETTERS = f"{_LETTER}+(?:[{SIGNS}]{_LETTER}*)*"
_WORD = re.compile(
    rf"[{UNSPACED}]|[<>]=?(?=\d|$)|[!=]=|[$€£¥%]"
    rf"|(?:(?<!\w)(?:--?|[~.]{{0,2}}/|[.#@]))?{_LETTERS}(?:(?:[-./:@=]|://){_LETTERS})*(?:\+\+|#)?"
)
_CONTRACTED_NOT = re.compile(r"(?:\bca|\bwo)?n['’]t\b|ません|ない")
_CLITIC = re.compile(r"(?<=\w)['’](?:s|re|ve|ll|d|m)\b|\b(?:[ldn]|qu)['’](?=\w)|(?<=\d),(?=\d{3}\b)")
_LIST_NUMBER = re.compile(r"\A\d{1,2}[.)] +(?=\S)")
_QUANTITY = re.compile(r"(\d[\d.:]*)-?([a-z]+)")


@dataclass(frozen=True)
class Statement:
    """A text, prepared for comparison.

    `words` are its stems in order, and `terms` are those stems without fillers such as "the". `subject` holds
    the terms before its verb: for "The login page is at /login", those of "login page". All but the words are
    found on first use, because most indexed texts are never compared with another.
    """

    words: tuple[str, ...]
    title: str
    content: str

    @cached_property
    def terms(self) -> tuple[str, ...]:
        return _without_fillers(self.words) or self.words

    def distinct_terms(self) -> set[str]:
        return set(self.words) - lexicon.FILLERS or set(self.words)

    @property
    def subject(self) -> tuple[str, ...]:
        return self._subject_and_verb[0]

    @property
    def has_verb(self) -> bool:
        return self._subject_and_verb[1]

    @cached_property
    def bag(self) -> tuple[str, ...]:
        """The terms without the word "not", in a form that lets sets compare how often each occurs.

        A term that occurs three times is listed as "retry", "retry 2" and "retry 3".
        """
        counts = Counter(self.terms)
        del counts[NOT]
        repeats = [f"{term} {n}" for term, count in counts.items() if count > 1 for n in range(2, count + 1)]
        return (*counts, *map(intern, repeats))

    @cached_property
    def _subject_and_verb(self) -> tuple[tuple[str, ...], bool]:
        return _subject(self.title, _tokens(self.content[:OPENING_CHARS])[:LONGEST_SUBJECT])


def read(title: str, content: str) -> Statement:
    content = _LIST_NUMBER.sub("", content)
    return Statement(_words_in(content), title, content)


def title_terms(title: str) -> set[str]:
    """A title's terms, without numbers, because those are usually the row numbers of an imported file."""
    return {term for term in _without_fillers(_words_in(title)) if not term.isdigit()}


def is_value(term: str) -> bool:
    """Whether the term is a number, path, identifier or date, as opposed to an ordinary word."""
    return not term.isalpha() or term in lexicon.CALENDAR


def _tokens(text: str) -> list[str]:
    """The words before stemming, with contractions spelled out."""
    return _WORD.findall(_CLITIC.sub("", _CONTRACTED_NOT.sub(f" {NOT} ", searchable(text))))


class _WordsByChunk(dict[str, tuple[str, ...]]):
    """Caches the words of each chunk, which is a run of text without spaces such as "(don't".

    Indexing a large project looks up half a million chunks, and a dict does that faster than `lru_cache`.
    """

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        bare = chunk.strip('`*"(),:;').rstrip(".")
        # Most chunks are one plain word, which needs none of the regular expressions.
        words = _meaning(bare.lower()) if bare.isascii() and bare.isalpha() else _words(_tokens(chunk))
        if len(self) >= _MOST_CACHED_CHUNKS:
            self.clear()
        if len(chunk) <= _LONGEST_CACHED_CHUNK:
            self[chunk] = words
        return words


_words_of_chunk = _WordsByChunk().__getitem__


def _words_in(text: str) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(_words_of_chunk, text.split())))


def _words(tokens: list[str]) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(_meaning, tokens)))


def _without_fillers(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(filterfalse(lexicon.FILLERS.__contains__, words))


@lru_cache(maxsize=10_000)
def _meaning(word: str) -> tuple[str, ...]:
    """The standard form of a word. That can be several words: "30s" and "disabled" each become two."""
    if word in lexicon.NEGATIONS:
        return (NOT,)
    if word in lexicon.AUXILIARIES:
        return (intern(word),)
    if word.isalpha():
        return lexicon.MEANINGS.get(stem(word), (intern(stem(word)),))
    parts = quantity.groups() if (quantity := _QUANTITY.fullmatch(word)) else word.split("-")
    if quantity or all(map(str.isalpha, parts)):
        return _words(list(parts))
    return (intern(word),)


def _subject(title: str, opening: list[str]) -> tuple[tuple[str, ...], bool]:
    """The subject's terms, and whether a verb shows where it ends."""
    if not opening or opening[0] in lexicon.COMMANDS:
        return (), False
    if opening[0] in lexicon.SUBJECTLESS or (opening[0][0].isdigit() and len(opening) <= 2):
        return tuple(title_terms(title)), True
    # In "The build runs on …", the subject is a word that is a filler when it is used as a verb.
    fillers = takewhile(lexicon.FILLERS.__contains__, _words(opening))
    verbs = [word for word in fillers if word in lexicon.VERBS or word in lexicon.AUXILIARIES]
    if len(verbs) > 1 and verbs[0] in lexicon.VERBS:
        return (verbs[0],), True
    if verb := _verb_place(opening):
        return _without_fillers(_words(opening[:verb])), True
    return _opening_terms(_without_fillers(_words(opening))), False


def _verb_place(opening: list[str]) -> int:
    """The position of the first verb that follows a subject, or 0 if there is none."""
    # Words such as "start" can be verbs or nouns. Assume that the first word after any fillers is a noun.
    first = next((place for place, word in enumerate(opening) if stem(word) not in lexicon.FILLERS), 0)
    places = range(first + 1, len(opening))
    for place in places:
        word, following = opening[place], opening[place + 1 : place + 2]
        if word in lexicon.AUXILIARIES:
            return place
        if stem(word) in lexicon.VERBS and lexicon.AUXILIARIES.isdisjoint(following):
            return place
    return next((place for place in places if re.fullmatch("[a-z]{2,}(?:[^s]s|ed)", opening[place])), 0)


def _opening_terms(terms: tuple[str, ...]) -> tuple[str, ...]:
    """Guess a subject with no verb: the first word and its number, or four characters of unspaced text."""
    if terms and re.match(f"[{UNSPACED}]", terms[0]):
        return terms[:4]
    return terms[: 2 if terms[1:] and terms[1].isdigit() else 1]
