"""Composes a briefing: gathers what the caller may be sent, settles the budget, and packs it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from uuid import UUID

from accounts.actor import Actor
from memory.common import knowledge_paths, limits
from memory.common.inputs import clean_number, clean_text
from memory.common.text import byte_size, tokens
from memory.common.vocabulary import Importance, Source, Status
from memory.core import visibility
from memory.core.access import require_project, with_inherited
from memory.core.briefing.checkouts import Checkout, recognize
from memory.core.briefing.entry_lists import EntryList
from memory.core.briefing.packing import budget_for_essentials, pack
from memory.core.briefing.plan import Elsewhere, Material, Plan, mark_references, render
from memory.core.briefing.rules import general_rules
from memory.core.recall.guards import Guard
from memory.core.recall.seen import seen_in
from memory.core.search.meaning.backlog import meaning_of
from memory.core.search.scoring import score_texts
from memory.core.snapshot.current import Snapshot, current_snapshot
from memory.core.snapshot.entry import UNMARKED, Entry, Tier
from memory.formats.imports.reading import holds_records
from memory.models import KnowledgeFile, Memory, References, Scope

# This exceeds the size of any briefing's title, headings and closing counts.
_OVERHEAD_BYTES = 2_000
_MOST_BUDGET_CACHED = 2 * limits.DEFAULT_BUDGET
# Below this share of the best score for a task, an entry only happens to share a common word with it.
_LEAST_MATCH = 0.05


@dataclass(frozen=True)
class Briefing:
    plan: Plan
    text: str
    # How many notes were left out because they are held, flagged or another author's.
    withheld: int = 0
    # The ids and versions that the briefing's receipt stores.
    references: References = field(default_factory=References)
    # What the client passes to recall as `seen`, once it has printed the text.
    seen: Sequence[str] = ()
    receipt_id: UUID | None = None
    warnings: Sequence[str] = ()
    guards: Sequence[Guard] = ()

    @property
    def tokens(self) -> int:
        return tokens(byte_size(self.text))


def mcp_budget(scope: Scope) -> int:
    return min(scope.briefing_budget, limits.MCP_BUDGET)


def grown_budget(scope: Scope, material: Material, budget: int) -> int:
    """Raises `budget`, up to the project's, until the context, instructions and high memories fit."""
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
    repository: str = "",
) -> Briefing:
    """The briefing that an agent gets. With `grow`, or with no budget, `grown_budget` sets the budget.

    `stable` leaves out the parts that agents themselves change, `recall` what recall and guards send, and
    `loaded` the entries that came from those files. `repository` leaves out other repositories' entries.
    """
    scopes = with_inherited(actor, scope)
    require_project(scope, "a briefing")
    snapshot = current_snapshot(scopes)
    grow = grow or budget is None
    budget = clean_budget(scope, budget)
    checkout = recognize(snapshot, repository, loaded)

    def composed() -> Briefing:
        material, withheld = _gather(actor, scopes, snapshot, task, stable)
        material = replace(material, marks=checkout.own_marks(material.marks, snapshot))
        material = _without_what_comes_elsewhere(material, recall, checkout)
        plan = pack(material, grown_budget(scope, material, budget) if grow else budget)
        stored = references(plan)
        return Briefing(plan, render(plan), withheld, stored, seen_in(stored))

    if task or budget > _MOST_BUDGET_CACHED:
        return composed()
    sizes = (budget, grow, scope.briefing_budget)
    asked = (sizes, stable, recall, checkout)
    # The cache holds on to `marks`, so that no other object can reuse the `id` that is in the cache's key.
    marks = visibility.marks(actor, scopes, snapshot)
    # Authors with no unreviewed text share one cached briefing. Every other author gets their own.
    own = visibility.own_author(actor, scope) if visibility.has_own_text(actor, scope, snapshot) else None
    question = ("briefing", asked, str(scope), scope.hold_learned, own, id(marks))
    return snapshot.derive(question, lambda: (composed(), marks))[0]


def references(plan: Plan) -> References:
    """What a briefing's receipt stores. `runs.replay` turns it back into the plan."""
    return References(
        {
            "project": plan.project,
            "documents": [
                (e.document.id, e.document.version, e.document.kind, e.chars, e.is_cut)
                for e in plan.documents
            ],
            "entries": [entry.reference for entry in plan.entries],
            "parts": {entry.id: entry.spans for entry in plan.entries if entry.spans},
            "omitted": [entry.reference for entry in plan.omitted],
            **mark_references(plan.marks, plan.corrections),
            "titles_listed": plan.titles_listed,
            "file_names": list(plan.file_names),
            "file_count": plan.file_count,
            "open_findings": plan.open_findings,
            "elsewhere": plan.elsewhere,
        }
    )


def _gather(
    actor: Actor, scopes: Sequence[Scope], snapshot: Snapshot, task: str, stable: bool
) -> tuple[Material, int]:
    """Everything that the briefing could say, and how many notes are withheld from the caller."""
    task = clean_text(task, "task", limit=limits.QUERY_CHARS, required=False)
    scope, relevance = scopes[-1], None
    if task:
        author = None if stable else visibility.own_author(actor, scope)
        snapshot, relevance, *_ = score_texts(
            scopes, task, meaning_of(task, scopes), memories=True, notes_of=author, files=False
        )
    notes = visibility.sent_notes(actor, scope, snapshot)
    included_notes = [] if stable else notes
    marks = visibility.marks(actor, scopes, snapshot)
    unsent = snapshot.notes.keys() - {note.id for note in included_notes}
    every = snapshot.derive("entries", lambda: EntryList.of([*snapshot.memories, *snapshot.notes.values()]))
    material = Material(
        project=str(scope),
        documents=snapshot.documents,
        entries=every[~every.are_among(unsent)] if unsent else every,
        marks={pk: mark for pk, mark in marks.items() if pk not in unsent} if unsent else marks,
        relevance=relevance,
        corrections=visibility.proposed_corrections(actor, scope, snapshot),
        file_names=visibility.listed_file_names(actor, scope, snapshot),
        open_findings=visibility.open_findings(actor, scope, snapshot),
    )
    if stable:
        material = replace(material, file_names=(), open_findings=0, corrections={})
    return material, len(snapshot.notes) - len(notes)


def _without_what_comes_elsewhere(material: Material, recall: bool, checkout: Checkout) -> Material:
    scores, marks = material.relevance, material.marks
    if not recall and checkout == Checkout() and scores is None:
        return material
    left = new = material.entries
    elsewhere = Elsewhere(recall)
    if checkout != Checkout():
        entries = material.entries.without(checkout.is_foreign)
        left = new = entries.without(lambda entry: checkout.is_loaded(entry, marks))
        excluded = sum(map(checkout.is_excluded, material.entries))
        elsewhere = Elsewhere(recall, loaded=len(entries) - len(new) + excluded)
    if recall:
        unscoped = new[~new.has_paths]
        # A memory with `commands` arrives when its guard stops one of them. A note has no guard.
        unguarded = [entry for entry in unscoped if entry.learned or not entry.commands]
        left = EntryList.of(_ahead_of_recall(unguarded, material, checkout))
        elsewhere = elsewhere._replace(scoped=len(new) - len(unscoped), later=len(unscoped) - len(left))
    elif scores is not None and new.has_paths.any():
        least = _LEAST_MATCH * max(scores.values(), default=0)
        left = new[~new.has_paths | (new.scores(scores) > least)]
        elsewhere = elsewhere._replace(unmatched=len(new) - len(left))
    if marks and (recall or len(left) < len(material.entries)):
        ids = {each.id for each in (*left[left.are_among(marks)], *material.documents)}
        marks = {marked: mark for marked, mark in marks.items() if marked in ids}
    return replace(material, entries=left, marks=marks, elsewhere=elsewhere)


def _ahead_of_recall(entries: Sequence[Entry], material: Material, checkout: Checkout) -> list[Entry]:
    """What a run needs before recall starts: what was written here, and the general rules of imports."""
    whole, sections = [], []
    for entry in entries:
        # The agent must hear of a conflict, and of any warning about a file that it has loaded itself.
        warns = material.marks.get(entry.id, UNMARKED).conflicts_with or checkout.is_loaded(entry, ())
        matches = material.relevance and material.relevance.get(entry.id)
        is_section = entry.origin.file and not holds_records(entry.origin.file)
        if not is_section or entry.tier is not Tier.OTHER_MEMORY or warns or matches:
            whole.append(entry)
        elif not entry.origin.description:
            sections.append(entry)
    return whole + general_rules(sections)


def has_essentials(scopes: Sequence[Scope]) -> bool:
    """Whether there is a high memory or an always-loaded file. Without either, no budget is too small."""
    high = Memory.objects.filter(
        scope__in=scopes, status=Status.ACTIVE, source=Source.MANUAL, importance=Importance.HIGH
    )
    files = KnowledgeFile.objects.filter(
        scope__in=scopes, path__in=(knowledge_paths.CONTEXT, knowledge_paths.RULES)
    )
    return high.exists() or files.exists()


def budget_warnings(actor: Actor, scope: Scope) -> list[str]:
    """Warns if the project's budget no longer holds the instructions and every high memory."""
    return budget_warnings_in(actor, with_inherited(actor, scope))


def budget_warnings_in(actor: Actor, scopes: Sequence[Scope]) -> list[str]:
    scope, snapshot = scopes[-1], current_snapshot(scopes)
    essentials = snapshot.high_bytes + sum(byte_size(document.text) for document in snapshot.documents)
    # Notes, lists, marks and headings never take half the budget, so most writes can stop here.
    if 2 * essentials + _OVERHEAD_BYTES <= scope.briefing_budget * limits.BYTES_PER_TOKEN:
        return []
    material, _ = _gather(actor, scopes, snapshot, task="", stable=False)
    plan = pack(material, grown_budget(scope, material, scope.briefing_budget))
    is_cut = any(file.is_cut for file in plan.documents)
    high_sent = sum(entry.tier is Tier.HIGH_MEMORY for entry in plan.entries)
    high = len(material.entries.in_tier(Tier.HIGH_MEMORY)) - high_sent
    lacks = ["part of the instructions and context"] * is_cut
    if high:
        lacks.append(f"{high:,} high-importance {'memory' if high == 1 else 'memories'}")
    if not lacks:
        return []
    return [
        f"The project's briefing budget of {scope.briefing_budget:,} tokens has no room for "
        f"{' and '.join(lacks)}. An admin can raise it in the project's settings."
    ]
