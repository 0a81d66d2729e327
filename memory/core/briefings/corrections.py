"""What has changed, of all that a run was sent."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from uuid import UUID

from memory.core import index, visibility
from memory.core.changes import in_chunks
from memory.models import FileRevision, KnowledgeFile, Memory, Revision, Scope
from memory.rules import paths
from memory.rules.briefing import Entry
from memory.rules.recall.material import Change, File, Notice, Sent, Source, Stretch
from memory.rules.recall.pieces import pieces
from memory.rules.recall.seen import GONE, Seen
from memory.rules.search import passages
from memory.rules.vocabulary import Status

# Each takes a query or two. The rest wait for the next recall.
_EDITS_AT_ONCE = 20


@dataclass
class Corrections:
    notices: list[Notice] = field(default_factory=list)
    # For each: all of the new text, then its changed pieces.
    edits: list[list[Sent]] = field(default_factory=list)
    # What the run has had, by id: once it is told, and where a new version leaves nothing to tell.
    once_told: dict[str, Seen] = field(default_factory=dict)
    untold: list[Seen] = field(default_factory=list)

    def tell(self, change: Change, then: Seen, path: str = "") -> None:
        self.notices.append(Notice(then.id, change, path))
        self.once_told[then.id] = then


def corrections(scope: Scope, now: index.Snapshot, seen: Mapping[str, Seen]) -> Corrections:
    found, marks, may_send = Corrections(), visibility.marks(now), visibility.may_recall(scope, now)
    missing, looked_up = [], 0
    for had in (had for had in seen.values() if had.mark != GONE):
        source: Source | None = now.files.get(had.id) if had.is_file else now.entry(had.id)
        mark, path = marks.get(had.id, ""), source.path if isinstance(source, File) else ""
        if source is None:
            missing.append(had)
        elif not may_send(source):
            found.tell(
                Change.DISPUTED if had.id in now.flags else Change.HELD,
                had._replace(mark=GONE, spans=()),
                path,
            )
        elif source.version != had.version and (looked_up := looked_up + 1) <= _EDITS_AT_ONCE:
            if _compare(source, had, mark, found) and mark != had.mark:
                found.tell(Change(mark or Change.CLEARED), found.untold[-1]._replace(mark=mark), path)
        elif mark != had.mark:
            found.tell(Change(mark or Change.CLEARED), had._replace(mark=mark), path)
    for ids in in_chunks([had.id for had in missing]):
        here = {"pk__in": ids, "scope__organization": scope.organization_id}
        statuses = {
            str(pk): status for pk, status in Memory.objects.filter(**here).values_list("pk", "status")
        }
        for pk in ids:
            change = {Status.ACTIVE: Change.MOVED, Status.ARCHIVED: Change.ARCHIVED}.get(
                Status(statuses.get(pk, Status.TRASHED))
            )
            found.tell(change or Change.DELETED, seen[pk]._replace(mark=GONE, spans=()))
    return found


def _compare(source: Source, had: Seen, mark: str, found: Corrections) -> bool:
    """Whether what the run was sent still stands. If not, the edit joins `found`."""
    if isinstance(source, Entry):
        earlier = Revision.objects.filter(memory=UUID(source.id), version=had.version).first()
        old, new, cut = (
            earlier.content if earlier else "",
            source.content,
            [p.span for p in pieces(source.content)],
        )
        stands = earlier is not None and (earlier.title, old, tuple(earlier.paths)) == (
            source.title,
            new,
            source.paths,
        )
    else:
        old = (
            FileRevision.objects.filter(file=UUID(source.id), version=had.version)
            .values_list("content", flat=True)
            .first()
            or ""
        )
        new = KnowledgeFile.objects.filter(pk=source.id).values_list("content", flat=True).first() or ""
        cut, stands = [(p.offset, p.offset + len(p.text)) for p in passages(new)], old == new
    texts = [text for start, end in had.spans if (text := old[start:end]) and text in new]
    spans = had.spans if stands else [(start := new.index(text), start + len(text)) for text in texts]
    is_loaded = isinstance(source, Entry) or paths.kind_of(source.path) == paths.Kind.ALWAYS_LOADED
    # Of a large file, only the passages that were sent matter. The archive only grows.
    if stands or (not is_loaded and (len(texts) == len(had.spans) or not old)):
        found.untold.append(had._replace(version=source.version, spans=spans or had.spans))
        return True
    changed = [Stretch(span, new[slice(*span)]) for span in cut if new[slice(*span)] not in old]
    whole = (
        [Stretch((0, len(new)), new)] if isinstance(source, Entry) or had.covers((0, len(old))) else changed
    )
    then = had._replace(version=source.version, mark=mark, spans=spans)
    if not (new and whole):
        found.tell(Change.EDITED, then, source.path if isinstance(source, File) else "")
        return False
    found.edits.append(
        [Sent(source, stretches, is_edit=True) for stretches in (whole, *([s] for s in changed))]
    )
    found.once_told[had.id] = then
    return False
