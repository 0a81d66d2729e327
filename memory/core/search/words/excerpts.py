"""The part of a long text that a query matched."""

import re
from collections import Counter

from memory.core.search.words.terms import Query, searchable, terms, with_parts

MOST_CHARS = 400

# A sentence or a line, or as much of a long one as leaves room for what follows it.
_SENTENCE = re.compile(r"\S(?:.{0,200}?(?:[.!?](?=\s)|[。！？]|$)|.{100,200}(?=\s)|.{200})", re.M)


def excerpt(text: str, query: Query) -> str:
    """An exact stretch of the text: its start, if nothing in it matched."""
    if len(text) <= MOST_CHARS:
        return text
    sentences = list(_SENTENCE.finditer(text))
    wanted = query.every_term
    words = [wanted.intersection(terms(searchable(with_parts(each[0])))) for each in sentences]
    sentences_with = Counter(word for found in words for word in found)

    def last_from(first: int) -> int:
        last, limit = first, sentences[first].start() + MOST_CHARS
        while last + 1 < len(sentences) and sentences[last + 1].end() <= limit:
            last += 1
        return last

    def stretch(first: int) -> str:
        return text[sentences[first].start() : sentences[last_from(first)].end()].rstrip()

    def worth(first: int) -> tuple[int, float, int]:
        """A word that is all over the text says little about where to look."""
        shown = searchable(stretch(first)) if query.literals else ""
        found = sorted(set().union(*words[first : last_from(first) + 1]))
        literals = sum(literal in shown for literal in query.literals)
        return literals, sum(1 / sentences_with[word] for word in found), len(words[first])

    starts = [place for place, found in enumerate(words) if found or query.literals]
    best = max(starts, key=worth, default=0)
    return stretch(best) if sentences else ""


def lines_before_match(text: str, shown: str, query: Query) -> int:
    """How many lines of the text come before the one that matches best in `shown`, its excerpt."""
    lines, wanted = shown.split("\n"), query.every_term
    words = [wanted.intersection(terms(searchable(with_parts(line)))) for line in lines]
    lines_with = Counter(word for found in words for word in found)

    def worth(place: int) -> tuple[int, float]:
        literals = sum(literal in searchable(lines[place]) for literal in query.literals)
        return literals, sum(1 / lines_with[word] for word in sorted(words[place]))

    return text.count("\n", 0, text.index(shown)) + max(range(len(lines)), key=worth)
