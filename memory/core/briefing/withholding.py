"""What a key may not read in a receipt, by the rules of `visibility`."""

import copy
from collections.abc import Iterable, Sequence

from accounts.actor import Actor
from memory.common import knowledge_paths
from memory.common.vocabulary import Source, Status
from memory.core.snapshot.authors import authors_of
from memory.core.visibility import WITHHELD, may_read_flag, may_read_unreviewed, readable_files, wrote_first
from memory.models import Fact, Flag, KnowledgeFile, Memory, Receipt, Scope


def shown_receipt(actor: Actor, receipt: Receipt) -> Receipt:
    """An agent writes the task of its briefing, so other authors' agents do not read it."""
    if receipt.task and is_another_authors(actor, receipt):
        receipt = copy.copy(receipt)
        receipt.task = WITHHELD
    return receipt


def is_another_authors(actor: Actor, receipt: Receipt) -> bool:
    """Whether the actor is a key, and the receipt is of what some other author's agent was sent."""
    return bool(actor.key and not (receipt.key and receipt.key.author == actor.key.author))


def may_read_correction(actor: Actor, scope: Scope, flag: Flag) -> bool:
    return may_read_flag(actor, scope, flag) and not (actor.is_agent and flag.memory.status == Status.TRASHED)


def unreadable_versions(actor: Actor, scope: Scope, sent: Sequence[tuple[Memory, Fact]]) -> set[Memory]:
    """Of memories, each with the version that a run was sent, those that the actor may not read again."""
    if not actor.is_agent:
        return set()
    notes = [memory.pk for memory, _ in sent if memory.source == Source.LEARNED]
    flagged = set(scope.flags.filter(decision=None, memory__in=notes).values_list("memory", flat=True))
    authors = authors_of([memory.pk for memory, fact in sent if fact.source == Source.LEARNED])

    def may_read(memory: Memory, fact: Fact) -> bool:
        unchanged = (memory.title, memory.content, memory.paths) == (fact.title, fact.content, fact.paths)
        if fact.source == Source.MANUAL or (memory.source == Source.MANUAL and unchanged):
            return True
        is_own = may_read_unreviewed(actor, scope, authors[memory.pk])
        return is_own and (unchanged or wrote_first(actor, memory))

    return {
        memory
        for memory, fact in sent
        if memory.pk in flagged or memory.status == Status.TRASHED or not may_read(memory, fact)
    }


def may_read_file(actor: Actor, scope: Scope, file: KnowledgeFile) -> bool:
    if actor.is_agent and file.trashed_at:
        return False
    return not file.author or may_read_unreviewed(actor, scope, [file.author])


def unreadable_paths(actor: Actor, scope: Scope, named: Iterable[str]) -> set[str]:
    """Of the paths that receipts name, those that an agent may have chosen and this actor cannot open."""
    chosen = {path for path in named if knowledge_paths.has_drafts(path)} if actor.is_agent else set()
    return chosen.difference(readable_files(actor, scope).values_list("path", flat=True) if chosen else ())
