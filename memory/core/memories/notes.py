"""Storing the notes that agents learn, and approving them as memories."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from accounts.actor import Actor
from accounts.names import as_uuid
from memory.common.inputs import storable
from memory.common.limits import CONFIRMATIONS_PER_KEY, LEARNED_BYTES, SIMILAR_ENTRIES
from memory.common.refusals import Invalid
from memory.common.text import digest, title_from
from memory.common.vocabulary import ArchiveReason, Category, Importance, Reason, Source, Status
from memory.core import visibility
from memory.core.access import Need, require, require_project, with_inherited
from memory.core.briefing.composing import budget_warnings_in
from memory.core.changes import Change, writing
from memory.core.memories import editing, expiry, reading, records, slots
from memory.core.memories.fields import Fields, clean_fields, fields_of, retitled, texts_in
from memory.core.memories.records import WriteResult, writing_memories
from memory.core.screening import clean_run, refuse_secrets
from memory.core.similarity import pairs
from memory.core.similarity.look_alikes import find_nearest
from memory.core.snapshot.authors import authors_of
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.entry import Entry
from memory.core.visibility import is_held
from memory.database.direct_sql import execute, places, select
from memory.models import Action, Memory, Scope


def remember(
    actor: Actor, scope: Scope, *, title: str = "", category: str = "", run: str = "", **given: Any
) -> WriteResult:
    """Store an agent's note. If the same text is already known, return that instead, as a `duplicate`."""
    require(actor, scope, Need.REPORT)
    require_project(scope, "learned notes")
    fields = clean_fields(
        title=title.strip() or None, category=category or Category.PROJECT, importance=Importance.LOW, **given
    )
    refuse_secrets(actor, texts_in(fields))
    fields.setdefault("title", title_from(fields["content"]))
    run, warnings = clean_run(actor, run)
    note = records.draft(scope, source=Source.LEARNED, run=run, **fields)
    if note.size > LEARNED_BYTES:
        raise Invalid(
            f"This note has {note.size:,} bytes, and one author's notes may have {LEARNED_BYTES:,}."
        )
    scopes = with_inherited(actor, scope)
    with writing(actor, Need.REPORT, scope) as change:
        expiry.refuse_past(change, note.expires_at)
        records.sign(change, note)
        known = _already_known(scopes, note)
        if known is None:
            slots.make_room(change, scope, note)
            records.insert(change, [note], Action.REMEMBER)
        else:
            expiry.extend_for_repeat(change, known, note)
            if (known.source, known.status) == (Source.LEARNED, Status.ACTIVE):
                _confirm(change, scope, known, note)
    alike = [] if known else pairs.compare_newcomer(scopes, note)
    stored = known or note
    similar = _similar(actor, scopes, note.content, str(stored.pk), alike)
    held = is_held(scope, stored)
    if known and known.source == Source.LEARNED:
        if not held and str(known.pk) in current_snapshot(scopes).flags:
            warnings.append("That note is flagged, so no agent gets it until a reviewer decides.")
        if held or (actor.is_agent and not visibility.wrote_first(actor, known)):
            # A repeat must not reveal a held note or another author's, so the reply shows what was sent.
            note.id, note.status, note.archive_reason = known.id, known.status, known.archive_reason
            note.confirmations, note.expires_at = known.confirmations, known.expires_at
            stored = note
    warnings += budget_warnings_in(actor, scopes)
    similar_ids = {entry.id for entry in similar}
    marks = visibility.marks(actor, scopes, current_snapshot(scopes), similar_ids) if similar else {}
    return WriteResult.of(
        change,
        [stored],
        duplicate=known is not None,
        held=held,
        similar=similar,
        marks=marks,
        warnings=warnings,
    )


def _confirm(change: Change, scope: Scope, note: Memory, repeat: Memory) -> None:
    """Count a run that learned the note again. Calls that name no run count as one run of their key."""
    key, run = change.actor.key, repeat.run
    if (note.key_id, note.run) == (key and key.pk, run):
        return
    if key and key.author not in authors_of([note.pk])[note.pk]:
        _add_author(change, scope, note, repeat)
    counted = set(note.confirmed_by.filter(key=key).values_list("run", flat=True))
    if digest(run) not in counted and len(counted) < CONFIRMATIONS_PER_KEY:
        note.confirmed_by.create(key=key, run=digest(run))
        note.confirmations += 1
        note.save(update_fields=["confirmations"])


def _add_author(change: Change, scope: Scope, note: Memory, repeat: Memory) -> None:
    """Make the caller an author of the note too, so that their agents get it.

    The first author's title is unreviewed text. So unless the caller sent the same one, generate a new title.
    """
    slots.make_room(change, scope, repeat)
    if note.title != repeat.title:
        records.revise(change, note, Action.EDIT, title=title_from(note.content))
    # This event makes every worker read the note's authors again.
    change.record(scope.pk, note, Action.SHARE, records.state(note), records.state(note))


def _similar(
    actor: Actor, scopes: Sequence[Scope], content: str, own_id: str, alike: Sequence[Entry]
) -> list[Entry]:
    """Entries like the new note: first its duplicates and conflicts, then those that share its words."""
    scope = scopes[-1]
    snapshot, near = find_nearest(scopes, content, notes_of=visibility.own_author(actor, scope))
    may_send = visibility.may_recall(actor, scope, snapshot)
    entries = map(snapshot.entry, dict.fromkeys([*(entry.id for entry in alike), *near]))
    return list(islice((e for e in entries if e and e.id != own_id and may_send(e)), SIMILAR_ENTRIES))


def _already_known(scopes: Sequence[Scope], note: Memory) -> Memory | None:
    """An active memory or note with the same content, or else one that a person archived or rejected."""
    # This is raw SQL because every `remember` runs it, and the ORM makes the call a fifth slower.
    ids, key, in_scopes = [scope.pk for scope in scopes], note.content_key, f"scope_id IN ({places(scopes)})"
    same = select(Memory, f"SELECT * FROM memory_memory WHERE {in_scopes} AND content_key = %s", *ids, key)
    found = [m for m in same if m.status == Status.ACTIVE or m.archive_reason == ArchiveReason.PERSON]
    if kept := [memory for memory in found if memory.status != Status.TRASHED]:
        return min(kept, key=lambda memory: (memory.status != Status.ACTIVE, memory.created_at))
    rejections = f"SELECT 1 FROM memory_decision WHERE {in_scopes} AND item = %s AND reason = %s"
    if found or execute(rejections, *ids, key[: records.KEY_CHARS], Reason.LEARNED.value):
        # The rejected memory has been deleted since, so the reply shows what the caller sent.
        note.status, note.archive_reason = Status.ARCHIVED, ArchiveReason.PERSON
        return note
    return None


def what_became_of(outcome: WriteResult) -> str:
    """The message for the agent that called `remember`: who gets the note and when, and what to do next."""
    advice = " If an entry in `similar` is now wrong, flag it by its id, with the correction."
    return _who_gets_it(outcome) + (advice if outcome.similar else "")


def _who_gets_it(outcome: WriteResult) -> str:
    if outcome.duplicate and outcome.memory.status == Status.ARCHIVED:
        return "Not stored: the team has archived or turned down this same text, so it does not come back."
    if outcome.duplicate and outcome.held:
        return "Not stored again: this same note is held, and no agent gets it until a reviewer approves it."
    if outcome.duplicate and outcome.memory.source == Source.MANUAL:
        return f"Not stored again: memory {outcome.memory.short_id} already says this."
    if outcome.held:
        return "Stored, and held: no agent gets it until a reviewer approves it."
    key = outcome.memory.key
    readers = "agents that use this key" if key and not key.maker_id else "your user's own agents"
    others = "The rest of the team gets it once a reviewer approves it."
    if outcome.memory.commands:
        others += " Until then it stops no command."
    if outcome.duplicate:
        return f"Not stored again: note {outcome.memory.short_id} already says this, for {readers}. {others}"
    if outcome.memory.paths:
        when = "when a prompt or one of its paths is relevant. Agents without recall get it in a briefing"
    else:
        when = "when a prompt is relevant, and in a briefing"
    return f"Stored as an unreviewed note for {readers}. They get it {when} that has room for it. {others}"


def approve(actor: Actor, notes: Sequence[Memory], importance: str, *, dry_run: bool = False) -> WriteResult:
    """Turn the notes into memories. Each then takes a slot, which may prune another memory."""
    with writing_memories(actor, Need.REVIEW, notes, dry_run=dry_run) as (change, notes):
        for note in notes:
            promote(change, note, clean_fields(importance=importance))
    return WriteResult.of(change, notes)


def promote(change: Change, note: Memory, fields: Fields) -> None:
    if note.source != Source.LEARNED or note.status != Status.ACTIVE:
        raise Invalid(f"“{note.title}” is not an active learned note, so there is nothing to approve.")
    fields = retitled(note, fields)
    # Check for repeats and make room for the memory that the note is about to become.
    approved = records.draft(note.scope, id=note.pk, version=note.version, **fields_of(note) | fields)
    slots.admit(change, note.scope, approved)
    records.revise(change, note, Action.APPROVE, source=Source.MANUAL, active_since=change.now, **fields)


def find_notes(
    actor: Actor, scope: Scope, *, key: str = "", run: str = "", **filters: str
) -> QuerySet[Memory]:
    """Learned notes in any status, newest first. `key` is a key's id; `filters` are those of `narrow`."""
    require(actor, scope, Need.READ)
    require_project(scope, "auto memory")
    notes = visibility.listed_memories(actor, [scope]).filter(source=Source.LEARNED)
    if key:
        if not (key_id := as_uuid(key)):
            raise Invalid.about("key", "must be the id of a key, which is a UUID.")
        notes = notes.filter(key=key_id)
    if run:
        notes = notes.filter(run=storable(run, "run").strip())
    return reading.narrow(notes, **filters).order_by("-created_at", "id")


def archive_notes(actor: Actor, scope: Scope, *, key: str = "", run: str = "", **filters: str) -> WriteResult:
    """Archive every active note that matches the filters, as one batch."""
    with writing(actor, Need.ARCHIVE, scope) as change:
        if not (key or run):
            raise Invalid("Name the key or the run whose notes are to be archived.")
        notes = list(find_notes(actor, scope, key=key, run=run, **filters).filter(status=Status.ACTIVE))
        editing.archive_active(change, notes)
    return WriteResult.of(change, notes)
