"""Which of a snapshot's texts name something that the code no longer has."""

from collections import defaultdict
from itertools import chain
from typing import NamedTuple

from memory.common.checkout_names import NameKind
from memory.common.vocabulary import Reason
from memory.core.files.drift import REPORTED, Drift, Mention, RepoMap, still_named
from memory.core.review.items import Item
from memory.core.snapshot import cache
from memory.core.snapshot.current import Snapshot
from memory.core.snapshot.entry import Document, Entry
from memory.models import CodeMap, LostName, Scope


class Outdated(NamedTuple):
    # The vanished names that each text mentions, by its id.
    mentions: dict[str, list[Mention]]
    # The texts that mention a vanished name, except those that a reviewer chose to keep.
    items: list[Item]


class _Vanished:
    """What the code has lost, according to the code maps and to reports from `carryover check`."""

    def __init__(self, scope: Scope, versions: tuple[int, int]) -> None:
        self.versions, self.drift = versions, Drift(stored_maps(scope))
        self.reported = defaultdict(list)
        for row in scope.lost_names.order_by("repo", "name", "written", "in_paths"):
            named = (NameKind(row.kind), row.name, row.written, row.repo)
            gone = Mention(*named, "", REPORTED, row.renamed_to or None, row.rewritten, row.in_paths)
            self.reported[row.subject_id].append(gone)
        # What was found in each text, by its id and version, so that a write rescans only what it changed.
        self.scanned: dict[tuple[str, int], list[Mention]] = {}

    def scan(self, text: Entry | Document) -> list[Mention]:
        if (known := self.scanned.get((text.id, text.version))) is not None:
            return known
        patterns = text.paths if isinstance(text, Entry) else ()
        mapped = self.drift.mentions(text.text) if self.drift else []
        return mapped + still_named(self.reported.get(text.id, ()), text.text, patterns)


def stored_maps(scope: Scope) -> list[RepoMap]:
    return [RepoMap(*row) for row in scope.code_maps.order_by("repo").values_list("repo", "data", "vanished")]


def outdated(snapshot: Snapshot) -> Outdated:
    return snapshot.derive("outdated", lambda: _find_outdated(snapshot))


def _find_outdated(snapshot: Snapshot) -> Outdated:
    scope, versions = snapshot.scopes[-1], (snapshot.last_change(CodeMap), snapshot.last_change(LostName))

    def refresh(old: _Vanished | None) -> _Vanished:
        return old if old and old.versions == versions else _Vanished(scope, versions)

    def size(new: _Vanished) -> int:
        return cache.estimated_bytes(1 + len(new.reported) + (len(snapshot.own) if new.drift else 0))

    vanished = cache.refreshed(("vanished", scope.pk), refresh, size)
    if not (vanished.drift or vanished.reported):
        return Outdated({}, [])
    entries = chain(snapshot.own.values(), snapshot.inherited.values(), snapshot.notes.values())
    texts: list[Entry | Document] = [*snapshot.documents, *entries]
    vanished.scanned = scanned = {(text.id, text.version): vanished.scan(text) for text in texts}
    items = [Item(Reason.DRIFT, t, mentions=found) for t in texts if (found := scanned[t.id, t.version])]
    items.sort(key=lambda item: item.subject.id)
    kept = set(scope.decisions.filter(reason=Reason.DRIFT).values_list("item", flat=True)) if items else ()
    mentions = {item.subject.id: list(item.mentions) for item in items}
    return Outdated(mentions, [item for item in items if item.key not in kept])
