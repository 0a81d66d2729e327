"""Finding a text's look-alikes without comparing it with every memory."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from zlib import crc32

from memory.common.text import paths_key
from memory.common.vocabulary import Reason
from memory.core.search.words.ranking import match
from memory.core.search.words.terms import SearchQuery, parse
from memory.core.search.words.text_index import TextIndex
from memory.core.similarity.judging import judge
from memory.core.similarity.lexicon import FILLERS, MEANINGS, NEGATIONS
from memory.core.similarity.statements import Statement, read
from memory.core.snapshot.entry import Entry

MOST_NAMED = 3
# Limits on the work of one look-up: terms looked up, postings counted, and memories and terms compared.
MOST_LOOKUP_TERMS = 32
MOST_COUNTED = 600
MOST_COMPARED = 12
MOST_TERMS_COMPARED = 1_500
# `nearest_keys` searches for this many of a text's terms at most.
MOST_TERMS = 64
# One term in common is enough if no more texts than this have it.
RARE = 5

_SYNONYMS = {
    term: [other for other in MEANINGS if MEANINGS[other] == sense] for term, sense in MEANINGS.items()
}


def _lookup_terms(statement: Statement, where: str) -> list[str]:
    """Return the terms to index it by. If there are too many, similar texts pick the same lowest hashes."""
    terms = list(dict.fromkeys(statement.terms))
    if len(terms) > MOST_LOOKUP_TERMS:
        by_hash = dict(zip(map(crc32, map(str.encode, terms)), terms, strict=True))
        terms = [by_hash[number] for number in sorted(by_hash)[:MOST_LOOKUP_TERMS]]
    # Appending the paths means that texts which apply to different paths are never compared.
    return [term + where for term in terms]


class LikenessIndex:
    """Titled texts by key. A text is analysed by the first look-up after it was added."""

    def __init__(self) -> None:
        self._waiting: dict[str, tuple[str, str]] = {}
        self._statements: dict[str, Statement] = {}
        self._where: dict[str, str] = {}
        # The keys that have each term, oldest first. A dict removes one without searching for it.
        self._holders: dict[str, dict[str, None]] = {}

    def put(self, entry: Entry) -> None:
        self.add(entry.id, entry.title, entry.content, entry.paths)

    def add(self, key: str, title: str, content: str, paths: Sequence[str] = ()) -> None:
        self.remove(key)
        self._waiting[key] = (title, content)
        self._where[key] = paths_key(paths)

    def remove(self, key: str) -> None:
        self._waiting.pop(key, None)
        where = self._where.pop(key, "")
        if statement := self._statements.pop(key, None):
            for term in _lookup_terms(statement, where):
                del self._holders[term][key]
                if not self._holders[term]:
                    del self._holders[term]

    def look_alikes(
        self, title: str, content: str, paths: Sequence[str] = (), *, but: str = ""
    ) -> list[tuple[str, Reason]]:
        """Return the few most similar texts, best first."""
        self.settle()
        if not self._statements:
            return []
        # A text that is in this index has been analysed already.
        statement = self._statements.get(but) or read(title, content)
        found = [
            (-likeness.share, key, likeness.reason)
            for key in self._candidates(statement, paths_key(paths), but)
            if (likeness := judge(statement, self._statements[key]))
        ]
        return [(key, reason) for _, key, reason in sorted(found)[:MOST_NAMED]]

    def settle(self, most: int | None = None) -> bool:
        """Analyse the texts that were added, or the first `most` of them. Return whether any are left."""
        for key in list(islice(self._waiting, most)):
            self._statements[key] = statement = read(*self._waiting.pop(key))
            for term in _lookup_terms(statement, self._where[key]):
                self._holders.setdefault(term, {})[key] = None
        return bool(self._waiting)

    def _candidates(self, statement: Statement, where: str, but: str) -> list[str]:
        """The keys of the texts that share the most of the statement's rarest terms."""
        hits: Counter[str] = Counter()
        room = MOST_COUNTED
        for holders in sorted(
            (self._holders.get(term, {}) for term in _lookup_terms(statement, where)), key=len
        ):
            hits.update(list(holders)[-room:])
            room -= len(holders)
            if room <= 0:
                break
        hits.pop(but, None)
        affordable = max(MOST_NAMED, MOST_TERMS_COMPARED // (len(statement.terms) or 1))
        return sorted(hits, key=hits.__getitem__, reverse=True)[: min(MOST_COMPARED, affordable)]


def compare(first: Entry, second: Entry) -> Reason | None:
    """`DUPLICATE`, `CONFLICT`, or None for memories that are unrelated or apply to different paths."""
    if paths_key(first.paths) != paths_key(second.paths):
        return None
    likeness = judge(read(first.title, first.content), read(second.title, second.content))
    return likeness.reason if likeness else None


def nearest_keys(text: str, indexes: Sequence[TextIndex]) -> list[str]:
    """Texts that may be on the same subject, best first. It is loose, because an agent judges the result."""
    own = parse(text, stop_words=False).terms[:MOST_TERMS]
    terms = list(dict.fromkeys(word for term in own for word in _SYNONYMS.get(term, [term])))
    scores = match(SearchQuery(terms, [], []), indexes).scores
    shared = Counter[str]()
    # Words such as "use" and "never" say nothing about the subject, even if few texts have them.
    for term in set(terms) - FILLERS - NEGATIONS:
        holders = [key for index in indexes for key in index.holders(term)]
        shared.update(holders * 2 if len(holders) <= RARE else holders)
    return sorted((key for key in scores if shared[key] >= 2), key=lambda key: (-scores[key], key))
