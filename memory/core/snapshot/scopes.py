from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING
from uuid import UUID

from django.utils import timezone

from accounts.models import ApiKey
from memory.common import limits
from memory.common.vocabulary import LIVE_FINDING_STATUSES, FindingStatus
from memory.core.sizes import SLOT, deep_size
from memory.core.snapshot import cache
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.doubts import DoubtIndex
from memory.core.snapshot.entries import EntryIndex
from memory.core.snapshot.files import FileIndex
from memory.core.snapshot.turns import TurnLock
from memory.database.direct_sql import execute
from memory.models import CodeMap, Decision, Finding, Flag, KnowledgeFile, LostName, Memory, Scope
from memory.models.finding import AWAITS_REVIEW

if TYPE_CHECKING:
    from memory.core.snapshot.current import Snapshot

# An index with nothing in it, and its snapshot.
_EMPTY_BYTES = 9_000
_CHANGED = "SELECT DISTINCT subject, subject_id FROM memory_event WHERE scope_id = %s AND scope_version > %s"


class ScopeIndex:
    def __init__(self) -> None:
        self.lock = TurnLock()
        self.clear()

    def clear(self) -> None:
        self.version: int | None = None
        self.entries = EntryIndex()
        self.files = FileIndex()
        self.doubts = DoubtIndex()
        self.snapshot: Snapshot | None = None
        # How many findings are stored as open, by the author whose agents may read them.
        self.open_findings: Counter[str] = Counter()
        # That author and the quote of each finding that is stored as a question, by the finding's id.
        self.questions: dict[UUID, tuple[str, str]] = {}
        self._findings_size = 0

    @property
    def size(self) -> int:
        """In bytes. A snapshot lists what is inherited too, and may be the last to hold that listing."""
        now = self.snapshot
        listed = len(now.own) + len(now.inherited) + len(now.files) if now else 0
        parts = self.entries.size + self.files.size + self.doubts.size + self._findings_size
        return _EMPTY_BYTES + parts + SLOT * listed

    def catch_up(self, scope: Scope) -> None:
        if self.version is not None and self.version < scope.version - limits.WRITES_KEPT:
            # The events in between may be gone.
            self.clear()
        if self.version is None:
            self.entries.load(scope)
            self.files.load(scope)
            self._load_findings(scope)
            self.doubts.load_decisions(scope)
            self.doubts.load_maps(scope)
            self.doubts.load_reports(scope)
        elif self.version < scope.version:
            changed = [(subject, UUID(str(pk))) for subject, pk in execute(_CHANGED, scope.pk, self.version)]
            subjects = {subject for subject, _ in changed}
            self.entries.reload(scope, [pk for subject, pk in changed if subject == Memory._meta.model_name])
            if KnowledgeFile._meta.model_name in subjects:
                self.files.load(scope)
            if Finding._meta.model_name in subjects:
                self._load_findings(scope)
            if subjects & {Flag._meta.model_name, Decision._meta.model_name}:
                self.doubts.load_decisions(scope)
            if LostName._meta.model_name in subjects:
                self.doubts.load_reports(scope)
            if CodeMap._meta.model_name in subjects:
                self.doubts.load_maps(scope)
        self.entries.drop_expired(timezone.now())
        if self.version is None or self.version < scope.version:
            self.doubts.read_ahead(self.entries.memories.values(), self.entries.notes.values())
        self.version = max(self.version or 0, scope.version)

    def _load_findings(self, scope: Scope) -> None:
        live = scope.findings.filter(status__in=LIVE_FINDING_STATUSES)
        self.open_findings, self.questions = Counter(), {}
        columns = ("pk", "status", "rule", "key", "key__maker", "waits")
        for pk, status, rule, key_id, maker_id, waits in live.annotate(waits=AWAITS_REVIEW).values_list(
            *columns
        ):
            if waits and key_id is None:
                # With no key it has no author, so no agent reads it.
                author = ""
            else:
                author = ApiKey(pk=key_id, maker_id=maker_id).author if waits else EVERY_AUTHOR
            if status == FindingStatus.QUESTION:
                self.questions[pk] = author, rule
            else:
                self.open_findings[author] += 1
        self._findings_size = deep_size(self.questions, self.open_findings)


def _index(scope_id: UUID) -> ScopeIndex:
    return cache.kept(scope_id, ScopeIndex)


def _weigh(scope_id: UUID, index: ScopeIndex) -> None:
    """Under its lock, after each use. Past the budget, the files' text goes first: briefings need none."""
    if not cache.fits(size := index.size):
        index.files.forget_texts()
        size = index.size
    cache.keep(scope_id, index, size)


def unlocked(scopes: Sequence[Scope]) -> list[ScopeIndex]:
    """As they are, and perhaps in the middle of a change."""
    return [_index(scope.pk) for scope in scopes]


@contextmanager
def locked(
    scopes: Sequence[Scope], prepare: Callable[[Scope, ScopeIndex], bool | None] = lambda scope, index: None
) -> Iterator[list[ScopeIndex]]:
    """The scopes' indexes, up to date, for this package alone.

    Every project needs the organization's lock, so the block must be short. Analysis belongs in `prepare`,
    which gets each index under its own lock alone. While it returns True it is called again, after those
    who wait have had their turn.
    """
    indexes = [_index(scope.pk) for scope in scopes]
    homes = list(zip(scopes, indexes, strict=True))
    for scope, index in homes:
        unfinished: bool | None = True
        while unfinished:
            with _holding(scope, index):
                unfinished = prepare(scope, index)
    with ExitStack() as locks:
        # The organization's last, so that nobody holds it while waiting for a busy project.
        for scope, index in reversed(homes):
            locks.enter_context(_holding(scope, index))
            locks.callback(_weigh, scope.pk, index)
        yield indexes


@contextmanager
def _holding(scope: Scope, index: ScopeIndex) -> Iterator[None]:
    with index.lock:
        try:
            index.catch_up(scope)
            yield
        except BaseException:
            # Half a load has no version to catch up from, so it would keep what is erased next.
            index.clear()
            raise
