"""What has happened to one memory, and going back to an earlier version."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.actor import Actor
from memory.common.expiry import NEVER, has_passed, written
from memory.common.refusals import NotFound
from memory.common.vocabulary import ArchiveReason, Status
from memory.core.access import by_id, visible_scopes
from memory.core.memories.editing import edit_memory
from memory.core.memories.fields import Fields, fields_of
from memory.core.memories.reading import get_memory, list_revisions
from memory.core.memories.records import WriteResult
from memory.core.visibility import organization_memories
from memory.models import Action, Event, Flag, Memory, Revision

STATUS_CHANGES = 50


def find_memory(actor: Actor, ref: str) -> Memory:
    """Find a memory anywhere in the organization, so that a link still works after it has moved."""
    memory = by_id(organization_memories(actor).select_related("last_sent"), ref, "memory")
    memory.scope.organization = actor.organization
    return memory


def status_changes(actor: Actor, memory: Memory) -> Sequence[Event]:
    """The latest events that made, archived, deleted, restored or moved it, newest first."""
    memory = get_memory(actor, memory.scope, str(memory.pk))
    events = Event.objects.filter(subject_id=memory.pk, scope__in=visible_scopes(actor))
    # Leave out edits, which change the version.
    unversioned = events.filter(before__isnull=True) | events.filter(before__version=F("after__version"))
    latest = unversioned.select_related("scope__project").order_by("-pk")[: 2 * STATUS_CHANGES]
    # A move is recorded in both scopes, so keep only the event of the scope that it moved to.
    return [e for e in latest if e.after and e.after["scope"] == str(e.scope_id)][:STATUS_CHANGES]


def last_archivings(actor: Actor, memories: Sequence[Memory]) -> dict[UUID, Event]:
    """Map each memory's id to the latest stored event in which a person or key archived it."""
    ids = [memory.pk for memory in memories if memory.archive_reason == ArchiveReason.PERSON]
    if not ids:
        return {}
    events = Event.objects.filter(subject_id__in=ids, action=Action.ARCHIVE, scope__in=visible_scopes(actor))
    return {event.subject_id: event for event in events.order_by("pk")}


def open_flags(actor: Actor, memory: Memory) -> QuerySet[Flag]:
    """The memory's undecided flags. For an organization memory, those of every project."""
    memory = get_memory(actor, memory.scope, str(memory.pk))
    scopes = visible_scopes(actor) if memory.scope.is_organization else [memory.scope]
    flags = memory.flags.filter(scope__in=scopes, decision=None, memory__status=Status.ACTIVE)
    return flags.select_related("scope__project").order_by("created_at")


def get_version(actor: Actor, memory: Memory, version: int) -> Memory | Revision:
    """The memory itself if `version` is its current one, or else that earlier revision."""
    if version == memory.version:
        return memory
    if earlier := list_revisions(actor, memory).filter(version=version).first():
        return earlier
    raise NotFound(f"“{memory.title}” has no version {version}.")


def restore_version(actor: Actor, memory: Memory, version: int, *, current: int) -> WriteResult:
    """Save the fields of an earlier `version` as a new one. `current` is the version that the caller saw."""
    earlier = list_revisions(actor, memory).filter(version=version).first()
    if earlier is None:
        raise NotFound(f"“{memory.title}” has no earlier version {version}.")
    passed = has_passed(earlier.expires_at, timezone.now())
    fields: Fields = fields_of(earlier) | {"expires_at": None if passed else earlier.expires_at or NEVER}
    outcome = edit_memory(actor, memory, version=current, **fields)
    if passed:
        outcome.remarks.append(
            f"That version’s expiry, {written(earlier.expires_at)}, has passed and was left out."
        )
    return outcome
