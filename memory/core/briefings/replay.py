"""A briefing as references, and the way back from them to what the agent was sent."""

from collections.abc import Iterable, Sequence
from typing import Any

from accounts.actor import Actor
from memory.core.access import Need, require, with_inherited
from memory.core.changes import in_chunks
from memory.core.visibility import organization_memories
from memory.models import KnowledgeFile, Memory, Receipt, Revision
from memory.rules.briefing import Document, DocumentKind, Entry, Excerpt, Mark, Plan
from memory.rules.vocabulary import Category, Importance, Source, Status

WITHHELD = "[withheld]"
GONE = "[no longer stored]"


def references(plan: Plan) -> dict[str, Any]:
    def refer(entries: Iterable[Entry]) -> list[tuple[str, int, bool, bool]]:
        return [(entry.id, entry.version, entry.learned, entry.organization) for entry in entries]

    return {
        "project": plan.project,
        "documents": [
            (e.document.id, e.document.version, e.document.kind, e.chars, e.is_cut) for e in plan.documents
        ],
        "entries": refer(plan.entries),
        "omitted": refer(plan.omitted),
        "marks": dict(plan.marks),
        "titles_listed": plan.titles_listed,
        "file_names": list(plan.file_names),
        "file_count": plan.file_count,
        "open_findings": plan.open_findings,
    }


def replay(actor: Actor, receipt: Receipt) -> Plan:
    """The plan at the versions sent. Text that is gone, or that this actor may not read, is replaced."""
    require(actor, receipt.scope, Need.READ)
    stored = receipt.references
    sent = len(stored["entries"])
    entries = _entries(actor, receipt, stored["entries"] + stored["omitted"])
    return Plan(
        project=stored["project"],
        budget=receipt.budget,
        documents=[_excerpt(actor, *reference) for reference in stored["documents"]],
        entries=entries[:sent],
        marks={subject: Mark(mark) for subject, mark in stored["marks"].items()},
        omitted=entries[sent:],
        omitted_count=receipt.omitted_count,
        titles_listed=stored["titles_listed"],
        file_names=stored["file_names"],
        file_count=stored["file_count"],
        open_findings=stored["open_findings"],
    )


def sources_now(actor: Actor, receipt: Receipt) -> tuple[dict[str, Memory], dict[str, KnowledgeFile]]:
    """The memories and files that were sent, by id, as they are today. Those that are gone are missing."""
    require(actor, receipt.scope, Need.READ)
    memory_ids, file_ids = ([sent[0] for sent in receipt.references[of]] for of in ("entries", "documents"))
    memories = organization_memories(actor).select_related(None).defer("folded")
    files = KnowledgeFile.objects.filter(
        scope__in=with_inherited(actor, receipt.scope), pk__in=file_ids, trashed_at=None
    )
    return (
        {str(memory.pk): memory for ids in in_chunks(memory_ids) for memory in memories.filter(pk__in=ids)},
        {str(file.pk): file for file in files},
    )


def _entries(actor: Actor, receipt: Receipt, wanted: Sequence[Any]) -> list[Entry]:
    versions = {memory_id: version for memory_id, version, *_ in wanted}
    current = {
        str(memory.pk): memory
        for ids in in_chunks(list(versions))
        for memory in Memory.objects.filter(pk__in=ids).defer("folded")
    }
    edited = [memory.pk for memory_id, memory in current.items() if memory.version != versions[memory_id]]
    as_sent: dict[str, Memory | Revision] = dict(current)
    for ids in in_chunks(edited):
        for revision in Revision.objects.filter(memory__in=ids):
            if revision.version == versions[str(revision.memory_id)]:
                as_sent[str(revision.memory_id)] = revision

    flags = receipt.scope.flags.filter(decision=None, memory__source=Source.LEARNED)
    has_notes = any(memory.source == Source.LEARNED for memory in current.values())
    flagged = set(flags.values_list("memory", flat=True)) if actor.key and has_notes else set()

    entries = []
    for memory_id, version, learned, organization in wanted:
        title, content, category, importance = GONE, "", Category.PROJECT, Importance.LOW
        if fact := as_sent.get(memory_id):
            category, importance = Category(fact.category), Importance(fact.importance)
            memory = current[memory_id]
            hidden = actor.key and (memory.pk in flagged or _kept_from_keys(receipt, memory, fact))
            title, content = (WITHHELD, "") if hidden else (fact.title, fact.content)
        entries.append(
            Entry(memory_id, version, title, content, category, importance, learned, organization, 0)
        )
    return entries


def _kept_from_keys(receipt: Receipt, memory: Memory, as_sent: Memory | Revision) -> bool:
    unchanged = (memory.title, memory.content) == (as_sent.title, as_sent.content)
    approved_as_sent = memory.source == Source.MANUAL and unchanged
    held = receipt.scope.hold_learned and as_sent.source == Source.LEARNED and not approved_as_sent
    return held or memory.status == Status.TRASHED


def _excerpt(actor: Actor, file_id: str, version: int, kind: str, chars: int, is_cut: bool) -> Excerpt:
    file = KnowledgeFile.objects.filter(pk=file_id).first()
    text = file if file is None or file.version == version else file.revisions.filter(version=version).first()
    withheld = file and file.trashed_at and actor.key
    if text and not withheld:
        return Excerpt(Document(file_id, version, DocumentKind(kind), text.content), chars)
    stand_in = WITHHELD if withheld else GONE
    # A trailing space keeps a cut file marked as cut.
    document = Document(file_id, version, DocumentKind(kind), stand_in + " " * is_cut)
    return Excerpt(document, len(stand_in) if chars else 0)
