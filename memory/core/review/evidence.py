"""Loading the memories, flags and drafts of review items, in order to show them."""

from collections.abc import Sequence
from dataclasses import dataclass

from accounts.actor import Actor
from memory.common import knowledge_paths
from memory.common.vocabulary import Reason
from memory.core.access import Need, require, visible_scopes
from memory.core.files.drift import Mention
from memory.core.review.items import Item
from memory.core.review.queue import Queued
from memory.core.snapshot.entry import Document
from memory.core.visibility import shown_flag, shown_memory
from memory.models import Flag, KnowledgeFile, Memory, Scope


@dataclass(frozen=True)
class Case:
    """A review item in the queue of `scope`, with its database rows. `memory` is None for a file."""

    scope: Scope
    item: Item
    memory: Memory | None
    related: Memory | None
    flags: list[Flag]
    draft: KnowledgeFile | None = None
    repeats: Sequence[Memory] = ()

    @property
    def path(self) -> str | None:
        if self.draft:
            return self.draft.path
        if not isinstance(self.item.subject, Document):
            return None
        return knowledge_paths.always_loaded_path(self.item.subject.kind)

    @property
    def detail(self) -> str:
        """The evidence in a sentence or two."""
        match self.item.reason:
            case Reason.FLAGGED:
                return " ".join(map(_describe_flag, self.flags))
            case Reason.CONFLICT | Reason.DUPLICATE if self.item.rule:
                verb = "contradicts" if self.item.reason == Reason.CONFLICT else "repeats"
                return f"The note {verb} one of this memory’s rules."
            case Reason.CONFLICT:
                return "The two say nearly the same, but differ in a path, number, name or negation."
            case Reason.DRIFT:
                return " ".join(map(_describe_drift, self.item.vanished))
            case Reason.DUPLICATE:
                return "The two say the same in nearly the same words."
            case Reason.LEARNED if self.draft:
                return "An agent wrote to this file, and nobody has reviewed its changes."
            case Reason.LEARNED if self.repeats:
                return f"Agents wrote this lesson in {len(self.repeats) + 1:,} wordings."
            case Reason.LEARNED:
                return "An agent wrote this note, and nobody has reviewed it."
            case Reason.STALE:
                return f"Not edited or confirmed for {self.scope.review_after_days:,} days or more."


def _describe_flag(flag: Flag) -> str:
    return f"{flag.author}{f' in run {flag.run}' if flag.run else ''}: {flag.reason}"


def _describe_drift(mention: Mention) -> str:
    return f"The {mention.kind} {mention.name} is no longer in {mention.repo}. {mention.outcome}".rstrip()


def cases(actor: Actor, queued: Sequence[Queued]) -> list[Case]:
    """Load each item's rows. Leave out an item whose memory was just erased or whose draft changed."""
    for scope in {scope for scope, _ in queued}:
        require(actor, scope, Need.READ)
    memory_ids = list({entry.id for _, item in queued for entry in item.entries + item.repeats})
    flag_ids = [flag_id for _, item in queued for flag_id in item.flag_ids]
    rows = Memory.objects.filter(scope__in=visible_scopes(actor)).select_related("scope__project", "key")
    memories = {
        str(pk): shown_memory(actor, row) for pk, row in rows.defer("folded").in_bulk(memory_ids).items()
    }
    flags = {str(pk): row for pk, row in Flag.objects.select_related("key").in_bulk(flag_ids).items()}
    files = KnowledgeFile.objects.in_bulk([item.draft.id for _, item in queued if item.draft])
    drafts = {(str(pk), file.version): file for pk, file in files.items()}
    return [
        Case(
            scope,
            item,
            memories.get(item.subject.id),
            memories[item.related.id] if item.related else None,
            [shown_flag(actor, scope, flags[flag_id]) for flag_id in item.flag_ids if flag_id in flags],
            drafts[item.draft.id, item.draft.version] if item.draft else None,
            [memories[note.id] for note in item.repeats],
        )
        for scope, item in queued
        if all(entry.id in memories for entry in item.entries + item.repeats)
        and (not item.draft or (item.draft.id, item.draft.version) in drafts)
    ]
