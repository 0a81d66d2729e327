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
    """Its people keep their accounts."""
    actor = lock_membership(actor)
    actor.require(Right.ADMINISTER)
    _delete(actor.organization, name)


def _delete(place: Organization | Project, typed_name: str) -> None:
    # A page shows any run of spaces as one.
    if typed_name.split() != place.name.split():
        raise Invalid(f"Type the name exactly: {place.name}", field="name")
    _wait_for_writers(place)
    # From here on no new row can come to refer to it.
    list(type(place).objects.select_for_update().filter(pk=place.pk))
    place.delete()


def _wait_for_writers(place: Organization | Project) -> None:
    """Other apps write under a lock on their row for the place. Take it, or the cascade may miss rows."""
    for relation in place._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.field.model._meta.app_label != "accounts":
            rows = relation.field.model._default_manager.filter(**{relation.field.name: place})
            list(rows.select_for_update().order_by("pk").values_list("pk"))
