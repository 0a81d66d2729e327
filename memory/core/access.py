"""Looking up scopes for an actor, and checking what it may do in them."""

import re
from collections.abc import Collection, Iterable, Sequence
from enum import Enum
from typing import TypeVar
from uuid import UUID

from django.db.models import F, Model, Q, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import Project
from accounts.projects import get_project_with, visible_projects
from memory.common.expiry import has_passed
from memory.common.refusals import Invalid, NotFound
from memory.common.rights import Right
from memory.database.direct_sql import select
from memory.models import Scope

# `memories.expiry` handles this signal. It imports this module, so it cannot be called directly.
expiry_due = Signal()

_BOTH_SCOPES = (("own", Scope), ("inherited", Scope))
_JOIN_BOTH_SCOPES = """
    LEFT JOIN memory_scope own ON own.project_id = p.id
    LEFT JOIN memory_scope inherited
        ON inherited.organization_id = p.organization_id AND inherited.project_id IS NULL
"""


class Need(Enum):
    """The right that a kind of work requires: first in a project, second in the organization's own scope."""

    READ = (Right.READ, Right.READ)
    REPORT = (Right.REPORT, Right.REPORT)
    WRITE = (Right.WRITE, Right.WRITE_ORGANIZATION)
    ARCHIVE = (Right.WRITE, Right.ARCHIVE_ORGANIZATION)
    REVIEW = (Right.REVIEW, Right.REVIEW)
    CONFIGURE = (Right.MANAGE_PROJECTS, Right.MANAGE_PROJECTS)
    ADMINISTER = (Right.ADMINISTER, Right.ADMINISTER)

    def right_in(self, scope: Scope) -> Right:
        in_project, in_organization = self.value
        return in_organization if scope.is_organization else in_project


def allows(actor: Actor, scope: Scope, need: Need) -> bool:
    return _covers(actor, scope) and need.right_in(scope) in actor.rights


def require(actor: Actor, scope: Scope, need: Need) -> None:
    if not _covers(actor, scope):
        raise NotFound(f"There is no such {scope.kind}.")
    actor.require(need.right_in(scope))


def require_project(scope: Scope, what: str) -> None:
    if scope.is_organization:
        raise Invalid(f"Only a project has {what}; the organization does not.")


def _covers(actor: Actor, scope: Scope) -> bool:
    return scope.organization_id == actor.organization.pk and (
        scope.is_organization or actor.only_project_id in (None, scope.project_id)
    )


def project_scope(actor: Actor, ref: str, *, to_read: bool = False) -> Scope:
    """`ref` is the project's UUID or short id. `to_read` is for a request that writes nothing."""
    project, (own, inherited) = get_project_with(actor, ref, _BOTH_SCOPES, _JOIN_BOTH_SCOPES)
    scope = _scope(actor, project, own)
    scope.read_along = inherited if to_read else None
    return scope


def organization_scope(actor: Actor) -> Scope:
    sql = "SELECT * FROM memory_scope WHERE organization_id = %s AND project_id IS NULL"
    return _scope(actor, None, next(iter(select(Scope, sql, actor.organization.pk)), None))


def _scope(actor: Actor, project: Project | None, scope: Scope | None) -> Scope:
    # A scope is made and deleted together with its project or organization.
    if not scope:
        raise NotFound(f"This {'project' if project else 'organization'} has been deleted.")
    scope.organization, scope.project = actor.organization, project
    check_expiry(scope)
    return scope


def check_expiry(scope: Scope, *, to_write: bool = False) -> None:
    """Archive expired memories before the scope is used. This costs no query unless one is due."""
    if has_passed(scope.next_expiry, timezone.now()):
        expiry_due.send(Scope, scope=scope, to_write=to_write)


def with_inherited(actor: Actor, scope: Scope) -> list[Scope]:
    """The scopes whose memories count in `scope`: the organization's first, then a project's own."""
    require(actor, scope, Need.READ)
    if scope.is_organization:
        return [scope]
    # Use the prefetched scope only once, since the organization may have changed by the next call.
    along, scope.read_along = scope.read_along, None
    return [_scope(actor, None, along) if along else organization_scope(actor), scope]


def visible_scopes(actor: Actor) -> QuerySet[Scope]:
    scopes = Scope.objects.filter(organization=actor.organization)
    if actor.only_project_id:
        return scopes.filter(Q(project=None) | Q(project=actor.only_project_id))
    return scopes


def all_scopes(actor: Actor) -> list[Scope]:
    """Returns the organization's scope, then the scopes of the actor's projects, sorted by name."""
    known = {s.project_id: s for s in _in_use(actor, visible_scopes(actor).select_related("project"))}
    ids = [None, *(project.pk for project in visible_projects(actor))]
    # A project may have been made between the two queries.
    return [known[project_id] for project_id in ids if project_id in known]


# A scope's id, its version, and its project's name.
ScopeVersion = tuple[UUID, int, str | None]


def scope_versions(actor: Actor) -> list[ScopeVersion]:
    """Lists the same scopes as `all_scopes`, in the same order, without the cost of building models."""
    scopes = visible_scopes(actor).order_by(F("project__name").asc(nulls_first=True), "project__short_id")
    return list(scopes.values_list("pk", "version", "project__name"))


def scopes_by_id(actor: Actor, ids: Collection[UUID]) -> list[Scope]:
    return _in_use(actor, visible_scopes(actor).select_related("project").in_bulk(ids).values())


def project_scopes(actor: Actor, projects: Sequence[Project]) -> list[Scope]:
    """Returns the scopes of `projects`, which must come from `visible_projects`."""
    rows = visible_scopes(actor).select_related("project").filter(project__in=projects)
    known = {scope.project_id: scope for scope in _in_use(actor, rows)}
    return [known.get(project.pk) or project_scope(actor, str(project.pk)) for project in projects]


def _in_use(actor: Actor, rows: Iterable[Scope]) -> list[Scope]:
    scopes = list(rows)
    for scope in scopes:
        scope.organization = actor.organization
        check_expiry(scope)
    return scopes


Row = TypeVar("Row", bound=Model)


def id_range(ref: str) -> tuple[UUID, UUID] | None:
    """The ids that start with `ref`. PostgreSQL cannot match the start of a UUID through its index."""
    digits = ref.strip().replace("-", "")
    if not re.fullmatch(r"[0-9a-fA-F]{8,32}", digits):
        return None
    return UUID(digits.ljust(32, "0")), UUID(digits.ljust(32, "f"))


def by_id(rows: QuerySet[Row], ref: str, what: str) -> Row:
    if not (ids := id_range(ref)):
        raise NotFound(f"That is not the id of a {what}: an id is a UUID, or its first 8 or more characters.")
    found = list(rows.filter(pk__range=ids)[:2])
    if not found:
        raise NotFound(f"There is no {what} with the id {ref.strip()} here.")
    if len(found) > 1:
        raise Invalid(f"More than one {what} has an id that starts with {ref.strip()}: give more of it.")
    return found[0]
