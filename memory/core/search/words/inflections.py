"""Expanding a query in a language other than English with the inflections that the texts contain.

Indexes always stem as English, and other languages are handled at query time. That lets the organization's
index serve projects in every language, and no index is rebuilt when a project changes its language.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import Stemmer

from memory.common.text import fold
from memory.common.vocabulary import Language
from memory.core.search.words.english import STOP_WORDS
from memory.core.search.words.terms import Forms, stem
from memory.core.search.words.text_index import TextIndex

MOST_WORDS = 64
# A shorter stem is shared by too many other words.
_LEAST_LETTERS = 3
_LONGEST_ENDING = 10
# A stemmer may change this many letters at the end of a stem: "chevaux" becomes "cheval".
_RESPELLED = 2

# Words arrive with their accents removed, but the stemmers recognize these endings only with accents.
_ENDINGS = {
    Language.FRENCH: "é és ée ées ère ères èrent âmes âtes ât îmes îtes ît",
    Language.RUSSIAN: "й йся йте йтесь",
    Language.SPANISH: "ía ías ían íamos íais ábamos áramos iéramos ásemos iésemos á ás án é áis éis ió í ís",
}
_ACCENTED = {
    language: [(fold(ending), ending) for ending in endings.split()] for language, endings in _ENDINGS.items()
}


def inflections(words: Iterable[str], language: str, indexes: Sequence[TextIndex]) -> Forms:
    """`words` must be folded. A word is left out of the result if the texts have no other form of it."""
    if language == Language.ENGLISH:
        return {}
    forms: dict[str, set[str]] = {}
    keywords = [word for word in dict.fromkeys(words) if word not in STOP_WORDS and _stems(word, language)]
    for word in keywords[:MOST_WORDS]:
        if others := set(map(stem, _like(word, language, indexes))) - {stem(word)}:
            forms.setdefault(stem(word), {stem(word)}).update(others)
    return {term: sorted(found) for term, found in forms.items()}


def _like(word: str, language: str, indexes: Sequence[TextIndex]) -> set[str]:
    stems = _stems(word, language)
    shortest = min(sorted(stems), key=len)
    start = shortest[: max(_LEAST_LETTERS - 1, len(shortest) - _RESPELLED)]
    return {
        other
        for index in indexes
        for length in range(len(shortest), len(word) + _LONGEST_ENDING + 1)
        for other in index.words_shaped(word[0], length)
        if other.startswith(start) and other not in STOP_WORDS and stems & _stems(other, language)
    }


@lru_cache(maxsize=20_000)
def _stems(word: str, language: str) -> frozenset[str]:
    """The word's possible stems: one for each way in which its ending may have been accented."""
    if not word.isalpha():
        return frozenset()
    endings = _ACCENTED.get(Language(language), ())
    spellings = [word.removesuffix(plain) + ending for plain, ending in endings if word.endswith(plain)]
    stems = map(fold, Stemmer.Stemmer(language, 0).stemWords([word, *spellings]))
    return frozenset(found for found in stems if len(found) >= _LEAST_LETTERS)
