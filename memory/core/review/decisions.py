"""What a reviewer does about items of the queue. Each call is one batch, which Undo reverses."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from accounts.actor import Actor
from memory.common.refusals import Forbidden, Invalid, StaleEdit
from memory.common.rights import Right
from memory.common.text import content_key, paths_key, title_from
from memory.common.vocabulary import ArchiveReason, Importance, Reason, Source, Status
from memory.core.access import Need, allows, organization_scope, require
from memory.core.changes import Change, writing
from memory.core.files import drafts
from memory.core.memories import editing, expiry, flags, records
from memory.core.memories.editing import archive_active, refuse_stale, rewrite
from memory.core.memories.fields import (
    Fields,
    clean_fields,
    fields_of,
    joined_commands,
    joined_patterns,
    texts_in,
    title_after_correction,
)
from memory.core.memories.notes import promote
from memory.core.memories.records import WriteResult, reject, writing_memories
from memory.core.review.items import Item, Verdict
from memory.core.review.queue import Queued
from memory.core.screening import refuse_secrets
from memory.core.snapshot.entry import Entry
from memory.models import Action, Flag, Memory, Scope


def decide(
    actor: Actor,
    queued: Sequence[Queued],
    verdict: Verdict,
    *,
    flag_id: str = "",
    titles: Mapping[str, str] | None = None,
    not_secret: bool = False,
    **given: Any,
) -> WriteResult:
    """Apply one verdict to the items, all or nothing. Skip an item whose memory this batch has archived.

    `given` are the fields that a reviewer typed or chose. `flag_id` says whose correction to accept: by
    default, the newest. `titles` maps an item's key to a title, which overrides the one from `replacement`.
    """
    scopes = {scope.pk: scope for scope, _ in queued}
    entries = {entry.id: entry for _, item in queued for entry in item.entries + item.repeats}
    if any(entry.organization for entry in entries.values()):
        organization = organization_scope(actor)
        scopes.setdefault(organization.pk, organization)
    flagging = flags.scopes_with_flags([entry.id for entry in entries.values() if entry.organization])
    with writing(actor, Need.REVIEW, *scopes.values(), *flagging) as change:
        rows = Memory.objects.filter(scope__in=scopes, status=Status.ACTIVE)
        memories = {str(pk): memory for pk, memory in rows.in_bulk(entries).items()}
        for entry in entries.values():
            if entry.id not in memories:
                message = f"“{entry.title}” has been archived, moved or deleted in the meantime."
                raise StaleEdit(message, version=entry.version, title=entry.title, content=entry.content)
            refuse_stale(memories[entry.id], entry.version)
            memories[entry.id].scope = scopes[memories[entry.id].scope_id]
        for scope, item in queued:
            if verdict not in item.verdicts:
                raise Invalid(f"That action does not apply to an item that is {item.reason}.")
            if item.draft:
                continue
            if item.is_group and verdict == Verdict.KEEP:
                for note in item.approved_by(verdict):
                    promote(change, memories[note.id], clean_fields(importance=given.get("importance")))
                continue
            for group in item.groups:
                is_kept = verdict == Verdict.USE_NOTE or group[0] in item.approved_by(verdict)
                _archive_repeats(change, [memories[note.id] for note in group], is_kept)
            own = [memories[entry.id] for entry in item.entries]
            if new_text := replacement(actor, item, verdict, flag_id):
                new_text = _with_title(actor, own[0], new_text, (titles or {}).get(item.key))
            if any(memory.status != Status.ACTIVE for memory in own):
                continue
            old_keys = {memory: memory.content_key for memory in own}
            if item.pairs_a_note:
                fields = new_text or clean_fields(importance=given.get("importance"))
                _decide_note_pair(change, scope, item, own, verdict, fields, not_secret)
            else:
                fields = new_text | _typed_fields(actor, item, own, verdict, given)
                _decide_item(change, scope, item, own, verdict, fields, not_secret)
            if item.reason in (Reason.CONFLICT, Reason.FLAGGED):
                _reject_replaced_texts(change, old_keys)
        shown_drafts = [item.draft for _, item in queued if item.draft]
        drafts.decide(change, shown_drafts, approve=verdict == Verdict.APPROVE)
    return WriteResult.of(change, list(memories.values()))


def _typed_fields(actor: Actor, item: Item, own: list[Memory], verdict: Verdict, given: Fields) -> Fields:
    """The fields that the reviewer typed, and git's renames. Changing any of them needs the right to edit."""
    fields = {} if verdict == Verdict.KEEP else clean_fields(**given)
    # Any write key can report any rename, so accepting one counts as an edit.
    renamed = item.renamed if verdict == Verdict.ACCEPT else {}
    if own and (verdict == Verdict.EDIT or renamed or fields != fields_of(own[0], fields)):
        require(actor, own[0].scope, Need.WRITE)
    return fields | clean_fields(**renamed)


def _archive_repeats(change: Change, group: list[Memory], is_kept: bool) -> None:
    """Archive all but the group's first note. If kept, it gets their commands, paths and latest expiry."""
    note, *repeats = group
    if not is_kept:
        archive_active(change, repeats)
        return
    records.supersede(change, repeats, note)
    if fields := clean_fields(**joined_patterns(group)) | expiry.after_merge(change, note, group):
        records.revise(change, note, Action.EDIT, **fields)


def _reject_replaced_texts(change: Change, old_keys: dict[Memory, str]) -> None:
    """Keep agents from remembering again a text that the reviewer has just decided against.

    `old_keys` has each memory's content key from before the decision.
    """
    still_active = {memory.content_key for memory in old_keys if memory.status == Status.ACTIVE}
    for memory, key in old_keys.items():
        # Agents already cannot repeat a text that a person archived, as long as it stays archived.
        if key not in still_active and memory.archive_reason != ArchiveReason.PERSON:
            reject(change, memory.scope, [key], Action.DECIDE)


def may_reword(actor: Actor, item: Item) -> bool:
    """Whether the actor may edit the item's text. For an organization memory, only an admin may."""
    shared = any(entry.organization for entry in item.entries)
    return not shared or Right.WRITE_ORGANIZATION in actor.rights


def allowed_verdicts(actor: Actor, item: Item) -> list[Verdict]:
    if may_reword(actor, item):
        return list(item.verdicts)
    if item.pairs_a_note:
        # The repeats count too, because the memory would get their commands.
        by_others = all(_written_by_another(actor, note) for note in item.notes + item.repeats)
        return [verdict for verdict in item.verdicts if verdict != Verdict.USE_NOTE or by_others]
    may_accept = item.flag_ids and acceptable_corrections(actor, item)
    barred = [Verdict.EDIT] if may_accept else [Verdict.EDIT, Verdict.ACCEPT]
    return [verdict for verdict in item.verdicts if verdict not in barred]


def _written_by_another(actor: Actor, note: Entry) -> bool:
    """Whether someone else's key wrote the note. A note without a key may be the reviewer's own import."""
    return Memory.objects.filter(pk=note.id, key__isnull=False).exclude(key__maker=actor.person_id).exists()


def replacement(actor: Actor, item: Item, verdict: Verdict, flag_id: str = "") -> Fields:
    """The new content that the verdict gives the item's memory, and a title that fits that content.

    The result is empty unless the verdict uses someone else's text: a flag's correction, or an agent's note.
    """
    if verdict == Verdict.ACCEPT and item.reason == Reason.FLAGGED:
        content = _correction(actor, item, flag_id)
        return {"content": content, "title": title_after_correction(item.entries[0].title, content)}
    if verdict != Verdict.USE_NOTE or item.rule:
        return {}
    memory, note = item.entries
    if item.reason == Reason.DUPLICATE and memory.title != title_from(memory.content):
        # The note says the same, so the team's title is still true.
        return {"content": note.content, "title": memory.title}
    if note.title != title_from(note.content):
        return {"content": note.content, "title": note.title}
    return {"content": note.content, "title": title_after_correction(memory.title, note.content)}


def _with_title(actor: Actor, memory: Memory, fields: Fields, chosen: str | None) -> Fields:
    """Use the reviewer's `chosen` title. One that is neither the old nor the proposed title needs WRITE."""
    titled = fields | clean_fields(title=chosen or None)
    if titled["title"] not in (fields["title"], memory.title):
        require(actor, memory.scope, Need.WRITE)
    return titled


def confirm(actor: Actor, memories: Sequence[Memory]) -> WriteResult:
    """Record that the memories are still true, so that their review period starts again."""
    with writing_memories(actor, Need.REVIEW, memories) as (change, memories):
        _require_active_manual(memories, "confirmed")
        for memory in memories:
            flags.close(change, memory.scope_id, Reason.STALE, "", memory, verdict=Verdict.KEEP)
    return WriteResult.of(change, memories)


def spans_projects(memories: Sequence[Memory]) -> bool:
    """Whether the memories are all in projects, but not in one. Merging them makes an organization memory."""
    scopes = {memory.scope for memory in memories}
    return len(scopes) > 1 and not any(scope.is_organization for scope in scopes)


def merge(
    actor: Actor,
    memories: Sequence[Memory],
    *,
    versions: Mapping[str, int] | None = None,
    dry_run: bool = False,
) -> WriteResult:
    """Archive all but the first memory, which gets the highest importance, latest expiry and all commands.

    If they are from several projects, it moves to the organization. `versions` maps each memory's id, in hex,
    to the version that the caller saw. If one has been edited since, nothing is merged.
    """
    shared = [organization_scope(actor)] if spans_projects(memories) else []
    with writing_memories(actor, Need.REVIEW, memories, *shared, dry_run=dry_run) as (change, memories):
        _require_active_manual(memories, "merged")
        for memory in memories:
            refuse_stale(memory, (versions or {}).get(memory.pk.hex))
        if len(memories) < 2:
            raise Invalid("Choose two or more memories to merge.")
        home = memories[0].scope
        if not (shared or home.is_organization or all(memory.scope == home for memory in memories)):
            raise Invalid("The one that is kept would not reach every project that the others reach.")
        _merge(change, memories, {}, not_secret=False)
        if shared:
            require(actor, shared[0], Need.WRITE)
            editing.relocate(change, memories[0], shared[0])
    return WriteResult.of(change, memories)


def _require_active_manual(memories: Sequence[Memory], done: str) -> None:
    for memory in memories:
        if (memory.status, memory.source) != (Status.ACTIVE, Source.MANUAL):
            raise Invalid(f"“{memory.title}” is not an active manual memory, so it cannot be {done}.")


def _decide_item(
    change: Change,
    scope: Scope,
    item: Item,
    memories: list[Memory],
    verdict: Verdict,
    fields: Fields,
    not_secret: bool,
) -> None:
    """Apply the verdict to an item about one text, or about two memories."""
    match verdict:
        case Verdict.ARCHIVE:
            archive_active(change, memories)
        case Verdict.EDIT | Verdict.APPROVE | Verdict.ACCEPT if memories[0].source == Source.LEARNED:
            refuse_secrets(change.actor, texts_in(fields), not_secret=not_secret)
            promote(change, memories[0], fields)
        case Verdict.EDIT | Verdict.APPROVE | Verdict.ACCEPT:
            rewrite(change, memories[0], fields, not_secret=not_secret)
        case Verdict.KEEP_FIRST | Verdict.KEEP_SECOND:
            kept, other = memories if verdict == Verdict.KEEP_FIRST else reversed(memories)
            if item.reason == Reason.DUPLICATE:
                records.supersede(change, [other], kept)
            else:
                # Its flags are about a text that the kept memory does not have, so they are not handed over.
                records.archive(change, [other], ArchiveReason.SUPERSEDED)
        case Verdict.MERGE:
            _merge(change, memories, fields, not_secret)
    # Other items leave the queue because their cause is gone. These need a stored decision.
    if verdict == Verdict.KEEP or item.reason in (Reason.FLAGGED, Reason.STALE):
        memory = memories[0] if memories else None
        flags.close(change, scope.pk, item.reason, item.key, memory, item.flag_ids, verdict)


def _decide_note_pair(
    change: Change,
    scope: Scope,
    item: Item,
    pair: list[Memory],
    verdict: Verdict,
    fields: Fields,
    not_secret: bool,
) -> None:
    """Apply the verdict to a pair whose second text is a note.

    `fields` are for the memory if it takes the note's text, and otherwise for each note that is approved.
    """
    first, second = pair
    if verdict not in allowed_verdicts(change.actor, item):
        raise Forbidden(
            "For an organization memory, a reviewer can use only someone else's note. Ask an admin."
        )
    match verdict:
        case Verdict.USE_NOTE:
            if first in change.touched(Action.EDIT):
                raise Invalid(
                    f"Several of these notes would replace the text of “{item.entries[0].title}”. Choose one."
                )
            records.supersede(change, [second], first)
            # A note without an expiry does not remove the memory's expiry.
            if second.expires_at:
                sources = pair if item.reason == Reason.DUPLICATE else [second]
                fields |= expiry.after_merge(change, first, sources)
            rewrite(change, first, fields | clean_fields(**joined_commands(pair)), not_secret=not_secret)
        case Verdict.REJECT_NOTE | Verdict.APPROVE_FIRST:
            archive_active(change, [second])
        case Verdict.APPROVE_SECOND:
            archive_active(change, [first])
        case Verdict.KEEP:
            # The decision needs the key that the pair has from now on. Its repeats have just been archived,
            # and their commands and paths added to its notes.
            both = zip(item.entries, pair, strict=True)
            kept = [replace(e, commands=tuple(m.commands), paths=tuple(m.paths)) for e, m in both]
            flags.close(change, scope.pk, item.reason, Item(item.reason, kept[0], kept[1]).key, second)
    if item.reason == Reason.CONFLICT and (answered := _answered_flags(scope, first, second, verdict)):
        flags.close(change, scope.pk, Reason.FLAGGED, "", first, answered)
    approved = {note.id for note in item.approved_by(verdict)}
    for note in (memory for memory in pair if str(memory.pk) in approved):
        promote(change, note, fields)


def _answered_flags(scope: Scope, memory: Memory, note: Memory, verdict: Verdict) -> list[str]:
    """The flags that this verdict closes too. An agent often flags the memory that its note contradicts."""
    waiting = scope.flags.filter(memory=memory, decision=None)
    if verdict == Verdict.USE_NOTE and note.key_id:
        return [str(flag.pk) for flag in waiting.filter(key=note.key_id, run=note.run)]
    if verdict == Verdict.REJECT_NOTE:
        return [str(f.pk) for f in waiting if content_key(f.correction) == content_key(note.content)]
    return []


def acceptable_corrections(actor: Actor, item: Item) -> QuerySet[Flag]:
    """The flags whose correction the actor may accept.

    A reviewer cannot accept their own for an organization memory, since only admins may rewrite those.
    """
    offered = Flag.objects.filter(pk__in=item.flag_ids).exclude(correction="").order_by("-created_at")
    return offered if may_reword(actor, item) else offered.exclude(user=actor.person_id)


def _correction(actor: Actor, item: Item, chosen: str) -> str:
    for flag in acceptable_corrections(actor, item):
        if chosen in ("", str(flag.pk)):
            return flag.correction
    if may_reword(actor, item):
        raise Invalid("This flag offers no correction to accept. Edit the memory instead.")
    raise Forbidden(
        "For an organization memory, a reviewer can accept only someone else's correction. Ask an admin."
    )


def _merge(change: Change, memories: Sequence[Memory], fields: Fields, not_secret: bool) -> None:
    if len({paths_key(memory.paths) for memory in memories}) > 1:
        raise Invalid("These memories apply to different paths. Give them the same paths, then merge them.")
    kept, *others = memories
    importance = max((Importance(memory.importance) for memory in memories), key=lambda level: level.weight)
    records.supersede(change, others, kept)
    merged = {"importance": importance.value} | expiry.after_merge(change, kept, memories)
    if "commands" not in fields:
        merged |= clean_fields(**joined_commands(memories))
    if allows(change.actor, kept.scope, Need.WRITE):
        rewrite(change, kept, merged | fields, not_secret=not_secret)
    elif "expires_at" in merged:
        raise Forbidden(
            f"The organization's “{kept.title}” expires before the other memory, and only an admin can "
            "change that. Keep both, or ask an admin to merge them."
        )
    elif "commands" in merged:
        raise Forbidden(f"Only an admin can add commands to “{kept.title}”. Keep both, or ask one to merge.")
    elif importance != kept.importance:
        change.remarks.append(f"It stays at {kept.importance} importance, which only an admin can raise.")
