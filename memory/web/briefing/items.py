"""The rows of a run's pages: what was sent, why, and what has become of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from memory.common.vocabulary import Category, Source, Status
from memory.core.briefing.material import Excerpt
from memory.core.files.diffs import Diff, diff_lines
from memory.core.recall.material import RecallPlan, Sent
from memory.core.snapshot.entry import Entry, File, Marks
from memory.models import KnowledgeFile, Memory


@dataclass(frozen=True)
class Item:
    """A memory or file of a receipt, with what there is to say about it."""

    subject: Entry | Excerpt | File
    remarks: list[str]
    diff: Diff | None = None
    marks: Marks | None = None
    # If a recall sent it.
    sent: Sent | None = None


def recalled(plan: RecallPlan, now: Mapping[str, Memory] | None = None) -> list[Item]:
    """With `now`, each memory says what has become of it."""
    items = []
    for sent in plan.sent:
        source = sent.source
        remarks = since(source, now.get(source.id)) if now is not None and isinstance(source, Entry) else []
        items.append(Item(source, remarks, marks=plan.marks.get(source.id), sent=sent))
    return items


def since(entry: Entry, now: Memory | None) -> list[str]:
    if now is None:
        return ["deleted since"]
    approved = entry.learned and now.source == Source.MANUAL
    happened = {
        "approved": approved,
        "edited": now.content != entry.content if approved else now.version != entry.version,
        "archived": now.status == Status.ARCHIVED,
        "deleted": now.status == Status.TRASHED,
    }
    return [f"{what} since" for what, did in happened.items() if did]


def edits(old: Entry, new: Entry | Memory | None) -> Diff | None:
    if new is None or new.version == old.version:
        return None
    before, after = (
        f"{fact.title}\n{Category(fact.category).wording.label}, {fact.importance}"
        f"{_where(fact.paths)}\n{fact.content}"
        for fact in (old, new)
    )
    return diff_lines(before, after)


def _where(paths: Sequence[str]) -> str:
    return f", for {' '.join(paths)}" if paths else ""


def file_item(excerpt: Excerpt, now: KnowledgeFile | None) -> Item:
    if now is None:
        return Item(excerpt, ["deleted since"])
    if now.version == excerpt.document.version:
        return Item(excerpt, [])
    return Item(excerpt, ["edited since"], diff_lines(excerpt.document.text, now.content))
