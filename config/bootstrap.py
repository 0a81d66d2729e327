"""`carryover bootstrap`: makes an admin, an organization, a project and a key without a browser."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import Q

from accounts import keys, projects
from accounts.actor import Actor, Door, for_person
from accounts.models import User
from accounts.organizations import create_organization, organizations_of
from accounts.users import clean_email, create_user
from memory.common.rights import Right
from memory.wire.projects import ProjectJson


def ensure(
    email: str, password: Callable[[], str], org: str, project: str, *, access: str, project_key: bool
) -> dict[str, Any]:
    """Makes whatever is missing. The person's organizations and projects are matched by name or short id."""
    user = User.objects.filter(email=clean_email(email)).first()
    # Ask for the password before the transaction, so that the prompt does not hold the write lock.
    new_password = "" if user else password()
    with transaction.atomic():
        actor = _admin_of(user or create_user(email=email, password=new_password, email_confirmed=True), org)
        actor.require(Right.ADMINISTER)
        found = projects.visible_projects(actor).filter(_named(project)).first()
        found = found or projects.create_project(actor, name=project)
        _, token = keys.create_key(
            actor, name="Bootstrap", project=found if project_key else None, access=access
        )
    organization = actor.organization
    return {
        "organization": {
            "id": str(organization.pk),
            "shortId": organization.short_id,
            "name": organization.name,
        },
        "project": ProjectJson.of(found).model_dump(mode="json"),
        "apiKey": token,
    }


def _named(name: str) -> Q:
    return Q(name__iexact=name.strip()) | Q(short_id=name)


def _admin_of(user: User, name: str) -> Actor:
    if organization := organizations_of(user).filter(_named(name)).first():
        return for_person(user, organization.short_id, Door.SERVER)
    return create_organization(user, name=name, door=Door.SERVER)
