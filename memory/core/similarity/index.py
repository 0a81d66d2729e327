"""Finding a text's look-alikes without comparing it with every memory."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple
from zlib import crc32

from memory.common.text import paths_key
from memory.common.vocabulary import Reason
from memory.core.search.words.ranking import match
from memory.core.search.words.terms import SearchQuery, parse
from memory.core.search.words.text_index import TextIndex
from memory.core.similarity.judging import LEAST_SHARE, judge, shares_in_common
from memory.core.similarity.lexicon import FILLERS, MEANINGS, NEGATIONS
from memory.core.similarity.statements import Statement, read
from memory.core.snapshot.entry import Entry

# A look-up returns this many look-alikes at most.
MOST_NAMED = 3
# Limits on the work of one look-up: terms looked up, postings counted, and memories and terms compared.
MOST_LOOKUP_TERMS = 32
MOST_COUNTED = 600
MOST_COMPARED = 12
MOST_TERMS_COMPARED = 1_500
# A candidate is skipped if it has less than this share of the counted terms. A look-alike has far more.
_LEAST_SHARE_OF_TERMS = 0.2
# `nearest_keys` searches for this many of a text's terms at most.
MOST_TERMS = 64
# `nearest_keys` needs two shared terms, or one that no more texts than this have.
RARE = 5

_SYNONYMS = {
    term: [other for other in MEANINGS if MEANINGS[other] == sense] for term, sense in MEANINGS.items()
}


@lru_cache(maxsize=50_000)
def _hash(term: str) -> int:
    """Python's own hash of a string changes with every start."""
    return crc32(term.encode())


def _lookup_terms(statement: Statement, paths: Sequence[str]) -> list[str]:
    """Those of a text's terms under which it is indexed and looked up.

    A long text uses only its terms with the lowest hashes, so that two similar texts choose the same ones.
    """
    terms = sorted(statement.distinct_terms(), key=_hash)[:MOST_LOOKUP_TERMS]
    if not paths:
        return terms
    # With the paths appended to each term, texts that apply to different paths never find each other.
    suffix = paths_key(paths)
    return [term + suffix for term in terms]


class _Text(NamedTuple):
    key: str
    statement: Statement
    paths: Sequence[str]
    # For each of its lookup terms, the index's list of the texts that have that term.
    postings: list[list[int]]


class LikenessIndex:
    """Holds texts by key, and finds the ones that duplicate or contradict a given text."""

    def __init__(self) -> None:
        # Each text gets the next number, so the lists of numbers below stay sorted just by appending.
        self._counter = count()
        self._numbers: dict[str, int] = {}
        self._numbers_by_term: defaultdict[str, list[int]] = defaultdict(list)
        self._texts: dict[int, _Text] = {}

    def put(self, entry: Entry) -> None:
        self.add(entry.id, entry.title, entry.content, entry.paths)

    def add(self, key: str, title: str, content: str, paths: Sequence[str] = ()) -> None:
        if key in self._numbers:
            self.remove(key)
        self._numbers[key] = number = next(self._counter)
        statement = read(title, content)
        postings = [self._numbers_by_term[term] for term in _lookup_terms(statement, paths)]
        for numbers in postings:
            numbers.append(number)
        self._texts[number] = _Text(key, statement, paths, postings)

    def remove(self, key: str) -> None:
        if (number := self._numbers.pop(key, None)) is None:
            return
        text = self._texts.pop(number)
        for term in _lookup_terms(text.statement, text.paths):
            numbers = self._numbers_by_term[term]
            del numbers[bisect_left(numbers, number)]
            if not numbers:
                del self._numbers_by_term[term]

    def look_alikes(
        self, title: str, content: str, paths: Sequence[str] = (), *, but: str = ""
    ) -> list[tuple[str, Reason]]:
        """The keys of the few most similar texts, best first. `but` is the text's own key, if it has one."""
        if not self._texts:
            return []
        own = self._numbers.get(but, -1)
        statement = self._texts[own].statement if own in self._texts else read(title, content)
        # Comparing long texts costs more, so a long text is compared with fewer candidates.
        most = max(MOST_NAMED, MOST_TERMS_COMPARED // (len(statement.terms) or 1))
        numbers = self.candidates(statement, paths, own)[:most]
        others = {text.key: text.statement for text in map(self._texts.__getitem__, numbers)}
        shares = dict(zip(others, shares_in_common(statement, others.values()), strict=True))
        close = sorted((key for key in shares if shares[key] >= LEAST_SHARE), key=lambda k: (-shares[k], k))
        # Judging is the slow step, so it goes from the most similar text down, and stops when it has enough.
        found = ((key, reason) for key in close if (reason := judge(statement, others[key])))
        named = list(islice(found, MOST_NAMED))
        # Duplicates are more similar than conflicts, so a few of them would otherwise hide every conflict.
        # A conflict is still missed if duplicates alone fill the list of candidates.
        if all(reason == Reason.DUPLICATE for _, reason in named):
            conflict = next((alike for alike in found if alike[1] == Reason.CONFLICT), None)
            return [*named[:-1], conflict] if conflict else named
        return named

    def candidates(self, statement: Statement, paths: Sequence[str] = (), but: int = -1) -> tuple[int, ...]:
        """The numbers of the texts that are worth comparing: those with the most of its rarest terms."""
        if but in self._texts:
            postings = self._texts[but].postings
        else:
            postings = list(filter(None, map(self._numbers_by_term.get, _lookup_terms(statement, paths))))
        counted: list[int] = []
        shared_terms = 0
        for numbers in sorted(postings, key=len):
            counted += numbers[len(counted) - MOST_COUNTED :]
            # A term that only the text itself has is not counted.
            shared_terms += numbers != [but]
            if len(counted) >= MOST_COUNTED:
                break
        hits, least = Counter(counted), int(shared_terms * _LEAST_SHARE_OF_TERMS)
        hits.pop(but, None)
        likely = [number for number, found in hits.items() if found >= least] if least > 1 else hits
        return tuple(sorted(likely, key=hits.__getitem__, reverse=True)[:MOST_COMPARED])


def compare(first: Entry, second: Entry) -> Reason | None:
    """`DUPLICATE`, `CONFLICT`, or None for memories that are unrelated or apply to different paths."""
    if paths_key(first.paths) != paths_key(second.paths):
        return None
    return judge(read(first.title, first.content), read(second.title, second.content))


def nearest_keys(text: str, indexes: Sequence[TextIndex]) -> list[str]:
    """The keys of texts that may have the same subject, best first. An agent judges them, so it is loose."""
    own = parse(text, stop_words=False).terms[:MOST_TERMS]
    terms = list(dict.fromkeys(word for term in own for word in _SYNONYMS.get(term, [term])))
    scores = match(SearchQuery(terms, [], []), indexes).scores
    shared = Counter[str]()
    # Words such as "use" and "never" say nothing about the subject, even if few texts have them.
    for term in set(terms) - FILLERS - NEGATIONS:
        holders = [key for index in indexes for key in index.holders(term)]
        shared.update(holders * 2 if len(holders) <= RARE else holders)
    return sorted((key for key in scores if shared[key] >= 2), key=lambda key: (-scores[key], key))
