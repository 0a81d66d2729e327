"""Finding a text's look-alikes without comparing it with every memory."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count, islice
from zlib import crc32

from memory.common.text import paths_key
from memory.common.vocabulary import Reason
from memory.core.search.words.ranking import match
from memory.core.search.words.terms import SearchQuery, parse
from memory.core.search.words.text_index import TextIndex
from memory.core.similarity.judging import LEAST_SHARE, judge, share_in_common
from memory.core.similarity.lexicon import FILLERS, MEANINGS, NEGATIONS
from memory.core.similarity.statements import Statement, distinct_terms, read
from memory.core.snapshot.entry import Entry

# A look-up returns this many look-alikes at most.
MOST_NAMED = 3
# Limits on the work of one look-up: terms looked up, postings counted, and memories and terms compared.
MOST_LOOKUP_TERMS = 32
MOST_COUNTED = 600
MOST_COMPARED = 12
MOST_TERMS_COMPARED = 1_500
# `nearest_keys` searches for this many of a text's terms at most.
MOST_TERMS = 64
# `nearest_keys` needs two shared terms, or one that no more texts than this have.
RARE = 5

_SYNONYMS = {
    term: [other for other in MEANINGS if MEANINGS[other] == sense] for term, sense in MEANINGS.items()
}


def _lookup_terms(terms: list[str], paths: Sequence[str]) -> list[str]:
    """Those of a text's distinct terms under which it is indexed and looked up.

    A long text uses only its terms with the lowest hashes, so that two similar texts choose the same ones.
    """
    if len(terms) > MOST_LOOKUP_TERMS:
        by_hash = dict(zip(map(crc32, map(str.encode, terms)), terms, strict=True))
        terms = [by_hash[number] for number in sorted(by_hash)[:MOST_LOOKUP_TERMS]]
    if not paths:
        return terms
    # With the paths appended to each term, texts that apply to different paths never find each other.
    suffix = paths_key(paths)
    return [term + suffix for term in terms]


class LikenessIndex:
    """Holds texts by key, and finds the ones that duplicate or contradict a given text."""

    def __init__(self) -> None:
        # Each text gets the next number, so the lists of numbers below stay sorted just by appending.
        self._counter = count()
        self._numbers: dict[str, int] = {}
        self._numbers_by_term: defaultdict[str, list[int]] = defaultdict(list)
        # The key, title, content and paths of each number.
        self._texts: dict[int, tuple[str, str, str, Sequence[str]]] = {}
        # These are made on first use, because most texts are never compared with another.
        self._statements: dict[int, Statement] = {}

    def put(self, entry: Entry) -> None:
        self.add(entry.id, entry.title, entry.content, entry.paths)

    def add(self, key: str, title: str, content: str, paths: Sequence[str] = ()) -> None:
        if key in self._numbers:
            self.remove(key)
        self._numbers[key] = number = next(self._counter)
        self._texts[number] = (key, title, content, paths)
        for term in _lookup_terms(distinct_terms(content), paths):
            self._numbers_by_term[term].append(number)

    def remove(self, key: str) -> None:
        if (number := self._numbers.pop(key, None)) is None:
            return
        _, _, content, paths = self._texts.pop(number)
        self._statements.pop(number, None)
        for term in _lookup_terms(distinct_terms(content), paths):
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
        statement = self._statement(own) if own in self._texts else read(title, content)
        # Comparing long texts costs more, so a long text is compared with fewer candidates.
        most = max(MOST_NAMED, MOST_TERMS_COMPARED // (len(statement.terms) or 1))
        numbers = self.candidates(statement, paths, own)[:most]
        others = {self._texts[number][0]: self._statement(number) for number in numbers}
        shares = {key: share_in_common(statement, other) for key, other in others.items()}
        close = sorted((key for key in shares if shares[key] >= LEAST_SHARE), key=lambda k: (-shares[k], k))
        # Judging is the slow step, so it goes from the most similar text down, and stops when it has enough.
        found = ((key, reason) for key in close if (reason := judge(statement, others[key])))
        return list(islice(found, MOST_NAMED))

    def _statement(self, number: int) -> Statement:
        if number not in self._statements:
            _, title, content, _ = self._texts[number]
            self._statements[number] = read(title, content)
        return self._statements[number]

    def candidates(self, statement: Statement, paths: Sequence[str] = (), but: int = -1) -> tuple[int, ...]:
        """The numbers of the texts that are worth comparing: those with the most of its rarest terms."""
        terms = _lookup_terms(list(dict.fromkeys(statement.terms)), paths)
        hits: Counter[int] = Counter()
        room = MOST_COUNTED
        for numbers in sorted(filter(None, map(self._numbers_by_term.get, terms)), key=len):
            hits.update(numbers[-room:])
            room -= len(numbers)
            if room <= 0:
                break
        hits.pop(but, None)
        return tuple(sorted(hits, key=hits.__getitem__, reverse=True)[:MOST_COMPARED])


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
