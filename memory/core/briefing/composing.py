"""Gathering what a briefing is made of. The layout itself is in `memory.core.briefing`."""

from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass, field, replace
from uuid import UUID

from accounts.actor import Actor
from memory.common import limits
from memory.common.inputs import clean_number, clean_text
from memory.common.text import byte_size, tokens
from memory.core import visibility
from memory.core.access import require_project, with_inherited
from memory.core.briefing.explaining import Withheld
from memory.core.briefing.material import Elsewhere, Material, Plan
from memory.core.briefing.packing import budget_for_essentials, crowded_out, pack
from memory.core.briefing.rendering import render
from memory.core.runs.replay import references, seen_in
from memory.core.runs.storing import References
from memory.core.search.meaning.backlog import meaning_of
from memory.core.search.scoring import score_texts
from memory.core.snapshot.current import Snapshot, current_snapshot
from memory.core.snapshot.entry import Entry
from memory.models import Scope

_FRAME_BYTES = 2_000
_HASH_CHARS = 64
_MOST_BUDGET_KEPT = 2 * limits.DEFAULT_BUDGET


@dataclass(frozen=True)
class Briefing:
    plan: Plan
    text: str
    # Notes that await review and are held, flagged or another author's. They are not in the plan at all.
    withheld: int = 0
    # What its receipt keeps.
    references: References = field(default_factory=References)
    # What a client hands to recall, once it has printed the text.
    seen: Sequence[str] = ()
    receipt_id: UUID | None = None
    warnings: Sequence[str] = ()

    @property
    def tokens(self) -> int:
        return tokens(byte_size(self.text))


def budgets(actor: Actor, scope: Scope) -> dict[str, int]:
    """The budget that each kind of client gets unless it asks for another."""
    briefings = {
        "default": compose(actor, scope),
        "MCP": compose(actor, scope, budget=mcp_budget(scope), grow=True),
        "hook": hook_briefing(actor, scope),
    }
    return {name: briefing.plan.budget for name, briefing in briefings.items()}


def mcp_budget(scope: Scope) -> int:
    return min(scope.briefing_budget, limits.MCP_BUDGET)


def hook_briefing(actor: Actor, scope: Scope) -> Briefing:
    return compose(actor, scope, budget=limits.HOOK_BUDGET, grow=True, recall=True)


def grown_budget(scope: Scope, material: Material, budget: int) -> int:
    """Raised, up to the project's budget, until the context, the instructions and the high memories fit."""
    most = scope.briefing_budget
    if most >= limits.DEFAULT_BUDGET:
        # The files' limit is in characters. Unless the team has lowered its budget, a language whose
        # characters take several bytes gets as much room as English.
        most += tokens(sum(byte_size(document.text) - len(document.text) for document in material.documents))
    return max(budget, min(budget_for_essentials(material), most, limits.MOST_BUDGET))


def clean_budget(scope: Scope, budget: int | None) -> int:
    budget = scope.briefing_budget if budget is None else budget
    return clean_number(budget, "budget", least=limits.LEAST_BUDGET, most=limits.MOST_BUDGET)


def compose(
    actor: Actor,
    scope: Scope,
    *,
    budget: int | None = None,
    grow: bool = False,
    task: str = "",
    stable: bool = False,
    recall: bool = False,
    loaded: Collection[str] = (),
) -> Briefing:
    """What an agent gets. With `grow`, or with no budget, see `grown_budget`. The rest is as in `gather`."""
    scopes, now = _reach(actor, scope)
    grow = grow or budget is None
    budget = clean_budget(scope, budget)

    def composed() -> Briefing:
        material, withheld = _gather(actor, scopes, now, task, stable, recall, loaded)
        plan = pack(material, grown_budget(scope, material, budget) if grow else budget)
        stored = references(plan)
        return Briefing(plan, render(plan), withheld, stored, seen_in(stored))

    if task or budget > _MOST_BUDGET_KEPT:
        return composed()
    sizes = (budget, grow, scope.briefing_budget)
    asked = (sizes, stable, recall, frozenset(each for each in loaded if len(each) == _HASH_CHARS))
    # The marks stay with the answer, so that no others can take their id.
    marks = visibility.marks(actor, scopes, now)
    # Authors with no unreviewed text of their own share one answer. Each of the others has its own.
    own = visibility.own_author(actor, scope) if visibility.has_own_text(actor, scope, now) else None
    question = ("briefing", asked, str(scope), scope.hold_learned, own, id(marks))
    return now.derive(question, lambda: (composed(), marks))[0]


def gather(
    actor: Actor,
    scope: Scope,
    task: str = "",
    stable: bool = False,
    recall: bool = False,
    loaded: Collection[str] = (),
) -> tuple[Material, Withheld]:
    """All that a briefing could say, and the notes that are kept out of it because they await review.

    `stable` leaves out the parts that agents themselves change, `recall` what has paths, and `loaded` what
    came from the files with those hashes.
    """
    scopes, now = _reach(actor, scope)
    material, _ = _gather(actor, scopes, now, task, stable, recall, loaded)
    withheld = visibility.withheld_notes(actor, scope, now)
    return material, {now.notes[note_id]: why for note_id, why in withheld.items()}


def _reach(actor: Actor, scope: Scope) -> tuple[list[Scope], Snapshot]:
    scopes = with_inherited(actor, scope)
    require_project(scope, "a briefing")
    return scopes, current_snapshot(scopes)


def _gather(
    actor: Actor,
    scopes: list[Scope],
    now: Snapshot,
    task: str,
    stable: bool,
    recall: bool,
    loaded: Collection[str],
) -> tuple[Material, int]:
    """The material, and how many notes are kept out of it."""
    task = clean_text(task, "task", limit=limits.QUERY_CHARS, required=False)
    scope, relevance = scopes[-1], None
    if task:
        author = None if stable else visibility.own_author(actor, scope)
        now, relevance, *_ = score_texts(
            scopes, task, meaning_of(task, scopes), memories=True, notes_of=author, files=False
        )
    notes = visibility.sent_notes(actor, scope, now)
    material = _material(actor, scopes, now, now.memories, [] if stable else notes)
    material = without_what_comes_elsewhere(replace(material, relevance=relevance), recall, set(loaded))
    if stable:
        material = replace(material, file_names=(), open_findings=0, corrections={})
    return material, len(now.notes) - len(notes)


def is_loaded(entry: Entry, loaded: Container[str], marks: Container[str]) -> bool:
    """Whether the client has it from a file of its own, with nothing to add. `loaded` are files' hashes."""
    return bool(entry.origin.file_hash) and entry.origin.file_hash in loaded and entry.id not in marks


def without_what_comes_elsewhere(material: Material, recall: bool, loaded: Collection[str]) -> Material:
    if not (recall or loaded):
        return material
    entries, marks = material.entries, material.marks
    new = [entry for entry in entries if not is_loaded(entry, loaded, marks)] if loaded else entries
    left = [entry for entry in new if not entry.paths] if recall else new
    if marks:
        ids = {entry.id for entry in left} | {document.id for document in material.documents}
        marks = {marked: mark for marked, mark in marks.items() if marked in ids}
    elsewhere = Elsewhere(recall, scoped=len(new) - len(left), loaded=len(entries) - len(new))
    return replace(material, entries=left, marks=marks, elsewhere=elsewhere)


def budget_warnings(actor: Actor, scope: Scope) -> list[str]:
    """A sentence if the project's budget no longer holds the instructions and every high memory."""
    return budget_warnings_in(actor, with_inherited(actor, scope))


def budget_warnings_in(actor: Actor, scopes: Sequence[Scope]) -> list[str]:
    scope, now = scopes[-1], current_snapshot(scopes)
    first = now.high_bytes + sum(byte_size(document.text) for document in now.documents)
    # Notes, lists, marks and headings never take half, so most writes need not look at each memory.
    if 2 * first + _FRAME_BYTES <= scope.briefing_budget * limits.BYTES_PER_TOKEN:
        return []
    memories = [*now.inherited.values(), *now.own.values()]
    material = _material(actor, scopes, now, memories, visibility.sent_notes(actor, scope, now))
    is_cut, high = crowded_out(material, grown_budget(scope, material, scope.briefing_budget))
    lacks = ["part of the instructions and context"] * is_cut
    if high:
        lacks.append(f"{high:,} high-importance {'memory' if high == 1 else 'memories'}")
    if not lacks:
        return []
    return [
        f"The project's briefing budget of {scope.briefing_budget:,} tokens has no room for "
        f"{' and '.join(lacks)}. An admin can raise it in the project's settings."
    ]


def _material(
    actor: Actor,
    scopes: Sequence[Scope],
    now: Snapshot,
    memories: Sequence[Entry],
    notes: Sequence[Entry],
) -> Material:
    scope, marks = scopes[-1], visibility.marks(actor, scopes, now)
    sent = {note.id for note in notes}
    return Material(
        project=str(scope),
        documents=now.documents,
        entries=[*memories, *notes],
        marks={pk: mark for pk, mark in marks.items() if pk in sent or pk not in now.notes},
        corrections=visibility.proposed_corrections(actor, scope, now),
        file_names=visibility.listed_file_names(actor, scope, now),
        open_findings=visibility.open_findings(actor, scope, now),
    )
