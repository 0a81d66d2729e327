"""Single-use, expiring links that let one email address join an organization."""

from datetime import timedelta
from typing import cast
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import mail
from accounts.actor import Actor, Door, for_member
from accounts.announcing import announce
from accounts.keys import hash_token, new_token
from accounts.models import NAME_CHARS, Invitation, Membership, Organization, User, first_or_raise
from accounts.organizations import lock_membership
from accounts.users import clean_email, create_user
from memory.common.inputs import clean_choice
from memory.common.refusals import Duplicate, Forbidden, LinkEnded, NotFound
from memory.common.rights import Right, Role

LIFETIME = timedelta(days=7)


@transaction.atomic
def invite(actor: Actor, *, email: str, role: str) -> tuple[Invitation, str]:
    """Returns the invitation and its token, which cannot be read again. Replaces an earlier invitation."""
    lock_membership(actor).require(Right.ADMINISTER)
    email = clean_email(email)
    if actor.organization.memberships.filter(user__email=email).exists():
        raise Duplicate(f"{email} is already a member.", field="email")
    actor.organization.invitations.filter(email=email).delete()
    token = new_token()
    invitation = Invitation.objects.create(
        organization=actor.organization,
        email=email,
        role=clean_choice(role, "role", Role),
        token_hash=hash_token(token),
        invited_by=cast(User, actor.user),
        expires_at=timezone.now() + LIFETIME,
    )
    announce(actor, "create", invitation, f"as {invitation.role}")
    return invitation, token


def mail_invitation(invitation: Invitation, link: str) -> bool:
    """Returns whether the mail was sent. If so, do not show the link: using it now confirms the address."""
    sent = mail.send(
        invitation.email, "You are invited to Carryover", "invitation", invitation=invitation, link=link
    )
    Invitation.objects.filter(pk=invitation.pk).update(mailed=sent)
    return sent


def pending_invitations(actor: Actor) -> QuerySet[Invitation]:
    actor.require(Right.ADMINISTER)
    return _unexpired().filter(organization=actor.organization).order_by("email")


def sent_by(user: User) -> QuerySet[Invitation]:
    return _unexpired().filter(invited_by=user).order_by("email")


@transaction.atomic
def withdraw_invitation(actor: Actor, invitation_id: UUID) -> Invitation:
    missing = NotFound("There is no such invitation. It may have been accepted or withdrawn.")
    invitation = first_or_raise(pending_invitations(actor).filter(pk=invitation_id), missing)
    announce(actor, "delete", invitation)
    invitation.delete()
    return invitation


def drop_expired_invitations() -> None:
    Invitation.objects.filter(expires_at__lte=timezone.now()).delete()


def get_invitation(token: str) -> Invitation:
    return _first_or_refuse(_with_token(token))


def has_account(invitation: Invitation) -> bool:
    return User.objects.filter(email=invitation.email).exists()


@transaction.atomic
def accept(user: User, token: str) -> Membership:
    invitation = _use_up(_with_token(token))
    if user.email != invitation.email:
        raise Forbidden(f"This invitation is for {invitation.email}. Log in with that address to accept it.")
    return _join(user, invitation)


def waiting_for(user: User) -> QuerySet[Invitation]:
    """The open invitations to the user's address. Show their details only if the address is confirmed."""
    return _unexpired().filter(email=user.email).order_by("created_at")


def is_for(user: User, token: str) -> bool:
    return waiting_for(user).filter(token_hash=hash_token(token)).exists()


@transaction.atomic
def accept_without_link(user: User, invitation_id: UUID) -> Membership:
    """Accepts an invitation from the list of organizations, which only a confirmed address may do."""
    waiting = waiting_for(user) if user.email_confirmed else Invitation.objects.none()
    return _join(user, _use_up(waiting.filter(pk=invitation_id)))


@transaction.atomic
def accept_as_new_user(token: str, *, password: str, name: str) -> Membership:
    invitation = _use_up(_with_token(token))
    user = create_user(
        email=invitation.email, password=password, name=name, email_confirmed=invitation.mailed
    )
    return _join(user, invitation)


@transaction.atomic
def accept_all_as_new_user(email: str, *, name: str) -> User:
    """Makes an account for an address that single sign-on verified, and accepts all its invitations."""
    waiting = _unexpired().filter(email=email)
    inviting = Organization.objects.filter(pk__in=waiting.values("organization"))
    locked = list(inviting.select_for_update(no_key=True).order_by("pk"))
    accepted = list(waiting.filter(organization__in=locked))
    if not accepted:
        raise Forbidden(f"{email} has no account here. Ask an admin for an invitation.")
    name = " ".join(name.split())[:NAME_CHARS]
    user = create_user(email=email, password=None, name=name, email_confirmed=True)
    for invitation in accepted:
        _join(user, invitation)
        invitation.delete()
    return user


def _unexpired() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now()).select_related(
        "organization", "invited_by"
    )


def _with_token(token: str) -> QuerySet[Invitation]:
    return _unexpired().filter(token_hash=hash_token(token))


def _first_or_refuse(matching: QuerySet[Invitation]) -> Invitation:
    ended = LinkEnded("This invitation has expired, or was used or withdrawn. Ask an admin for a new link.")
    return first_or_raise(matching, ended)


def _use_up(matching: QuerySet[Invitation]) -> Invitation:
    """Deletes the invitation and returns it, under the organization's lock so that it is used only once."""
    organization_id = _first_or_refuse(matching).organization_id
    Organization.objects.select_for_update(no_key=True).filter(pk=organization_id).first()
    # Read again: it may have been used or withdrawn during the wait for the lock.
    invitation = _first_or_refuse(matching)
    invitation.delete()
    return invitation


def _join(user: User, invitation: Invitation) -> Membership:
    member = Membership.objects.create(organization=invitation.organization, user=user, role=invitation.role)
    announce(for_member(member, Door.WEB), "create", member, f"as {member.role}")
    return member
