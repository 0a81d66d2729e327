"""Finds, makes and edits projects."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from accounts.actor import Actor
from accounts.announcing import announce
from accounts.models import Project
from accounts.names import as_uuid, clean_name, free_short_id, is_among
from accounts.organizations import lock_organization
from memory.common.inputs import clean_line, clean_text, storable
from memory.common.refusals import Duplicate, Invalid, NotFound
from memory.common.rights import Right
from memory.database.direct_sql import Tables, select_joined

URL_CHARS = 2_000
TYPE_CHARS = 40
DESCRIPTION_CHARS = 2_000


def visible_projects(actor: Actor) -> QuerySet[Project]:
    projects = Project.objects.filter(organization=actor.organization).order_by("name", "short_id")
    return projects.filter(pk=actor.only_project_id) if actor.only_project_id else projects


def get_project(actor: Actor, ref: str) -> Project:
    """`ref` is a UUID or a short id."""
    return get_project_with(actor, ref, (), "")[0]


def get_project_with(actor: Actor, ref: str, tables: Tables, joins: str) -> tuple[Project, list[Any]]:
    """Returns the project, and from the same query a row of each of `tables`.

    `joins` is the SQL that joins those tables to the project, whose alias is `p`. This is SQL because nearly
    every request runs it, and the ORM takes about four times as long.
    """
    uuid = as_uuid(storable(ref, "project"))
    project, *rows = select_joined(
        (("p", Project), *tables),
        f"FROM accounts_project p {joins} "
        f"WHERE p.organization_id = %s AND p.{'id' if uuid else 'short_id'} = %s",
        actor.organization.pk,
        uuid or ref.lower(),
    )
    if project is None or actor.only_project_id not in (None, project.pk):
        raise NotFound("There is no such project, or you have no access to it. List the projects to see.")
    return project, rows


def create_project(
    actor: Actor, *, name: str, url: str = "", project_type: str = "web", description: str = ""
) -> Project:
    actor.require(Right.MANAGE_PROJECTS)
    project = Project(organization=actor.organization)
    _set_details(project, name=name, url=url, project_type=project_type, description=description)
    with _refusing_shared_name(project):
        organization = lock_organization(actor)
        taken = set(organization.projects.values_list("short_id", flat=True))
        project.short_id = free_short_id(project.name, taken, fallback="project")
        project.save()
        announce(actor, "create", project)
    return project


def update_project(actor: Actor, ref: str, **details: str) -> Project:
    """Takes any of `name`, `url`, `project_type` and `description`. The short id stays."""
    project = get_project(actor, ref)
    actor.require(Right.MANAGE_PROJECTS)
    _set_details(project, **details)
    changes = {name: getattr(project, name) for name in details}
    with _refusing_shared_name(project):
        if changes and not Project.objects.filter(pk=project.pk).update(**changes):
            raise NotFound("This project has been deleted.")
    return project


@contextmanager
def _refusing_shared_name(project: Project) -> Iterator[None]:
    """A transaction for saving the project. It is refused if another has the name, in any case or spacing."""
    refusal = Duplicate(f"There is already a project named “{project.name}”.", field="name")
    others = Project.objects.filter(organization=project.organization_id).exclude(pk=project.pk)
    if is_among(project.name, others.values_list("name", flat=True)):
        raise refusal
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        # Another request took the name after the check above.
        raise refusal from None


def _set_details(project: Project, **details: str) -> None:
    cleaners: dict[str, Callable[[str], str]] = {
        "name": lambda value: clean_name(value, within=project.organization),
        "url": _clean_url,
        "project_type": lambda value: clean_line(value, "project_type", limit=TYPE_CHARS),
        "description": lambda value: clean_text(
            value, "description", limit=DESCRIPTION_CHARS, required=False
        ),
    }
    for name, value in details.items():
        setattr(project, name, cleaners[name](value))


def _clean_url(value: str) -> str:
    url = clean_line(value, "url", limit=URL_CHARS, required=False)
    if url:
        try:
            URLValidator(schemes=["http", "https"])(url)
        except ValidationError:
            problem = "must be a full http or https address."
            raise Invalid(f"The URL {problem}", field="url", problem=problem) from None
    return url
