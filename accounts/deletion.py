"""Deleting a project or an organization, with everything that refers to it."""

from django.db import transaction
from django.db.models import ForeignObjectRel

from accounts.actor import Actor
from accounts.announcing import announce
from accounts.models import Organization, Project
from accounts.organizations import lock_membership
from accounts.projects import get_project
from memory.common.refusals import Invalid
from memory.common.rights import Right


@transaction.atomic
def delete_project(actor: Actor, ref: str, *, name: str) -> None:
    actor = lock_membership(actor)
    actor.require(Right.ADMINISTER)
    project = get_project(actor, ref)
    announce(actor, "delete", project)
    _delete(project, name)


@transaction.atomic
def delete_organization(actor: Actor, *, name: str) -> None:
    """Deletes the organization and its projects. Its members keep their accounts."""
    actor = lock_membership(actor)
    actor.require(Right.ADMINISTER)
    _delete(actor.organization, name)


def _delete(target: Organization | Project, typed_name: str) -> None:
    # A browser shows several spaces as one, so differences in spacing are ignored.
    if typed_name.split() != target.name.split():
        raise Invalid(f"Type the name exactly: {target.name}", field="name")
    _wait_for_writers(target)
    # While this row is locked, nobody can insert a row that refers to it.
    list(type(target).objects.select_for_update().filter(pk=target.pk))
    target.delete()


def _wait_for_writers(target: Organization | Project) -> None:
    """Waits for the writes that are under way, so that the deletion misses none of their rows.

    Each write locks its `Scope`. This app cannot import that model, so it finds it through the relations.
    """
    for relation in target._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.field.model._meta.app_label != "accounts":
            rows = relation.field.model._default_manager.filter(**{relation.field.name: target})
            list(rows.select_for_update().order_by("pk").values_list("pk"))
