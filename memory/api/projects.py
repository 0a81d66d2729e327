"""The REST routes for projects and their settings."""

from typing import Annotated

from accounts.actor import Actor
from accounts.models import NAME_CHARS
from accounts.projects import DESCRIPTION_CHARS, TYPE_CHARS, URL_CHARS, visible_projects
from memory.api.routing import ROOT, route
from memory.common import limits
from memory.common.vocabulary import Language
from memory.core import settings
from memory.models import Scope
from memory.wire.inputs import (
    JsonBody,
    Patch,
)
from memory.wire.projects import ProjectList, ProjectReply, project_reply
from memory.wire.values import Budget, doc

Name = Annotated[str, doc("One line.", minLength=1, maxLength=NAME_CHARS)]


class Details(JsonBody):
    url: Annotated[str, doc("An http or https address, or empty.", maxLength=URL_CHARS)] | None = None
    project_type: Annotated[str, doc("`web` at first.", minLength=1, maxLength=TYPE_CHARS)] | None = None
    description: Annotated[str, doc(maxLength=DESCRIPTION_CHARS)] | None = None


class NewProject(Details):
    name: Name


class ProjectPatch(Details, Patch):
    name: Name | None = None
    max_memories: Annotated[int, doc(minimum=limits.LEAST_SLOTS, maximum=limits.MOST_SLOTS)] | None = None
    hold_learned: bool | None = None
    briefing_budget: Budget | None = None
    review_after_days: Annotated[int, doc(minimum=1, maximum=limits.MOST_REVIEW_DAYS)] | None = None
    language: Annotated[str, doc(enum=list(Language))] | None = None


@route("GET", "/projects", ROOT)
def list_projects(actor: Actor) -> ProjectList:
    """The projects that the key covers."""
    return ProjectList.of(projects=visible_projects(actor))


@route("POST", "/projects", ROOT, status=201)
def create_project(actor: Actor, body: NewProject) -> ProjectReply:
    """Needs an organization-wide `write` key."""
    return project_reply(settings.create_project(actor, **body.given()))


@route("GET", "")
def get_project(actor: Actor, scope: Scope) -> ProjectReply:
    return project_reply(scope)


@route("PATCH", "")
def update_project(actor: Actor, scope: Scope, body: ProjectPatch) -> ProjectReply:
    """Needs an organization-wide `write` key. The short id survives a new name."""
    return project_reply(settings.configure(actor, scope, **body.changes()))
