"""A briefing as references, and the way back from them to what the agent was sent."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from accounts.actor import Actor
from memory.core import index
from memory.core.access import Need, require, with_inherited
from memory.core.changes import in_chunks
from memory.core.visibility import may_read_file, organization_memories, unreadable_versions
from memory.models import KnowledgeFile, Memory, Receipt, Revision
from memory.rules.briefing import Document, DocumentKind, Entry, Excerpt, Mark, Plan
from memory.rules.vocabulary import Category, Importance

WITHHELD = "[withheld]"
GONE = "[no longer stored]"
_GONE = Revision(title=GONE, category=Category.PROJECT, importance=Importance.LOW)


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

    hidden = unreadable_versions(actor, receipt.scope, [(current[pk], fact) for pk, fact in as_sent.items()])
    entries = []
    for memory_id, version, learned, organization in wanted:
        entry = index.entry_of(as_sent.get(memory_id, _GONE), memory_id, organization)
        if current.get(memory_id) in hidden:
            entry = replace(entry, title=WITHHELD, content="")
        entries.append(replace(entry, version=version, learned=learned))
    return entries


def _excerpt(actor: Actor, file_id: str, version: int, kind: str, chars: int, is_cut: bool) -> Excerpt:
    file = KnowledgeFile.objects.filter(pk=file_id).first()
    text = file if file is None or file.version == version else file.revisions.filter(version=version).first()
    withheld = file and not may_read_file(actor, file)
    if text and not withheld:
        return Excerpt(Document(file_id, version, DocumentKind(kind), text.content), chars)
    stand_in = WITHHELD if withheld else GONE
    # A trailing space keeps a cut file marked as cut.
    document = Document(file_id, version, DocumentKind(kind), stand_in + " " * is_cut)
    return Excerpt(document, len(stand_in) if chars else 0)
