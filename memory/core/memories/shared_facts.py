"""Facts that several projects hold, and making one the organization's."""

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
from memory.core.memories.records import Outcome, writing_memories
from memory.core.sizes import deep_size
from memory.core.snapshot import cache
from memory.core.visibility import organization_memories
from memory.models import Memory

OFFERED = 10
# A memory's row, with those of its scope and project.
_ROWS_BYTES = 4_000
_VERSION_BYTES = 300


@dataclass(frozen=True)
class SharedFact:
    """`memory` is the copy that would move."""

    memory: Memory
    projects: list[str]


class _Last:
    found: tuple[list[ScopeVersion], list[SharedFact]] | None = None


def shared_facts(actor: Actor) -> list[SharedFact]:
    """Those that the most projects hold. They are looked for again only after a write."""
    key = ("shared facts", actor.organization.pk, actor.only_project_id)
    last, versions = cache.kept(key, _Last), scope_versions(actor)
    if not (found := last.found) or found[0] != versions:
        found = last.found = (versions, _most_shared(actor))
        texts = [(fact.memory.title, fact.memory.content, fact.projects) for fact in found[1]]
        size = _VERSION_BYTES * len(versions) + 2 * deep_size(texts) + _ROWS_BYTES * len(texts)
        cache.keep(key, last, size)
    return found[1]


def _most_shared(actor: Actor) -> list[SharedFact]:
    counted = _in_projects(actor).values("content_key").annotate(projects=Count("scope", distinct=True))
    widest = counted.filter(projects__gt=1).order_by("-projects", "content_key")[:OFFERED]
    copies: dict[str, list[Any]] = {row["content_key"]: [] for row in widest}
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


def share(actor: Actor, content_key: str, *, dry_run: bool = False) -> Outcome:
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
            slots.absorb(change, existing, best)
        else:
            editing.relocate(change, best, organization)
            copies.remove(best)
        records.supersede(change, copies, existing or best)
    return Outcome.of(change, [existing or best], duplicate=existing is not None)


def _in_projects(actor: Actor) -> QuerySet[Memory]:
    """Not those that expire, since one copy would take the others with it."""
    return organization_memories(actor).filter(
        status=Status.ACTIVE, source=Source.MANUAL, scope__project__isnull=False, expires_at=None
    )


def _best(copies: Sequence[Memory]) -> Memory:
    """The most important, and of those the oldest."""
    return min(copies, key=lambda m: (-Importance(m.importance).weight, m.created_at, m.pk))
