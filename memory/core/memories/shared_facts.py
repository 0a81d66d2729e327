"""Finding memories that several projects have, and replacing them with one in the organization."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, QuerySet

from accounts.actor import Actor
from memory.common.inputs import storable
from memory.common.refusals import NotFound
from memory.common.vocabulary import Importance, Source, Status
from memory.core.access import Need, ScopeVersion, organization_scope, require, scope_versions
from memory.core.memories import editing, records, slots
from memory.core.memories.records import WriteResult, writing_memories
from memory.core.snapshot import cache
from memory.core.visibility import organization_memories
from memory.models import Memory

OFFERED = 10


@dataclass(frozen=True)
class SharedFact:
    """A fact that several projects hold. `memory` is the copy that would move to the organization."""

    memory: Memory
    projects: list[str]


_Found = tuple[list[ScopeVersion], list[SharedFact]]


def shared_facts(actor: Actor) -> list[SharedFact]:
    """The facts that the most projects hold. The result is cached until the next write."""
    key = ("shared facts", actor.organization.pk, actor.only_project_id)
    versions = scope_versions(actor)

    def refresh(old: _Found | None) -> _Found:
        return old if old and old[0] == versions else (versions, _most_shared(actor))

    def size(found: _Found) -> int:
        return cache.estimated_bytes(len(versions), sum(fact.memory.size for fact in found[1]))

    return cache.refreshed(key, refresh, size)[1]


def _most_shared(actor: Actor) -> list[SharedFact]:
    counted = _in_projects(actor).values("content_key").annotate(projects=Count("scope", distinct=True))
    widest = counted.filter(projects__gt=1).order_by("-projects", "content_key")[:OFFERED]
    copies: dict[str, list[Any]] = {row["content_key"]: [] for row in widest}
    # There may be thousands of copies, so load the whole row only for the best copy of each fact.
    fields = ("pk", "content_key", "importance", "created_at", "scope", "scope__project__name")
    for row in _in_projects(actor).filter(content_key__in=copies).values_list(*fields, named=True):
        copies[row.content_key].append(row)
    names = {
        _best(same).pk: {row.scope: row.scope__project__name for row in same}
        for same in copies.values()
        if same
    }
    best = _in_projects(actor).in_bulk(names)
    return [SharedFact(best[pk], sorted(held.values())) for pk, held in names.items() if pk in best]


def share(actor: Actor, content_key: str, *, dry_run: bool = False) -> WriteResult:
    """Move one copy and archive the others. If the organization has the fact already, none moves."""
    organization = organization_scope(actor)
    require(actor, organization, Need.WRITE)
    held = _in_projects(actor).filter(content_key=storable(content_key, "fact"))
    with writing_memories(actor, Need.WRITE, list(held), organization, dry_run=dry_run) as (change, _):
        copies = list(held.filter(scope__in=change.scopes))
        if len({memory.scope_id for memory in copies}) < 2:
            raise NotFound("This fact is no longer held by several projects.")
        best = _best(copies)
        existing = (
            slots.active(organization, Source.MANUAL).filter(content_key=content_key, expires_at=None).first()
        )
        if existing:
            slots.raise_importance(change, existing, best)
        else:
            editing.relocate(change, best, organization)
            copies.remove(best)
        records.supersede(change, copies, existing or best)
    return WriteResult.of(change, [existing or best], duplicate=existing is not None)


def _in_projects(actor: Actor) -> QuerySet[Memory]:
    """The projects' active memories. Those with an expiry are left out, since sharing would spread it."""
    return organization_memories(actor).filter(
        status=Status.ACTIVE, source=Source.MANUAL, scope__project__isnull=False, expires_at=None
    )


def _best(copies: Sequence[Memory]) -> Memory:
    """The copy to keep: the most important, and of those the oldest."""
    return min(copies, key=lambda m: (-Importance(m.importance).weight, m.created_at, m.pk))
