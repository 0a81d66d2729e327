"""Rebuilds what an agent was sent from the ids and versions in a receipt.

A key that reads a receipt is shown only the text that the rules in `visibility` still let it read.
"""

import copy
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from accounts.actor import Actor
from memory.common import knowledge_paths
from memory.common.vocabulary import Category, Importance, ReceiptKind, Source, Status
from memory.core.access import Need, require, with_inherited
from memory.core.briefing.plan import Elsewhere, Excerpt, Plan
from memory.core.briefing.plan import render as render_briefing
from memory.core.changes import in_chunks
from memory.core.recall.plan import Notice, NoticeKind, Recallable, RecallPlan, Sent, Stretch
from memory.core.recall.plan import render as render_recall
from memory.core.snapshot.authors import authors_of
from memory.core.snapshot.entry import Correction, Document, DocumentKind, Entry, File, Marks, entry_of
from memory.core.visibility import (
    WITHHELD,
    last_deleted_version,
    may_read_flag,
    may_read_unreviewed,
    organization_memories,
    readable_files,
    wrote_first,
)
from memory.models import Fact, Flag, KnowledgeFile, Memory, Receipt, Revision, Scope

GONE = "[no longer stored]"
_GONE = Revision(title=GONE, category=Category.PROJECT, importance=Importance.LOW)


def _marks(stored: dict[str, Any]) -> dict[str, Marks]:
    conflicts = stored.get("conflicts", {})
    return {pk: Marks.read(kinds, conflicts.get(pk, ())) for pk, kinds in stored["marks"].items()}


def replay(actor: Actor, receipt: Receipt) -> Plan | RecallPlan:
    """The plan at the versions sent. Text that is gone, or that this actor may not read, is replaced."""
    return replay_all(actor, receipt.scope, [receipt])[0]


def text_of(plan: Plan | RecallPlan) -> str:
    return render_briefing(plan) if isinstance(plan, Plan) else render_recall(plan)


def replay_all(actor: Actor, scope: Scope, receipts: Sequence[Receipt]) -> list[Plan | RecallPlan]:
    """Replays several receipts of one scope, reading each memory and file only once."""
    texts = _Texts(actor, scope, receipts)
    return [(_briefing if each.kind == ReceiptKind.BRIEFING else _recall)(each, texts) for each in receipts]


class _Texts:
    """The memories and files that some receipts refer to, by id and version."""

    def __init__(self, actor: Actor, scope: Scope, receipts: Sequence[Receipt]) -> None:
        require(actor, scope, Need.READ)
        self.actor = actor
        stored = [receipt.references for receipt in receipts]
        wanted = {tuple(entry) for each in stored for entry in each["entries"] + each.get("omitted", [])}
        self._entries = _entries(actor, scope, wanted)
        self.files = _files(actor, scope, {(pk, at) for each in stored for pk, at, *_ in each["documents"]})
        named = {name for each in stored for name in each.get("file_names", ())}
        named |= {path for each in stored for _, _, *more in each.get("notices", ()) for path in more[:1]}
        self._unreadable_paths = _unreadable_paths(actor, scope, named)
        flag_ids = list({pk for each in stored for pk, _ in each.get("corrections", ())})
        flags = Flag.objects.select_related("key", "memory")
        self._corrections = {
            str(flag.pk): flag.correction if _may_read_correction(actor, scope, flag) else WITHHELD
            for ids in in_chunks(flag_ids)
            for flag in flags.filter(pk__in=ids)
        }

    def corrections(self, stored: dict[str, Any]) -> list[Correction]:
        wanted = stored.get("corrections", ())
        return [Correction(pk, memory_id, self._corrections.get(pk, GONE)) for pk, memory_id in wanted]

    def path(self, path: str) -> str:
        return WITHHELD if path in self._unreadable_paths else path

    def entries(self, wanted: Sequence[Any]) -> list[Entry]:
        return [self._entries[tuple(reference)] for reference in wanted]


def _recall(receipt: Receipt, read: _Texts) -> RecallPlan:
    stored = receipt.references
    texts: dict[str, tuple[Recallable, str]] = {e.id: (e, e.content) for e in read.entries(stored["entries"])}
    for file_id, version, organization in stored["documents"]:
        path, text = read.files[file_id, version]
        texts[file_id] = (File(file_id, version, path, organization), text or "")
    sent = []
    for source_id, spans, is_edit, words, pattern in stored["sent"]:
        source, text = texts[source_id]
        stretches = [Stretch((start, end), text[start:end]) for start, end in spans if text]
        sent.append(Sent(source, stretches, is_edit, *((list(map(tuple, words)), pattern) if text else ())))
    notices = [Notice(pk, NoticeKind(change), *more) for pk, change, *more in stored["notices"]]
    notices = [notice._replace(path=read.path(notice.path)) for notice in notices]
    opening = stored.get("opening", "")
    return RecallPlan(receipt.budget, notices, sent, _marks(stored), read.corrections(stored), opening)


def _briefing(receipt: Receipt, read: _Texts) -> Plan:
    stored = receipt.references
    parts = stored.get("parts", {})
    return Plan(
        project=stored["project"],
        budget=receipt.budget,
        documents=[_excerpt(read, *reference) for reference in stored["documents"]],
        entries=[
            replace(entry, spans=tuple(map(tuple, parts[entry.id]))) if entry.id in parts else entry
            for entry in read.entries(stored["entries"])
        ],
        marks=_marks(stored),
        corrections=read.corrections(stored),
        omitted=read.entries(stored["omitted"]),
        omitted_count=receipt.omitted_count,
        titles_listed=stored["titles_listed"],
        file_names=list(map(read.path, stored["file_names"])),
        file_count=stored["file_count"],
        # The count includes the findings that only the receipt's author may know of.
        open_findings=0 if _is_another_authors(read.actor, receipt) else stored["open_findings"],
        elsewhere=Elsewhere(*stored.get("elsewhere", ())),
    )


def sources_now(
    actor: Actor, scope: Scope, receipts: Sequence[Receipt]
) -> tuple[dict[str, Memory], dict[str, KnowledgeFile]]:
    """The memories and files sent or named, by id, as they are today. Those that are gone are missing."""
    require(actor, scope, Need.READ)
    memory_ids, file_ids = (
        list({sent[0] for receipt in receipts for sent in receipt.references[of]})
        for of in ("entries", "documents")
    )
    memory_ids += {notice[0] for receipt in receipts for notice in receipt.references.get("notices", ())}
    memories = organization_memories(actor).select_related(None).defer("folded")
    files = KnowledgeFile.objects.filter(
        scope__in=with_inherited(actor, scope), pk__in=file_ids, trashed_at=None
    )
    return (
        {str(memory.pk): memory for ids in in_chunks(memory_ids) for memory in memories.filter(pk__in=ids)},
        {str(file.pk): file for file in files},
    )


def _entries(actor: Actor, scope: Scope, wanted: Collection[Any]) -> dict[Any, Entry]:
    """Each memory as it was sent, by its reference: (id, version, is a note, is the organization's)."""
    versions = {(memory_id, version) for memory_id, version, *_ in wanted}
    current = {
        str(memory.pk): memory
        for ids in in_chunks(list({memory_id for memory_id, _ in versions}))
        for memory in Memory.objects.filter(pk__in=ids).defer("folded")
    }
    as_sent: dict[tuple[str, int], Memory | Revision] = {
        (pk, version): current[pk] for pk, version in versions if pk in current
    }
    for ids in in_chunks(list({current[pk].pk for pk, version in as_sent if current[pk].version != version})):
        for revision in Revision.objects.filter(memory__in=ids):
            pk = str(revision.memory_id)
            if (pk, revision.version) in versions and revision.version != current[pk].version:
                as_sent[pk, revision.version] = revision

    hidden = _unreadable_versions(actor, scope, [(current[pk], fact) for (pk, _), fact in as_sent.items()])
    entries = {}
    for reference in wanted:
        memory_id, version, learned, organization = reference
        entry = entry_of(as_sent.get((memory_id, version), _GONE), memory_id, organization)
        if current.get(memory_id) in hidden:
            entry = replace(entry, title=WITHHELD, content="", paths=(), commands=())
        entries[reference] = replace(entry, version=version, learned=learned)
    return entries


def _files(
    actor: Actor, scope: Scope, wanted: Collection[tuple[str, int]]
) -> dict[tuple[str, int], tuple[str, str | None]]:
    """Each file's path and text at that version. If it is gone or withheld, a placeholder and None."""
    files = {str(pk): file for pk, file in KnowledgeFile.objects.in_bulk({pk for pk, _ in wanted}).items()}

    def read(file: KnowledgeFile | None, version: int) -> tuple[str, str | None]:
        if file and not _may_read_file(actor, scope, file):
            return WITHHELD, None
        if file and version < file.version and version <= last_deleted_version(actor, file):
            return WITHHELD, None
        text = file if not file or file.version == version else file.revisions.filter(version=version).first()
        return (file.path, text.content) if file and text else (GONE, None)

    return {(pk, version): read(files.get(pk), version) for pk, version in wanted}


def _excerpt(read: _Texts, file_id: str, version: int, kind: str, chars: int, is_cut: bool) -> Excerpt:
    stand_in, text = read.files[file_id, version]
    if text is not None:
        return Excerpt(Document(file_id, version, DocumentKind(kind), text), chars)
    # A trailing space keeps a cut file marked as cut.
    document = Document(file_id, version, DocumentKind(kind), stand_in + " " * is_cut)
    return Excerpt(document, len(stand_in) if chars else 0)


def shown_receipt(actor: Actor, receipt: Receipt) -> Receipt:
    """Withholds the task from other authors' keys, because it is unreviewed text that an agent wrote."""
    if receipt.task and _is_another_authors(actor, receipt):
        receipt = copy.copy(receipt)
        receipt.task = WITHHELD
    return receipt


def _is_another_authors(actor: Actor, receipt: Receipt) -> bool:
    """Whether the actor is a key, and the receipt belongs to another author's agent."""
    return bool(actor.key and not (receipt.key and receipt.key.author == actor.key.author))


def _may_read_correction(actor: Actor, scope: Scope, flag: Flag) -> bool:
    return may_read_flag(actor, scope, flag) and not (actor.is_agent and flag.memory.status == Status.TRASHED)


def _unreadable_versions(actor: Actor, scope: Scope, sent: Sequence[tuple[Memory, Fact]]) -> set[Memory]:
    """The memories that the actor may not read at the version sent. `sent` pairs each with that version."""
    if not actor.is_agent:
        return set()
    notes = [memory.pk for memory, _ in sent if memory.source == Source.LEARNED]
    flagged = set(scope.flags.filter(decision=None, memory__in=notes).values_list("memory", flat=True))
    authors = authors_of([memory.pk for memory, fact in sent if fact.source == Source.LEARNED])

    def may_read(memory: Memory, fact: Fact) -> bool:
        unchanged = all(
            getattr(memory, name) == getattr(fact, name) for name in ("title", "content", "paths", "commands")
        )
        if fact.source == Source.MANUAL or (memory.source == Source.MANUAL and unchanged):
            return True
        is_own = may_read_unreviewed(actor, scope, authors[memory.pk])
        return is_own and (unchanged or wrote_first(actor, memory))

    return {
        memory
        for memory, fact in sent
        if memory.pk in flagged or memory.status == Status.TRASHED or not may_read(memory, fact)
    }


def _may_read_file(actor: Actor, scope: Scope, file: KnowledgeFile) -> bool:
    if actor.is_agent and file.trashed_at:
        return False
    return not file.author or may_read_unreviewed(actor, scope, [file.author])


def _unreadable_paths(actor: Actor, scope: Scope, named: Iterable[str]) -> set[str]:
    """The paths to withhold: an agent may have made up the name, and this actor cannot open the file."""
    chosen = {path for path in named if knowledge_paths.has_drafts(path)} if actor.is_agent else set()
    return chosen.difference(readable_files(actor, scope).values_list("path", flat=True) if chosen else ())
