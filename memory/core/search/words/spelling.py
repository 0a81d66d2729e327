"""Correcting a misspelt query word to the closest word in the searched texts."""

from collections.abc import Collection, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from memory.common.vocabulary import Language
from memory.core.search.words.english import STOP_WORDS
from memory.core.search.words.inflections import inflections
from memory.core.search.words.terms import loose_words, stem
from memory.core.search.words.text_index import TextIndex

MOST_WORDS = 8
# Words under 5 letters are not corrected, because they are one edit away from too many others.
LEAST_LETTERS, MOST_LETTERS = 5, 40
TWO_EDITS_FROM = 9


def near_spellings(
    query: str, indexes: Sequence[TextIndex], hidden: Collection[str] = (), language: str = Language.ENGLISH
) -> dict[str, str]:
    """Map each misspelt word to its correction. Texts whose keys are `hidden` do not affect the result."""
    unknown = [
        word
        for word in loose_words(query)
        if word.isalpha()
        and LEAST_LETTERS <= len(word) <= MOST_LETTERS
        and not _is_known(stem(word), indexes, hidden)
    ]
    for term, forms in inflections(unknown, language, indexes).items():
        if any(_is_known(form, indexes, hidden) for form in forms):
            unknown = [word for word in unknown if stem(word) != term]
    found = {word: _nearest(word, indexes, hidden) for word in unknown[:MOST_WORDS]}
    # Never correct to a stop word: the "doesn" in "doesn't" is not a typo for "does".
    return {word: near for word, near in found.items() if near and near not in STOP_WORDS}


def _is_known(term: str, indexes: Sequence[TextIndex], hidden: Collection[str]) -> bool:
    return any(
        len(index.postings(term)) > len(hidden) or any(key not in hidden for key in index.holders(term))
        for index in indexes
    )


def _nearest(word: str, indexes: Sequence[TextIndex], hidden: Collection[str]) -> str:
    """The indexed word that is the fewest edits away. A tie goes to the word that more texts have."""
    most = 2 if len(word) >= TWO_EDITS_FROM else 1
    # Require the same first letter. Otherwise it is usually a different word, like "mocking" and "locking".
    shapes = [(word[0], length) for length in range(len(word) - most, len(word) + most + 1)]
    ranked = []
    for index in indexes:
        choices = [known for shape in shapes for known in index.words_shaped(*shape)]
        if (swapped := word[1] + word[0] + word[2:]) in index.words_shaped(word[1], len(word)):
            choices.append(swapped)
        for near, edits, _ in process.extract_iter(word, choices, scorer=OSA.distance, score_cutoff=most):
            texts = [each for each in index.having(stem(near)) if index.keys[each] not in hidden]
            # A visible text must have this exact word, or the suggestion would reveal a hidden text's word.
            if not hidden or any(near in index.words_of(each) for each in texts):
                ranked.append((edits, -len(texts), near))
    return min(ranked)[2] if ranked else ""
