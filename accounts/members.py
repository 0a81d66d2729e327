"""Who belongs to an organization, and in which role."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.actor import Actor
from accounts.announcing import announce
from accounts.invitations import sent_by
from accounts.models import ApiKey, Invitation, Membership, first_or_raise
from accounts.organizations import lock_membership
from memory.common.inputs import clean_choice
from memory.common.refusals import Invalid, NotFound, refuse_if_changed
from memory.common.rights import Right, Role


def list_members(actor: Actor) -> QuerySet[Membership]:
    return actor.organization.memberships.select_related("user").order_by("user__email")


def get_member(actor: Actor, member_id: int) -> Membership:
    return first_or_raise(list_members(actor).filter(pk=member_id), NotFound("There is no such member."))


@transaction.atomic
def change_role(
    actor: Actor, member_id: int, *, role: str, seen: Mapping[str, str] | None = None
) -> Membership:
    lock_membership(actor).require(Right.ADMINISTER)
    member = get_member(actor, member_id)
    refuse_if_changed(seen, member)
    role = clean_choice(role, "role", Role)
    if role != Role.ADMIN:
        _keep_an_admin(member)
        _withdraw_invitations(actor, member)
    if role != member.role:
        announce(actor, "edit", member, f"from {member.role} to {role}")
    member.role = role
    member.save(update_fields=["role"])
    return member


def preview_removal(actor: Actor, member_id: int) -> tuple[Membership, QuerySet[ApiKey]]:
    """The member, and the keys that would stop. Anyone may leave; only an admin removes somebody else."""
    member = get_member(actor, member_id)
    if member.user != actor.user:
        actor.require(Right.ADMINISTER)
    _keep_an_admin(member)
    keys = actor.organization.keys.filter(maker=member.user, revoked_at=None)
    return member, keys.select_related("project", "maker").order_by("-created_at")


@transaction.atomic
def remove_member(actor: Actor, member_id: int) -> Membership:
    """Also revokes the member's keys, so that they do not work again if the person rejoins."""
    member, keys = preview_removal(lock_membership(actor), member_id)
    announce(actor, "delete", member)
    for key in keys:
        announce(actor, "delete", key, f"with the removal of {member.user}")
    keys.update(revoked_at=timezone.now())
    _withdraw_invitations(actor, member)
    member.delete()
    return member


def is_only_admin(member: Membership) -> bool:
    admins = Membership.objects.filter(organization=member.organization_id, role=Role.ADMIN)
    return not admins.exclude(pk=member.pk).exists()


def _keep_an_admin(member: Membership) -> None:
    if is_only_admin(member):
        raise Invalid(f"{member.user} is the only admin. Make somebody else an admin first.", field="role")


def open_invitations(member: Membership) -> QuerySet[Invitation]:
    return sent_by(member.user).filter(organization=member.organization_id)


def _withdraw_invitations(actor: Actor, member: Membership) -> None:
    """Deletes the invitations that the member sent, so that a former admin cannot use one to get back in."""
    for invitation in open_invitations(member):
        announce(actor, "delete", invitation, f"as {member.user} is no longer an admin")
        invitation.delete()
