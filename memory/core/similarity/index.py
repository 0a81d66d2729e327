"""Finding a text's look-alikes without comparing it with every memory."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from zlib import crc32

from memory.common.text import paths_key
from memory.common.vocabulary import Reason
from memory.core.similarity.judging import judge
from memory.core.similarity.statements import Statement, read
from memory.core.snapshot.entry import Entry

MOST_NAMED = 3
# The bounds on one look-up: terms looked up, their holders counted, and memories and terms compared.
MOST_MARKS = 32
MOST_COUNTED = 600
MOST_COMPARED = 12
MOST_TERMS_COMPARED = 1_500


def _marks(statement: Statement, where: str) -> list[str]:
    """The terms that it is filed under. Of many, those that hash lowest: like texts choose alike."""
    terms = list(dict.fromkeys(statement.terms))
    if len(terms) > MOST_MARKS:
        by_hash = dict(zip(map(crc32, map(str.encode, terms)), terms, strict=True))
        terms = [by_hash[number] for number in sorted(by_hash)[:MOST_MARKS]]
    # Texts for different paths share no mark, so they are never compared.
    return [term + where for term in terms]


class LikenessIndex:
    """Titled texts by key. A text is analysed by the first look-up after it was added."""

    def __init__(self) -> None:
        self._waiting: dict[str, tuple[str, str]] = {}
        self._statements: dict[str, Statement] = {}
        self._where: dict[str, str] = {}
        self._holders: dict[str, list[str]] = {}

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
            for mark in _marks(statement, where):
                self._holders[mark].remove(key)
                if not self._holders[mark]:
                    del self._holders[mark]

    def look_alikes(
        self, title: str, content: str, paths: Sequence[str] = (), *, but: str = ""
    ) -> list[tuple[str, Reason]]:
        """The closest few, best first."""
        self.settle()
        if not self._statements:
            return []
        statement = read(title, content)
        found = [
            (-likeness.share, key, likeness.reason)
            for key in self._candidates(statement, paths_key(paths), but)
            if (likeness := judge(statement, self._statements[key]))
        ]
        return [(key, reason) for _, key, reason in sorted(found)[:MOST_NAMED]]

    def settle(self, most: int | None = None) -> bool:
        """Analyses the texts that wait, or the first `most` of them. True if some are left."""
        for key in list(islice(self._waiting, most)):
            self._statements[key] = statement = read(*self._waiting.pop(key))
            for mark in _marks(statement, self._where[key]):
                self._holders.setdefault(mark, []).append(key)
        return bool(self._waiting)

    def _candidates(self, statement: Statement, where: str, but: str) -> list[str]:
        """Those that have the most of its rarest terms."""
        hits: Counter[str] = Counter()
        room = MOST_COUNTED
        for holders in sorted((self._holders.get(mark, []) for mark in _marks(statement, where)), key=len):
            hits.update(holders[-room:])
            room -= len(holders)
            if room <= 0:
                break
        hits.pop(but, None)
        affordable = max(MOST_NAMED, MOST_TERMS_COMPARED // (len(statement.terms) or 1))
        return sorted(hits, key=hits.__getitem__, reverse=True)[: min(MOST_COMPARED, affordable)]
