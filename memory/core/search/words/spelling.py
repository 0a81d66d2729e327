"""A near spelling, from the searched texts themselves, for a word that none of them has."""

from collections.abc import Collection, Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from memory.common.vocabulary import Language
from memory.core.search.words.english import STOP_WORDS
from memory.core.search.words.inflections import inflections
from memory.core.search.words.ranking import Words
from memory.core.search.words.terms import loose_words, stem

MOST_WORDS = 8
# A shorter word is one edit away from too many others.
LEAST_LETTERS, MOST_LETTERS = 5, 40
TWO_EDITS_FROM = 9


def near_spellings(
    query: str, indexes: Sequence[Words], hidden: Collection[str] = (), language: str = Language.ENGLISH
) -> dict[str, str]:
    """By the word as typed. The texts whose keys are `hidden` have no part in the answer."""
    for index in indexes:
        index.settle()
    unknown = list(unknown_words(query, indexes, hidden))
    for term, forms in inflections(unknown, language, indexes).items():
        if any(key not in hidden for form in forms for index in indexes for key in index.holders(form)):
            unknown = [word for word in unknown if stem(word) != term]
    found = {word: _nearest(word, indexes, hidden) for word in unknown[:MOST_WORDS]}
    # The "doesn" of "doesn't" is no typo, and "does" would not be searched for anyway.
    return {word: near for word, near in found.items() if near and near not in STOP_WORDS}


def unknown_words(query: str, indexes: Sequence[Words], hidden: Collection[str] = ()) -> Iterator[str]:
    return (
        word
        for word in loose_words(query)
        if word.isalpha()
        and LEAST_LETTERS <= len(word) <= MOST_LETTERS
        and all(key in hidden for index in indexes for key in index.holders(stem(word)))
    )


def _nearest(word: str, indexes: Sequence[Words], hidden: Collection[str]) -> str:
    """The fewest edits win, and then the word that more texts have."""
    most = 2 if len(word) >= TWO_EDITS_FROM else 1
    # With another first letter it is more often another word than a typo: "mocking", "locking".
    shapes = [(word[0], length) for length in range(len(word) - most, len(word) + most + 1)]
    ranked = []
    for index in indexes:
        choices = [known for shape in shapes for known in index.vocabulary().shaped(shape)]
        if (swapped := word[1] + word[0] + word[2:]) in index.vocabulary().shaped((word[1], len(word))):
            choices.append(swapped)
        for near, edits, _ in process.extract_iter(word, choices, scorer=OSA.distance, score_cutoff=most):
            keys = [key for key in index.holders(stem(near)) if key not in hidden]
            # Another form of the word may be all that the other texts have.
            if not hidden or any(near in index.words_of(key) for key in keys):
                ranked.append((edits, -len(keys), near))
    return min(ranked)[2] if ranked else ""
