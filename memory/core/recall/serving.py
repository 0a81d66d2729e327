"""Serves a recall: corrections to what a run was sent, then new text that matches its prompt or files."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import filterfalse
from typing import Any
from uuid import UUID

from accounts.actor import Actor
from memory.common import limits
from memory.common.globs import clean_path
from memory.common.inputs import both_ends, clean_number
from memory.common.refusals import Invalid
from memory.common.text import byte_size, tokens
from memory.common.vocabulary import Language, ReceiptKind
from memory.core import visibility
from memory.core.access import require_project, with_inherited
from memory.core.briefing.plan import mark_references
from memory.core.recall.guards import Guard, RunRules
from memory.core.recall.indexes import Passages, PieceIndex, RecallIndex
from memory.core.recall.packing import pack
from memory.core.recall.plan import Candidate, Recallable, RecallPlan, render
from memory.core.recall.query import RecallQuery, read_query
from memory.core.recall.ranking import best_within, rank
from memory.core.recall.seen import (
    GONE,
    WHOLE,
    Seen,
    chars_sent,
    corrections,
    is_bare_id,
    read_seen,
    seen_in,
    unseen,
    unsent_documents,
)
from memory.core.runs import receipts
from memory.core.runs.covering import covering_groups
from memory.core.search.indexes import FileWords
from memory.core.search.meaning.backlog import meaning_of
from memory.core.search.meaning.index import Meaning, vector_index
from memory.core.search.meaning.vectors import closest
from memory.core.search.words.inflections import inflections
from memory.core.search.words.terms import words_in
from memory.core.snapshot.current import Snapshot, current_snapshot, snapshot_of
from memory.core.snapshot.entry import Entry, File
from memory.core.snapshot.scopes import ScopeIndex, locked
from memory.models import References, Scope


@dataclass(frozen=True)
class Recall:
    plan: RecallPlan
    text: str
    # What the client adds to its `seen` once it has printed the text.
    seen: Sequence[str]
    # The rules that applied when it was composed, from which the run's guards come.
    rules: RunRules = field(compare=False)
    receipt_id: UUID | None = None
    warnings: Sequence[str] = ()
    guards: Sequence[Guard] = ()

    @property
    def tokens(self) -> int:
        return tokens(byte_size(self.text))

    @property
    def included(self) -> list[str]:
        return [sent.source.id for sent in self.plan.sent if isinstance(sent.source, Entry)]


def serve_recall(
    actor: Actor,
    scope: Scope,
    *,
    run: str,
    client: str = "",
    event: str = "",
    parent: str = "",
    branch: str = "",
    seen: Sequence[str] | None = None,
    matched: Mapping[str, int] | None = None,
    commands: Sequence[str] = (),
    passed: Sequence[str] = (),
    changed: Mapping[str, bool] | None = None,
    **asked: Any,
) -> Recall:
    """Composes a recall from the arguments in `asked`. The prompt and the paths are never stored.

    With `matched` guards it gives their message instead, and with `commands` or `passed` their rules.
    """
    labels, warnings = receipts.clean_labels(actor, run=run, client=client, event=event, parent=parent)
    if not labels["run"]:
        raise Invalid.about("run", "must not be blank: it is how a run is sent nothing twice.")

    def was_briefed() -> bool:
        earlier = receipts.since_briefing(actor, scope, labels["run"])
        # A forked subagent has its parent's briefing, and no receipt for it.
        return bool(labels["parent"]) or any(receipt.kind == ReceiptKind.BRIEFING for receipt in earlier)

    had = _already_sent(actor, scope, labels["run"], seen)
    repository, loaded = asked.get("repository", ""), asked.get("loaded", ())
    if matched:
        rules = RunRules.current(actor, scope, repository, loaded)
        recall = _recall_of(rules, rules.stop(matched, had))
    elif commands or passed:
        touched = _clean_paths(asked.get("touched", ()), "touched")
        budget = asked.get("budget", limits.RECALL_BUDGET)
        rules = RunRules.current(actor, scope, repository, loaded)
        recall = _recall_of(rules, rules.after(commands, passed, touched, budget, had))
    else:
        recall = compose_recall(actor, scope, seen=had, was_briefed=was_briefed, **asked)
    covering, rules = {}, recall.rules
    if client:
        recall = replace(recall, guards=list(rules.guards(read_seen(recall.seen, had))))
        paths = _clean_paths(asked.get("paths", ()), "paths")
        # Without a receipt to store anyway, write only if the run has come to files with other memories.
        earlier = () if recall.text else asked.get("touched", ())
        covering = covering_groups(rules.snapshot, rules.checkout, paths, earlier)
    if actor.is_agent and not recall.text and len(covering) > 1:
        receipts.note_covered_files(actor, scope, covering, **labels)
    receipts.note_changed_commands(actor, scope, changed or {})
    if not (recall.text and actor.is_agent):
        return replace(recall, warnings=warnings)
    receipt_id, problems = receipts.leave_receipt(
        actor,
        scope,
        kind=ReceiptKind.GUARD if matched else ReceiptKind.RECALL,
        budget=recall.plan.budget,
        tokens=recall.tokens,
        included_count=len(recall.included),
        omitted_count=0,
        withheld_count=0,
        references=_references(recall.plan, recall.seen),
        repository=repository,
        branch=branch,
        covering=covering,
        # A hook sends `seen`, so its next recall does not need this receipt. Its report on a guard does.
        wait=bool(matched) or not client or seen is None,
        **labels,
    )
    return replace(recall, receipt_id=receipt_id, warnings=warnings + problems)


def compose_recall(
    actor: Actor,
    scope: Scope,
    *,
    prompt: str = "",
    paths: Sequence[str] = (),
    touched: Sequence[str] = (),
    budget: int = limits.RECALL_BUDGET,
    seen: Mapping[str, Seen],
    loaded: Collection[str] = (),
    repository: str = "",
    was_briefed: Callable[[], bool] = lambda: False,
) -> Recall:
    """`touched` has the run's earlier paths. `loaded` and `repository` describe its checkout."""
    scopes = with_inherited(actor, scope)
    require_project(scope, "recall")
    clean_number(budget, "budget", least=limits.LEAST_BUDGET, most=limits.MOST_BUDGET)
    paths, touched = _clean_paths(paths, "paths"), _clean_paths(touched, "touched")
    query = read_query(both_ends(prompt, limits.QUERY_CHARS), paths, touched, scope.language)
    meaning = meaning_of(query.prompt, scopes) if query.keywords else None
    author = visibility.own_author(actor, scope)
    # The rules are worked out before the indexes are locked, because that may need the locks itself.
    rules = RunRules(actor, scopes, current_snapshot(scopes), repository, loaded)
    snapshot, query, found = _find_candidates(scopes, query, meaning, author, seen, rules.is_wanted)
    if snapshot is not rules.snapshot:
        rules = RunRules(actor, scopes, snapshot, repository, loaded)
        found = [each for each in found if rules.is_wanted(each.source)]
    marks = rules.marks
    # Instructions that were first written after the run's briefing reach it as an edit.
    if (lacking := unsent_documents(snapshot, seen)) and was_briefed():
        seen = {**seen, **lacking}
    changes = corrections(actor, scope, snapshot, marks, seen)
    had = {**seen, **{each.id: each for each in changes.untold}}
    new = unseen(best_within(budget, query, found), had)

    def holds(pk: str) -> bool:
        return pk in had and had[pk].mark != GONE

    proposed = visibility.proposed_corrections(actor, scope, snapshot)
    plan = pack(
        budget,
        changes.notices,
        changes.edits,
        new,
        marks,
        asked=query.every_term,
        corrections={pk: correction for pk, correction in proposed.items() if not holds(pk)},
        unsent=lambda pk: None if holds(pk) else snapshot.entry(pk),
    )
    told = {notice.id for notice in plan.notices} | {sent.source.id for sent in plan.sent if sent.is_edit}
    return _recall_of(
        rules, plan, *changes.untold, *(then for pk, then in changes.once_told.items() if pk in told)
    )


def _recall_of(rules: RunRules, plan: RecallPlan, *corrected: Seen) -> Recall:
    items = list(corrected)
    for sent in plan.sent:
        spans = WHOLE if sent.is_whole else [stretch.span for stretch in sent.stretches]
        source, mark = sent.source, str(plan.marks.get(sent.source.id, ""))
        items.append(Seen(source.id, source.version, not isinstance(source, Entry), mark, spans))
    return Recall(plan, render(plan), list(map(str, items)), rules)


def _references(plan: RecallPlan, seen: Sequence[str]) -> References:
    """What a recall's receipt stores. `runs.replay` turns it back into the plan."""
    sources = [sent.source for sent in plan.sent]
    return References(
        {
            "entries": [s.reference for s in sources if isinstance(s, Entry)],
            "documents": [(s.id, s.version, s.organization) for s in sources if isinstance(s, File)],
            **mark_references(plan.marks, plan.corrections),
            "sent": [
                (sent.source.id, [span for span, _ in sent.stretches], sent.is_edit, sent.words, sent.pattern)
                for sent in plan.sent
            ],
            "notices": list(plan.notices),
            "seen": list(seen),
            "opening": plan.opening,
        }
    )


def _clean_paths(paths: Sequence[str], name: str) -> list[str]:
    if len(paths) > limits.RECALL_PATHS:
        raise Invalid.about(name, f"has {len(paths):,} entries; the limit is {limits.RECALL_PATHS}.")
    return list(dict.fromkeys(filter(None, (clean_path(path, name) for path in paths))))


def _already_sent(actor: Actor, scope: Scope, run: str, seen: Sequence[str] | None) -> dict[str, Seen]:
    """What the run has been sent. Receipts are read if `seen` is None, or has ids of receipts or memories."""
    if seen is not None and len(seen) > limits.SEEN_ITEMS:
        raise Invalid.about("seen", f"has {len(seen):,} entries; the limit is {limits.SEEN_ITEMS:,}.")
    bare = set(filter(is_bare_id, seen or ()))
    items = []
    for receipt in receipts.since_briefing(actor, scope, run) if seen is None or bare else ():
        every = seen is None or str(receipt.pk) in bare
        items += [item for item in seen_in(receipt.references) if every or item.split(":")[1] in bare]
    had = read_seen([*items, *filterfalse(bare.__contains__, seen or ())])
    if unknown := bare - had.keys():
        entries = filter(None, map(current_snapshot(with_inherited(actor, scope)).entry, unknown))
        had |= {entry.id: Seen(entry.id, entry.version, False) for entry in entries}
    return had


def _indexes_in(index: ScopeIndex, author: str | None) -> Iterator[RecallIndex]:
    for group in (index.memories, index.notes_of(author)):
        if group.members:
            yield group.index(PieceIndex)
    for files in index.files_for(author):
        if files.members:
            words = files.index(FileWords)
            yield Passages(words, files.members, words.passages)


def _find_candidates(
    scopes: Sequence[Scope],
    query: RecallQuery,
    meaning: Meaning | None,
    author: str | None,
    seen: Mapping[str, Seen],
    is_wanted: Callable[[Recallable], bool],
) -> tuple[Snapshot, RecallQuery, list[Candidate]]:
    """Returns the snapshot that was searched, the query with its inflections, and the pieces, best first.

    The notes and drafts of `author` are searched too.
    """
    language = scopes[-1].language

    def prepare(scope: Scope, index: ScopeIndex) -> bool:
        if index.memories.build(PieceIndex) or any(each.build(FileWords) for each in index.files_for(author)):
            return True
        if meaning:
            vector_index(scope, index.memories, meaning.encoder, changes_only=True)
        return False

    with locked(scopes, prepare) as indexes:
        searched = [each for index in indexes for each in _indexes_in(index, author)]
        if language != Language.ENGLISH:
            words = [each.words for each in searched]
            query = query._replace(forms=inflections(words_in(query.prompt), language, words))
        close = {}
        if meaning:
            groups = [(scope, index.memories) for scope, index in zip(scopes, indexes, strict=True)]
            groups.append((scopes[-1], indexes[-1].notes_of(author)))
            tables = [vector_index(scope, group, meaning.encoder).table for scope, group in groups]
            close = closest(meaning.vector, tables, meaning.encoder.least_similarity)
        found = rank(query, searched, close, partial(chars_sent, seen), is_wanted)
        return snapshot_of(scopes, indexes), query, found
