"""Which texts may be about the same thing as a new one. Loose, because a language model judges them."""

from collections import Counter
from collections.abc import Sequence

from memory.rules.search import TextIndex, match
from memory.rules.search.terms import parse

MOST_TERMS = 64
LEAST_SHARED = 2


def nearest_keys(text: str, indexes: Sequence[TextIndex]) -> list[str]:
    """Best first."""
    query = parse(text, stop_words=False)
    terms = query.terms[:MOST_TERMS]
    scores = match(query._replace(terms=terms, literals=[], neighbours=[]), indexes).scores
    shared = Counter(key for index in indexes for term in terms for key in index.postings.get(term, ()))
    close = [key for key in scores if shared[key] >= min(LEAST_SHARED, len(terms))]
    return sorted(close, key=lambda key: (-scores[key], key))
