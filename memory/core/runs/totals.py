"""What a run was sent in all, and how two runs differ."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from memory.core.briefing.material import Excerpt, Plan, Span
from memory.core.files.diffs import Diff, diff_lines
from memory.core.recall.material import Change, RecallPlan, Source
from memory.core.snapshot.entry import UNMARKED, DocumentKind


@dataclass(frozen=True, slots=True)
class Had:
    """A memory, a note or a recalled file, as a run was last told of it."""

    source: Source
    # A mark, or a notice that it no longer holds.
    mark: str = ""
    recalled: bool = False
    # None for all of it.
    parts: frozenset[Span] | None = None


@dataclass
class Told:
    had: dict[str, Had] = field(default_factory=dict)
    documents: dict[DocumentKind, tuple[Excerpt, str]] = field(default_factory=dict)
    no_room: set[str] = field(default_factory=set)

    def add_briefing(self, plan: Plan) -> None:
        self.had |= {entry.id: Had(entry, _mark(plan, entry.id)) for entry in plan.entries}
        self.documents |= {e.document.kind: (e, _mark(plan, e.document.id)) for e in plan.documents}
        self.no_room.update(entry.id for entry in plan.omitted)

    def add_recall(self, plan: RecallPlan) -> None:
        for sent in plan.sent:
            source, earlier = sent.source, self.had.get(sent.source.id)
            parts = None if sent.is_whole else frozenset(stretch.span for stretch in sent.stretches)
            if parts is not None and earlier and earlier.source.version == source.version:
                parts = None if earlier.parts is None else parts | earlier.parts
            self.had[source.id] = Had(source, _mark(plan, source.id), True, parts)
        for notice in plan.notices:
            mark = "" if notice.change is Change.CLEARED else notice.change
            if notice.id in self.had:
                self.had[notice.id] = replace(self.had[notice.id], mark=mark)
            for kind, (excerpt, _) in self.documents.items():
                if excerpt.document.id == notice.id:
                    self.documents[kind] = (excerpt, mark)

    def document(self, kind: DocumentKind) -> tuple[str, str]:
        """The text that was sent, and its mark."""
        if kind not in self.documents:
            return "", ""
        excerpt, mark = self.documents[kind]
        return excerpt.document.text[: excerpt.chars], mark


def _mark(plan: Plan | RecallPlan, marked: str) -> str:
    return ", ".join(plan.marks.get(marked, UNMARKED).kinds)


def told(plans: Sequence[Plan | RecallPlan]) -> Told:
    found = Told()
    for plan in plans:
        if isinstance(plan, Plan):
            found.add_briefing(plan)
        else:
            found.add_recall(plan)
    return found


@dataclass(frozen=True, slots=True)
class Comparison:
    added: Sequence[Had]
    dropped: Sequence[Had]
    edited: Sequence[tuple[Had, Had]]
    # At the same version: with another mark, or else in other parts.
    marked: Sequence[tuple[Had, Had]]
    parted: Sequence[tuple[Had, Had]]
    unchanged: int
    # Each with its earlier and its later mark.
    documents: Sequence[tuple[DocumentKind, Diff, str, str]]


def compare(earlier: Told, later: Told) -> Comparison:
    shared = [(earlier.had[pk], new) for pk, new in later.had.items() if pk in earlier.had]
    same = [(old, new) for old, new in shared if old.source.version == new.source.version]
    marked = [(old, new) for old, new in same if old.mark != new.mark]
    parted = [(old, new) for old, new in same if old.mark == new.mark and old.parts != new.parts]
    documents = []
    for kind in DocumentKind:
        (old_text, old_mark), (new_text, new_mark) = earlier.document(kind), later.document(kind)
        if (old_text, old_mark) != (new_text, new_mark):
            documents.append((kind, diff_lines(old_text, new_text), old_mark, new_mark))
    return Comparison(
        added=[had for pk, had in later.had.items() if pk not in earlier.had],
        dropped=[had for pk, had in earlier.had.items() if pk not in later.had],
        edited=[(old, new) for old, new in shared if old.source.version != new.source.version],
        marked=marked,
        parted=parted,
        unchanged=len(same) - len(marked) - len(parted),
        documents=documents,
    )
