"""Making, listing and renaming organizations."""

from collections.abc import Mapping

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from accounts.actor import Actor, Door, for_member, for_person
from accounts.announcing import announce
from accounts.models import Membership, Organization, User, first_or_raise
from accounts.names import clean_name, free_short_id, is_among
from memory.common.refusals import Duplicate, Forbidden, NotFound, refuse_if_changed
from memory.common.rights import Right, Role


def organizations_of(user: User) -> QuerySet[Organization]:
    return Organization.objects.filter(memberships__user=user).order_by("name", "short_id")


def create_organization(user: User, *, name: str, door: Door) -> Actor:
    """Anyone with an account may start an organization, and becomes its admin."""
    name = clean_name(name)
    with transaction.atomic():
        # Lock the user, so that two requests with the same name cannot both pass the check.
        User.objects.select_for_update(no_key=True).filter(pk=user.pk).first()
        own = Membership.objects.filter(user=user, role=Role.ADMIN)
        if is_among(name, own.values_list("organization__name", flat=True)):
            raise Duplicate(f"You already have an organization named “{name}”.", field="name")
        organization = _with_free_short_id(name)
        membership = Membership.objects.create(organization=organization, user=user, role=Role.ADMIN)
    return for_member(membership, door)


@transaction.atomic
def rename_organization(actor: Actor, *, name: str, seen: Mapping[str, str] | None = None) -> Organization:
    """The short id stays, so links keep working."""
    actor.require(Right.ADMINISTER)
    old = lock_organization(actor)
    refuse_if_changed(seen, old)
    actor.organization.name = clean_name(name, within=actor.organization)
    actor.organization.save(update_fields=["name"])
    if actor.organization.name != old.name:
        announce(actor, "edit", actor.organization, f"it was {old.name}")
    return actor.organization


def lock_organization(actor: Actor) -> Organization:
    locking = Organization.objects.select_for_update(no_key=True).filter(pk=actor.organization.pk)
    return first_or_raise(locking, NotFound("This organization has been deleted."))


def lock_membership(actor: Actor) -> Actor:
    """Blocks membership changes until the transaction ends, and returns the actor with fresh rights."""
    organization = lock_organization(actor)
    if actor.user is None:
        raise Forbidden("This is done by people, in the dashboard.")
    current = for_person(actor.user, organization.short_id, actor.door)
    if current.user and current.user.password != actor.user.password:
        raise Forbidden("The account's password has just changed. Log in again.")
    return current


def _with_free_short_id(name: str) -> Organization:
    taken = set(Organization.objects.values_list("short_id", flat=True))
    while True:
        short_id = free_short_id(name, taken, fallback="organization")
        # There is no row to lock here, so if another request takes this short id first, try the next one.
        try:
            with transaction.atomic():
                return Organization.objects.create(name=name, short_id=short_id)
        except IntegrityError:
            taken.add(short_id)
