"""Which parts of a text a query matched."""

import re
from itertools import groupby
from operator import itemgetter

from memory.rules.search.terms import UNSPACED, Query, searchable, standing_alone, terms

# A word with its combining accents, or any one character.
_TOKEN = re.compile(rf"(?:[^\W_{UNSPACED}][\u0300-\u036f]*)+|.", re.S)
_UNSPACED_PAIR = re.compile(f"(?=([{UNSPACED}]{{2}}))")


def highlights(text: str, query: Query) -> list[tuple[str, bool]]:
    """The whole text in pieces, each with whether it matched."""
    wanted = set(query.terms)
    spans = [m.span() for m in _TOKEN.finditer(text) if wanted.intersection(terms(searchable(m[0])))]
    spans += [m.span(1) for m in _UNSPACED_PAIR.finditer(text) if searchable(m[1]) in wanted]
    for literal in query.literals:
        spans += [m.span() for m in re.finditer(standing_alone(literal), text, re.I)]
    matched = {place for span in spans for place in range(*span)}
    runs = groupby(enumerate(text), key=lambda letter: letter[0] in matched)
    return [("".join(map(itemgetter(1), letters)), found) for found, letters in runs]
