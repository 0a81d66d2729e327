"""Finds where the team wrote the rule that a finding quotes. If it is found, the finding counts as open."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from accounts.models import ApiKey
from memory.common.vocabulary import LIVE_FINDING_STATUSES, FindingStatus
from memory.core.findings.quotes import QuoteFinder, only_cites
from memory.core.search.indexes import read_texts
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.current import Snapshot
from memory.core.snapshot.entry import Entry, File
from memory.core.snapshot.scopes import ScopeIndex, locked
from memory.models import Finding, Scope
from memory.models.finding import AWAITS_REVIEW


@dataclass(frozen=True)
class Place:
    """A line of a file, or a memory."""

    organization: bool
    path: str = ""
    line: int = 0
    memory: Entry | None = None


class _MemoryQuotes(QuoteFinder):
    def put(self, memory: Entry) -> None:
        self.add(memory.id, f"{memory.title} {memory.content}")


class _FileQuotes(QuoteFinder):
    """Finds quotes in files, keyed by path."""

    def __init__(self) -> None:
        super().__init__()
        self._paths: dict[str, str] = {}

    def put(self, file: File) -> None:
        self._paths[file.id] = file.path
        for _, text in read_texts([file.id]):
            self.add(file.path, text)

    def remove(self, key: str) -> None:
        super().remove(self._paths.pop(key, key))


def place_of(scopes: Sequence[Scope], quote: str) -> Place | None:
    with locked(scopes, _prepare) as indexes:
        return _find(indexes, quote)


def _prepare(scope: Scope, index: ScopeIndex) -> bool:
    return index.rules_sources.build(_FileQuotes) or index.memories.build(_MemoryQuotes)


def _find(indexes: Sequence[ScopeIndex], quote: str) -> Place | None:
    for index in reversed(indexes):
        organization = index is not indexes[-1]
        if found := index.rules_sources.index(_FileQuotes).find(quote):
            return Place(organization, *found)
        for memory_id, _ in index.memories.index(_MemoryQuotes).find_all(quote):
            if not only_cites(memory := index.memories.members[memory_id], quote):
                return Place(organization, memory=memory)
    return None


class OpenFindings(NamedTuple):
    # How many findings count as open, by the author whose agents may read them.
    by_author: Counter[str]
    # The findings that are stored as questions but count as open, because their quote has been found.
    answered_questions: list[UUID]


def open_findings_in(snapshot: Snapshot) -> OpenFindings:
    return snapshot.derive("open findings", lambda: _count_open(snapshot))


def _count_open(snapshot: Snapshot) -> OpenFindings:
    live = Finding.objects.filter(scope=snapshot.scopes[-1], status__in=LIVE_FINDING_STATUSES)
    rows = live.annotate(waits=AWAITS_REVIEW).values_list(
        "pk", "status", "rule", "key", "key__maker", "waits"
    )
    quotes = {pk: rule for pk, status, rule, *_ in rows if status == FindingStatus.QUESTION}
    answered = set()
    if quotes:
        with locked(snapshot.scopes, _prepare) as indexes:
            answered = {pk for pk, quote in quotes.items() if _find(indexes, quote)}
    by_author = Counter[str]()
    for pk, status, _, key_id, maker_id, awaits_review in rows:
        if status == FindingStatus.OPEN or pk in answered:
            # A finding whose key is gone has no author, so no agent may read it until it is decided.
            author = ApiKey(pk=key_id, maker_id=maker_id).author if key_id else ""
            by_author[author if awaits_review else EVERY_AUTHOR] += 1
    return OpenFindings(by_author, list(answered))
