"""Tracks what a run has been sent, and finds what has changed since.

The client holds that record as `seen`: short strings that it hands back with each recall.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.utils import timezone

from accounts.actor import Actor
from memory.common import knowledge_paths
from memory.common.expiry import has_passed
from memory.common.refusals import Invalid
from memory.common.vocabulary import ArchiveReason, Source, Status
from memory.core import visibility
from memory.core.briefing.plan import Span
from memory.core.changes import in_chunks
from memory.core.recall.pieces import pieces
from memory.core.recall.plan import Candidate, Edit, Notice, NoticeKind, Recallable, Sent, Stretch
from memory.core.search.words.passages import passages
from memory.core.snapshot.current import Snapshot
from memory.core.snapshot.entry import UNMARKED, Entry, File, Mark, Marks
from memory.models import Action, FileRevision, KnowledgeFile, Memory, Revision, Scope

WHOLE = ((0, 10**9 - 1),)
# Stands in place of a mark once the run has been told that the text is withdrawn.
GONE = "gone"

_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_MARKS = rf"(?:(?:{'|'.join(Mark)})(?:\+|(?=:))){{0,{len(Mark)}}}"
_ITEM = re.compile(
    rf"([mf]):({_ID}):(\d{{1,10}}):({GONE}|{_MARKS}):((?:\d{{1,9}}-\d{{1,9}},?){{0,500}})", re.ASCII
)
_SPAN = re.compile(r"(\d{1,9})-(\d{1,9})")
# Only items up to this length are cached, which bounds the cache's memory.
_SHORT_CHARS = 120
# What labels and indents add to each piece that is sent, on average.
_LABEL_CHARS = 40
is_bare_id = re.compile(_ID).fullmatch


def _written(spans: Sequence[Span]) -> str:
    return ",".join([f"{start}-{end}" for start, end in spans])


_WHOLE_WRITTEN = _written(WHOLE)


class Seen(NamedTuple):
    """Which version and parts of a memory or a file a run was sent. As a string, it is an item of `seen`."""

    id: str
    version: int
    is_file: bool
    mark: str = ""
    spans: Sequence[Span] = WHOLE
    # About how many characters were sent for those spans, with their labels. It is 0 for a whole text.
    chars: int = 0

    def __str__(self) -> str:
        spans = _WHOLE_WRITTEN if self.spans is WHOLE else _written(self.spans)
        return f"{'f' if self.is_file else 'm'}:{self.id}:{self.version}:{self.mark}:{spans}"

    def covers(self, span: Span) -> bool:
        return any(start <= span[0] and span[1] <= end for start, end in self.spans)


def _whole_memory(memory_id: str, version: int, mark: str) -> str:
    """The same string as `str(Seen(...))` but faster, since a briefing needs hundreds."""
    return f"m:{memory_id}:{version}:{mark}:{_WHOLE_WRITTEN}"


def read_seen(items: Iterable[str], before: Mapping[str, Seen] | None = None) -> dict[str, Seen]:
    """Parses `seen` into a map by id. A later item extends one of the same version, or else replaces it."""
    found = dict(before or {})
    for item in items:
        later = _read_short(item) if len(item) <= _SHORT_CHARS else _read(item)
        earlier = found.get(later.id)
        if earlier and earlier.version == later.version and GONE not in (later.mark, earlier.mark):
            # A tuple of spans comes from the cache and must be copied. A list was made by this function.
            spans = earlier.spans if isinstance(earlier.spans, list) else list(earlier.spans)
            spans.extend(later.spans)
            chars = earlier.chars + later.chars if earlier.chars and later.chars else 0
            later = Seen(later.id, later.version, later.is_file, later.mark, spans, chars)
        found[later.id] = later
    return found


def _read(item: str) -> Seen:
    if not (parts := _ITEM.fullmatch(item)):
        raise Invalid.about("seen", "takes what earlier replies gave in `seen`, or ids.")
    kind, seen_id, version, mark, written = parts.groups()
    if written == _WHOLE_WRITTEN:
        return Seen(seen_id, int(version), kind == "f", mark)
    spans = tuple((int(start), int(end)) for start, end in _SPAN.findall(written))
    chars = sum(end - start + _LABEL_CHARS for start, end in spans)
    return Seen(seen_id, int(version), kind == "f", mark, spans, chars)


# Parsing is cached, since a run sends the same items at every call, and runs share most of them.
_read_short = lru_cache(maxsize=10_000)(_read)


def unseen(candidates: Iterable[Candidate], had: Mapping[str, Seen]) -> Iterator[Candidate]:
    """Skips candidates that the run was already sent. If it got only the start of one, yields the rest."""
    for found in candidates:
        then = had.get(found.source.id)
        if not then:
            yield found
            continue
        if then.spans is WHOLE:
            continue
        (_, end), rest = found.stretch
        for first, last in sorted(then.spans):
            if first <= end - len(rest) < last:
                rest = rest[last - (end - len(rest)) :].lstrip()
        if rest:
            yield found._replace(stretch=Stretch((end - len(rest), end), rest))


def chars_sent(seen: Mapping[str, Seen], lengths: Mapping[str, int]) -> int:
    """About how many characters the run has been sent of the memories in `lengths`, a map by id."""
    sent = [seen[pk] for pk in seen.keys() & lengths.keys()]
    return sum([had.chars or lengths[had.id] + _LABEL_CHARS for had in sent if had.spans])


def unsent_documents(snapshot: Snapshot, seen: Mapping[str, Seen]) -> dict[str, Seen]:
    """The always-loaded files that the run lacks, each as an empty version 0, so that it counts as edited."""
    lacking = (each.id for each in snapshot.documents if each.id not in seen or seen[each.id].mark == GONE)
    return {pk: Seen(pk, 0, True) for pk in lacking}


def seen_in(references: Mapping[str, Any]) -> list[str]:
    """The `seen` items for what a briefing or a recall sent, given its receipt's references."""
    if "seen" in references:
        return list(references["seen"])
    marks, parts = references["marks"], references.get("parts", {})
    files = [
        str(Seen(pk, version, True, marks.get(pk, ""), [(0, chars)]))
        for pk, version, _, chars, _ in references["documents"]
        if chars
    ]
    return files + [
        str(Seen(pk, version, False, marks.get(pk, ""), parts[pk]))
        if pk in parts
        else _whole_memory(pk, version, marks.get(pk, ""))
        for pk, version, _, _ in references["entries"]
    ]


# One recall handles this many edits, since comparing a file takes two queries. The rest wait.
_EDITS_AT_ONCE = 20


@dataclass
class Corrections:
    """What has changed among the things that a run was sent."""

    notices: list[Notice] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    # By id, the new `seen` item to give the run if the notice or the edit fits into the recall.
    once_told: dict[str, Seen] = field(default_factory=dict)
    # New `seen` items for texts that have a new version, but no change in what the run was sent.
    untold: list[Seen] = field(default_factory=list)

    def tell(self, change: NoticeKind, then: Seen, path: str = "") -> None:
        self.notices.append(Notice(then.id, change, path))
        self.once_told[then.id] = then

    def tell_marks(self, had: Seen, marks: Marks, path: str) -> None:
        before = Marks.read(had.mark).kinds
        news = [kind for kind in marks.kinds if kind not in before]
        if not marks:
            change = NoticeKind.CLEARED
        elif not news and Mark.CONFLICT in before and Mark.CONFLICT not in marks.kinds:
            change = NoticeKind.RESOLVED
        else:
            change = NoticeKind((news or marks.kinds)[0])
        self.notices.append(Notice(had.id, change, path, marks.conflicts_with))
        self.once_told[had.id] = had._replace(mark=str(marks))


def corrections(
    actor: Actor, scope: Scope, snapshot: Snapshot, marks: Mapping[str, Marks], seen: Mapping[str, Seen]
) -> Corrections:
    found, may_send = Corrections(), visibility.may_recall(actor, scope, snapshot)
    seen = _maybe_changed(snapshot, marks, seen)
    missing, files, as_sent = [], 0, _as_sent(snapshot, seen)
    for had in seen.values():
        source: Recallable | None = snapshot.files.get(had.id) if had.is_file else snapshot.entry(had.id)
        marked, path = marks.get(had.id, UNMARKED), source.path if isinstance(source, File) else ""
        mark = str(marked)
        if source is None:
            missing.append(had)
        elif not may_send(source):
            found.tell(
                NoticeKind.DISPUTED if had.id in snapshot.flags else NoticeKind.HELD,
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
        changes |= {str(pk): NoticeKind.APPROVED for pk in approvals.values_list("subject_id", flat=True)}
        for pk in ids:
            found.tell(changes.get(pk, NoticeKind.DELETED), seen[pk]._replace(mark=GONE, spans=()))
    return found


def _maybe_changed(
    snapshot: Snapshot, marks: Mapping[str, Marks], seen: Mapping[str, Seen]
) -> dict[str, Seen]:
    """Quickly filters out unchanged, unmarked memories, which are nearly all of the hundreds in `seen`."""
    versions = snapshot.memory_versions
    return {
        pk: had
        for pk, had in seen.items()
        if (had.mark or had.is_file or pk in marks or versions.get(pk) != had.version) and had.mark != GONE
    }


def _why_gone(memory: Memory) -> NoticeKind:
    if memory.status == Status.TRASHED:
        return NoticeKind.DELETED
    if has_passed(memory.expires_at, timezone.now()):
        return NoticeKind.EXPIRED
    if memory.source == Source.LEARNED and memory.archive_reason == ArchiveReason.SUPERSEDED:
        return NoticeKind.ACCEPTED
    return NoticeKind.MOVED if memory.status == Status.ACTIVE else NoticeKind.ARCHIVED


def _as_sent(snapshot: Snapshot, seen: Mapping[str, Seen]) -> dict[str, Revision]:
    """For each memory that has since been edited, returns the version that the run was sent, by id."""
    behind = [
        pk for pk, had in seen.items() if (entry := snapshot.entry(pk)) and entry.version != had.version
    ]
    return {
        str(revision.memory_id): revision
        for ids in in_chunks(behind)
        for revision in Revision.objects.filter(
            memory__in=[UUID(pk) for pk in ids], version__in={seen[pk].version for pk in ids}
        )
        if revision.version == seen[str(revision.memory_id)].version
    }


def _compare(source: Recallable, had: Seen, earlier: Revision | None, mark: str, found: Corrections) -> bool:
    """Whether the text that the run was sent is unchanged in the new version. If not, adds an edit."""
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
    # In a large file, only the passages that were sent matter. An archive file is only appended to.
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
    notice = Notice(source.id, NoticeKind.EDITED, source.path if isinstance(source, File) else "")
    found.edits.append(Edit(whole, changed, lost > len(changed), notice))
    spans = [stretch.span for stretch in cut if was_sent(stretch)] if is_loaded else spans
    found.once_told[had.id] = had._replace(version=source.version, mark=mark, spans=spans)
    return False


def _cut(source: Recallable, text: str) -> list[Stretch]:
    if isinstance(source, Entry):
        return [Stretch(piece.span, text[slice(*piece.span)]) for piece in pieces(text)]
    return [Stretch((part.offset, part.offset + len(part.text)), part.text) for part in passages(text)]
