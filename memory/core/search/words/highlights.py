"""Which parts of a text a query matched."""

import re
from itertools import groupby
from operator import itemgetter

from memory.common.text import UNSPACED
from memory.core.search.words.terms import SIGNS, Query, part_spans, searchable, standing_alone, terms

# A letter's accents and vowel signs, with the joiners that shape them.
_MARKS = rf"(?:[\u0300-\u036f{SIGNS}]|[\u200c\u200d](?<=[\u0900-\u0dff].))*"
# A word, or any one character.
_TOKEN = re.compile(rf"(?:[^\W_{UNSPACED}]+{_MARKS})+|.", re.S)
_UNSPACED_PAIR = re.compile(f"(?=([{UNSPACED}]{{2}}))")


def highlights(text: str, query: Query) -> list[tuple[str, bool]]:
    """The whole text in pieces, each with whether it matched."""
    wanted = query.every_term
    spans = [
        (token.start() + start, token.start() + end)
        for token in _TOKEN.finditer(text)
        for start, end in [(0, len(token[0])), *part_spans(token[0])]
        if wanted.intersection(terms(searchable(token[0][start:end])))
    ]
    spans += [m.span(1) for m in _UNSPACED_PAIR.finditer(text) if searchable(m[1]) in wanted]
    for literal in query.literals:
        spans += [m.span() for m in re.finditer(standing_alone(literal), text, re.I)]
    matched = {place for span in spans for place in range(*span)}
    runs = groupby(enumerate(text), key=lambda letter: letter[0] in matched)
    return [("".join(map(itemgetter(1), letters)), found) for found, letters in runs]
