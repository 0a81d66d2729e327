"""Which texts may be about the same thing as a new one. Loose, because a language model judges them."""

from collections import Counter
from collections.abc import Sequence

from memory.core.search.words import TextIndex, match
from memory.core.search.words.terms import Query, parse
from memory.core.similarity.lexicon import FILLERS, MEANINGS, NEGATIONS

MOST_TERMS = 64
# One term in common is enough if no more texts than this have it.
RARE = 5

_SYNONYMS = {
    term: [other for other in MEANINGS if MEANINGS[other] == sense] for term, sense in MEANINGS.items()
}


def nearest_keys(text: str, indexes: Sequence[TextIndex]) -> list[str]:
    """Best first."""
    own = parse(text, stop_words=False).terms[:MOST_TERMS]
    terms = list(dict.fromkeys(word for term in own for word in _SYNONYMS.get(term, [term])))
    scores = match(Query(terms, [], []), indexes).scores
    shared = Counter[str]()
    # Words such as "use" and "never" are on no subject, however few texts have them.
    for term in set(terms) - FILLERS - NEGATIONS:
        holders = [key for index in indexes for key in index.holders(term)]
        shared.update(holders * 2 if len(holders) <= RARE else holders)
    return sorted((key for key in scores if shared[key] >= 2), key=lambda key: (-scores[key], key))
