"""What has changed, of all that a run was sent."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from uuid import UUID

from django.utils import timezone

from accounts.actor import Actor
from memory.common import knowledge_paths, vocabulary
from memory.common.expiry import has_passed
from memory.common.vocabulary import ArchiveReason, Status
from memory.core import visibility
from memory.core.changes import in_chunks
from memory.core.recall.material import Change, Edit, Notice, Sent, Source, Stretch
from memory.core.recall.pieces import pieces
from memory.core.recall.seen import GONE, Seen
from memory.core.search.words import passages
from memory.core.snapshot.current import Snapshot
from memory.core.snapshot.entry import UNMARKED, Entry, File, Mark, Marks
from memory.models import Action, FileRevision, KnowledgeFile, Memory, Revision, Scope

# Of edits found, and of files compared, which takes two queries each. The rest wait for the next recall.
_EDITS_AT_ONCE = 20


@dataclass
class Corrections:
    notices: list[Notice] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    # What the run has had, by id: once it is told, and where a new version leaves nothing to tell.
    once_told: dict[str, Seen] = field(default_factory=dict)
    untold: list[Seen] = field(default_factory=list)

    def tell(self, change: Change, then: Seen, path: str = "") -> None:
        self.notices.append(Notice(then.id, change, path))
        self.once_told[then.id] = then

    def tell_marks(self, had: Seen, marks: Marks, path: str) -> None:
        before = Marks.read(had.mark).kinds
        news = [kind for kind in marks.kinds if kind not in before]
        if not marks:
            change = Change.CLEARED
        elif not news and Mark.CONFLICT in before and Mark.CONFLICT not in marks.kinds:
            change = Change.RESOLVED
        else:
            change = Change((news or marks.kinds)[0])
        self.notices.append(Notice(had.id, change, path, marks.conflicts_with))
        self.once_told[had.id] = had._replace(mark=str(marks))


def corrections(
    actor: Actor, scope: Scope, now: Snapshot, marks: Mapping[str, Marks], seen: Mapping[str, Seen]
) -> Corrections:
    found, may_send = Corrections(), visibility.may_recall(actor, scope, now)
    seen = _maybe_changed(now, marks, seen, may_send)
    missing, files, as_sent = [], 0, _as_sent(now, seen)
    for had in seen.values():
        source: Source | None = now.files.get(had.id) if had.is_file else now.entry(had.id)
        marked, path = marks.get(had.id, UNMARKED), source.path if isinstance(source, File) else ""
        mark = str(marked)
        if source is None:
            missing.append(had)
        elif not may_send(source):
            found.tell(
                Change.DISPUTED if had.id in now.flags else Change.HELD,
                had._replace(mark=GONE, spans=()),
            )
        elif source.version != had.version and max(len(found.edits), files * had.is_file) < _EDITS_AT_ONCE:
            files += had.is_file
            if _compare(source, had, as_sent.get(had.id), mark, found) and mark != had.mark:
                found.tell_marks(found.untold[-1], marked, path)
        elif mark != had.mark:
            found.tell_marks(had, marked, path)
    for ids in in_chunks([had.id for had in missing]):
        here = {"pk__in": ids, "scope__organization": scope.organization_id}
        rows = Memory.objects.filter(**here).only("status", "expires_at", "source", "archive_reason")
        changes = {str(memory.pk): _why_gone(memory) for memory in rows}
        approvals = scope.events.filter(
            subject=KnowledgeFile._meta.model_name,
            subject_id__in=ids,
            action__in=[Action.APPROVE, Action.SUPERSEDE],
        )
        changes |= {str(pk): Change.APPROVED for pk in approvals.values_list("subject_id", flat=True)}
        for pk in ids:
            found.tell(changes.get(pk, Change.DELETED), seen[pk]._replace(mark=GONE, spans=()))
    return found


def _maybe_changed(
    now: Snapshot,
    marks: Mapping[str, Marks],
    seen: Mapping[str, Seen],
    may_send: Callable[[Source], bool],
) -> dict[str, Seen]:
    """A run has had hundreds, and nearly all are memories that stand unmarked as they were sent."""
    return {
        pk: had
        for pk, had in seen.items()
        if had.mark != GONE
        and (
            had.mark
            or had.is_file
            or pk in marks
            or not ((entry := now.entry(pk)) and entry.version == had.version and may_send(entry))
        )
    }


def _why_gone(memory: Memory) -> Change:
    if memory.status == Status.TRASHED:
        return Change.DELETED
    if has_passed(memory.expires_at, timezone.now()):
        return Change.EXPIRED
    if memory.source == vocabulary.Source.LEARNED and memory.archive_reason == ArchiveReason.SUPERSEDED:
        return Change.ACCEPTED
    return Change.MOVED if memory.status == Status.ACTIVE else Change.ARCHIVED


def _as_sent(now: Snapshot, seen: Mapping[str, Seen]) -> dict[str, Revision]:
    """By id, the versions that the run had of the memories which have a newer one."""
    behind = [pk for pk, had in seen.items() if (entry := now.entry(pk)) and entry.version != had.version]
    return {
        str(revision.memory_id): revision
        for ids in in_chunks(behind)
        for revision in Revision.objects.filter(
            memory__in=[UUID(pk) for pk in ids], version__in={seen[pk].version for pk in ids}
        )
        if revision.version == seen[str(revision.memory_id)].version
    }


def _compare(source: Source, had: Seen, earlier: Revision | None, mark: str, found: Corrections) -> bool:
    """Whether what the run was sent still stands. If not, the edit joins `found`."""
    if isinstance(source, Entry):
        old, new = earlier.content if earlier else "", source.content
        said = earlier and (earlier.title, old, tuple(earlier.paths), earlier.expires_at)
        stands = said == (source.title, new, source.paths, source.expires_at)
    else:
        revisions = FileRevision.objects.filter(file=UUID(source.id), version=had.version)
        old = revisions.values_list("content", flat=True).first() or ""
        new = KnowledgeFile.objects.filter(pk=source.id).values_list("content", flat=True).first() or ""
        stands = old == new
    had_texts = [old[start:end] for start, end in had.spans]
    texts = [text for text in had_texts if text and text in new]
    spans = had.spans if stands else [(start := new.index(text), start + len(text)) for text in texts]
    is_loaded = (
        isinstance(source, Entry)
        or knowledge_paths.kind_of(source.path) == knowledge_paths.Kind.ALWAYS_LOADED
    )
    # Of a large file, only the passages that were sent matter. The archive only grows.
    if stands or (not is_loaded and (len(texts) == len(had.spans) or not old)):
        found.untold.append(had._replace(version=source.version, spans=spans or had.spans))
        return True

    def was_sent(stretch: Stretch) -> bool:
        return any(stretch.text in text for text in had_texts)

    cut = _cut(source, new)
    changed = [Sent(source, [stretch], is_edit=True) for stretch in cut if stretch.text not in old]
    lost = sum(stretch.text not in new and was_sent(stretch) for stretch in _cut(source, old))
    is_all = new and (isinstance(source, Entry) or had.covers((0, len(old))))
    whole = Sent(source, [Stretch((0, len(new)), new)], is_edit=True) if is_all else None
    notice = Notice(source.id, Change.EDITED, source.path if isinstance(source, File) else "")
    found.edits.append(Edit(whole, changed, lost > len(changed), notice))
    spans = [stretch.span for stretch in cut if was_sent(stretch)] if is_loaded else spans
    found.once_told[had.id] = had._replace(version=source.version, mark=mark, spans=spans)
    return False


def _cut(source: Source, text: str) -> list[Stretch]:
    if isinstance(source, Entry):
        return [Stretch(piece.span, text[slice(*piece.span)]) for piece in pieces(text)]
    return [Stretch((part.offset, part.offset + len(part.text)), part.text) for part in passages(text)]
