"""Gathering what a briefing is made of. The layout itself is in `memory.rules.briefing`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from uuid import UUID

from accounts.actor import Actor
from accounts.inputs import clean_number, clean_text
from memory.core import index, visibility
from memory.core.access import require_project, with_inherited
from memory.core.findings.sources import answered_questions
from memory.core.index import ScopeIndex
from memory.core.search.scoring import entry_collections, meaning_of, score
from memory.models import Scope
from memory.rules import limits
from memory.rules.briefing import Entry, Material, Plan, budget_needed, pack, render
from memory.rules.text import byte_size, tokens


@dataclass(frozen=True)
class Briefing:
    plan: Plan
    text: str
    # Notes that await review, and so are not in the plan at all.
    withheld: int = 0
    receipt_id: UUID | None = None
    warnings: Sequence[str] = ()

    @property
    def tokens(self) -> int:
        return tokens(byte_size(self.text))


def budgets(scope: Scope) -> dict[str, int]:
    """The budget that each kind of client gets unless it asks for another."""
    return {
        "default": scope.briefing_budget,
        "MCP": min(scope.briefing_budget, limits.MCP_BUDGET),
        "hook": limits.HOOK_BUDGET,
    }


def clean_budget(scope: Scope, budget: int | None) -> int:
    budget = scope.briefing_budget if budget is None else budget
    return clean_number(budget, "budget", least=limits.LEAST_BUDGET, most=limits.MOST_BUDGET)


def compose(
    actor: Actor, scope: Scope, *, budget: int | None = None, task: str = "", stable: bool = False
) -> Briefing:
    """What an agent gets. `stable` leaves out the parts that agents themselves change."""
    material, withheld = gather(actor, scope, task=task, stable=stable)
    plan = pack(material, clean_budget(scope, budget))
    return Briefing(plan, render(plan), len(withheld))


def gather(actor: Actor, scope: Scope, task: str = "", stable: bool = False) -> tuple[Material, list[Entry]]:
    """All that a briefing could say, and the notes that are kept out of it because they await review."""
    scopes = with_inherited(actor, scope)
    require_project(scope, "a briefing")
    task = clean_text(task, "task", limit=limits.QUERY_CHARS, required=False)
    meaning = meaning_of(task, scopes)
    with index.current(scopes) as indexes:
        memories = indexes[-1].derived("memories", indexes[0].version, lambda: _memories(indexes))
        notes = _notes(scope, indexes)
        sent = {note.id for note in notes}
        withheld = [note for note in indexes[-1].entries.notes.values() if note.id not in sent]
        notes = [] if stable else notes
        material = replace(_frame(scope, indexes, notes), entries=memories + notes)
        if stable:
            material = replace(material, file_names=(), open_findings=0)
        if task:
            relevance, _ = score(task, meaning, entry_collections(scopes, indexes, notes=bool(notes)))
            material = replace(material, relevance=relevance)
    return material, withheld


def _memories(indexes: Sequence[ScopeIndex]) -> list[Entry]:
    """Already in order, which makes each briefing's own sort a single pass."""
    memories = (entry for found in indexes for entry in found.entries.memories.values())
    return sorted(memories, key=attrgetter("sort_key"))


def budget_warnings(actor: Actor, scope: Scope) -> list[str]:
    """A sentence for each budget that no longer holds everything."""
    return budget_warnings_in(with_inherited(actor, scope))


def budget_warnings_in(scopes: Sequence[Scope]) -> list[str]:
    scope = scopes[-1]
    with index.current(scopes) as indexes:
        notes = _notes(scope, indexes)
        needed = budget_needed(
            _frame(scope, indexes, notes),
            entry_bytes=sum(found.entries.memory_bytes for found in indexes)
            + sum(note.size for note in notes),
            memory_count=sum(len(found.entries.memories) for found in indexes),
            note_count=len(notes),
        )
    return [
        f"The {name} budget of {budget:,} tokens no longer holds everything (about {needed:,} tokens), "
        "so that briefing leaves out the least important."
        for name, budget in budgets(scope).items()
        if needed > budget
    ]


def _notes(scope: Scope, indexes: Sequence[ScopeIndex]) -> list[Entry]:
    withheld = visibility.withheld_notes(indexes)
    return (
        [] if scope.hold_learned else [n for n in indexes[-1].entries.notes.values() if n.id not in withheld]
    )


def _frame(scope: Scope, indexes: Sequence[ScopeIndex], notes: Sequence[Entry]) -> Material:
    """All of the material but its entries, of which `notes` are the learned ones."""
    unsent = indexes[-1].entries.notes.keys() - {note.id for note in notes}
    return Material(
        project=str(scope),
        documents=[document for found in indexes for document in found.files.documents.values()],
        entries=(),
        marks={marked: mark for marked, mark in visibility.marks(indexes).items() if marked not in unsent},
        file_names=indexes[-1].files.on_demand_names,
        open_findings=indexes[-1].open_findings + len(answered_questions(indexes)),
    )
