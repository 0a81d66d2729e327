"""Tracked memories, which mirror files in git, and what a scope stores about their repositories."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q

from memory.common.origins import Origin, is_same_repository
from memory.common.vocabulary import ArchiveReason
from memory.models import Memory, Mirror

# `Origin.is_tracked` in SQL. A key that is missing compares as NULL, which negating would not make true, so
# each key is first tested for. Origins from earlier releases have no `moved` key.
IS_TRACKED = Q(origin__isnull=False, origin__has_key="checkout", origin__checkout=True) & ~Q(
    origin__has_key="moved", origin__moved=True
)


def mirror_of(scope_id: UUID, repository: str) -> Mirror:
    """Returns the scope's record of a repository, or a new and unsaved one."""
    for mirror in Mirror.objects.filter(scope=scope_id).order_by("pk"):
        both_or_neither_named = bool(mirror.repository) == bool(repository)
        if both_or_neither_named and is_same_repository(mirror.repository, repository):
            return mirror
    return Mirror(scope_id=scope_id, repository=repository)


def mark_deleted(memories: Sequence[Memory], *, deleted: bool) -> None:
    """Records that a person deleted these memories, or brought them back, for the next import to respect.

    Only hashes are stored, and they outlast the trash.
    """
    keys: dict[tuple[UUID, str], set[str]] = defaultdict(set)
    for memory in memories:
        origin = Origin(**memory.origin or {})
        if origin.checkout and memory.archive_reason != ArchiveReason.REMOVED:
            keys[memory.scope_id, origin.repository] |= {*origin.section_keys, memory.content_key}
    for (scope_id, repository), own in keys.items():
        mirror = mirror_of(scope_id, repository)
        mirror.deleted = sorted({*mirror.deleted, *own} if deleted else {*mirror.deleted} - own)
        mirror.save()
