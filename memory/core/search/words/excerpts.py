"""Showing where a query matched a text: the best excerpt, and the words to highlight."""

import re
from collections import Counter
from itertools import groupby
from operator import itemgetter

from memory.common.text import UNSPACED
from memory.core.search.words.passages import TABLE
from memory.core.search.words.terms import (
    SIGNS,
    SearchQuery,
    part_spans,
    searchable,
    standing_alone,
    terms,
    with_parts,
)

MOST_CHARS = 400

# A sentence or a line. A long one is split at about 200 characters, so that an excerpt can hold two parts.
_SENTENCE = re.compile(r"\S(?:.{0,200}?(?:[.!?](?=\s)|[。！？]|$)|.{100,200}(?=\s)|.{200})", re.M)
# A letter's accents and vowel signs, with the joiners that shape them.
_MARKS = rf"(?:[\u0300-\u036f{SIGNS}]|[\u200c\u200d](?<=[\u0900-\u0dff].))*"
# A word, or any one character.
_TOKEN = re.compile(rf"(?:[^\W_{UNSPACED}]+{_MARKS})+|.", re.S)
_UNSPACED_PAIR = re.compile(f"(?=([{UNSPACED}]{{2}}))")


def excerpt(text: str, query: SearchQuery) -> str:
    """The part of the text that matches best, copied exactly. If nothing matches, it is the start."""
    if len(text) <= MOST_CHARS:
        return text
    sentences = list(_SENTENCE.finditer(text))
    words = _matching_terms(text, sentences, query)
    sentences_with = Counter(word for found in words for word in found)

    def last_from(first: int) -> int:
        last, limit = first, sentences[first].start() + MOST_CHARS
        while last + 1 < len(sentences) and sentences[last + 1].end() <= limit:
            last += 1
        return last

    def stretch(first: int) -> str:
        return text[sentences[first].start() : sentences[last_from(first)].end()].rstrip()

    def worth(first: int) -> tuple[int, float, int]:
        """Prefer literals, then words that few sentences have, since those show best where to look."""
        shown = searchable(stretch(first)) if query.literals else ""
        found = sorted(set().union(*words[first : last_from(first) + 1]))
        literals = sum(literal in shown for literal in query.literals)
        return literals, sum(1 / sentences_with[word] for word in found), len(words[first])

    starts = [place for place, found in enumerate(words) if found or query.literals]
    best = max(starts, key=worth, default=0)
    return stretch(best) if sentences else ""


def lines_before_match(text: str, shown: str, query: SearchQuery) -> int:
    """How many lines of the text come before the one that matches best in `shown`, its excerpt."""
    lines = list(re.finditer("^.*", shown, re.M))
    words = _matching_terms(shown, lines, query)
    lines_with = Counter(word for found in words for word in found)

    def worth(place: int) -> tuple[int, float]:
        literals = sum(literal in searchable(lines[place][0]) for literal in query.literals)
        return literals, sum(1 / lines_with[word] for word in sorted(words[place]))

    return text.count("\n", 0, text.index(shown)) + max(range(len(lines)), key=worth)


def _matching_terms(text: str, parts: list[re.Match[str]], query: SearchQuery) -> list[set[str]]:
    """The query's terms in each part of the text. A table's row also has those of the table's header."""
    wanted = query.every_term
    found = [wanted.intersection(terms(searchable(with_parts(part[0])))) for part in parts]
    for table in TABLE.finditer(text):
        columns = wanted.intersection(terms(searchable(with_parts(table["header"]))))
        for part, own in zip(parts, found, strict=True):
            if table.start("rows") < part.start() < table.end():
                own.update(columns)
    return found


def highlights(text: str, query: SearchQuery) -> list[tuple[str, bool]]:
    """Split the whole text into pieces, each paired with whether it matched the query."""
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
