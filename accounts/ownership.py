"""Confirms that an account's email address is its user's, by a password reset or by single sign-on.

Anyone who holds an invitation link can make the account for the invited address. So when an address is first
confirmed, the account's earlier password, sessions, keys and invitations all stop working.
"""

from typing import Any

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction

from accounts import invitations, keys
from accounts.models import Invitation, Organization, User
from accounts.users import clean_email, set_password
from memory.common.refusals import Forbidden, LinkEnded


def find_user(email: str) -> User | None:
    return User.objects.filter(email=clean_email(email), is_active=True).first()


def reset_token(user: User) -> str:
    """The token stops working when the password changes, at the next login, or when it times out."""
    return default_token_generator.make_token(user)


def user_to_reset(user_id: int, token: str) -> User:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or not default_token_generator.check_token(user, token):
        raise LinkEnded("This link has expired or was used. Ask for a new one on the login page.")
    return user


@transaction.atomic
def reset_by_link(user_id: int, token: str, password: str) -> tuple[User, int]:
    """Checks the link under a lock, so that two simultaneous requests cannot both use it."""
    User.objects.filter(pk=user_id).select_for_update(no_key=True).first()
    user = user_to_reset(user_id, token)
    return user, reset_password(user, password)


@transaction.atomic
def reset_password(user: User, password: str) -> int:
    """Sets the password, which ends the account's sessions. Returns how many keys were revoked."""
    revoked = _confirm_address(user)
    set_password(user, password)
    user.save(update_fields=["password"])
    keys.revoke_grants(user)
    return revoked


@transaction.atomic
def admit(email: str, *, name: str) -> tuple[User, int]:
    """Finds or makes the account for a verified address. Also returns how many keys were revoked."""
    if user := _user_of_verified(email):
        return user, _confirm_address(user)
    return invitations.accept_all_as_new_user(clean_email(email), name=name), 0


def unconfirmed_user(email: str) -> User | None:
    """Returns the address's account if it is not confirmed yet, so that `admit` would revoke its keys."""
    user = _user_of_verified(email)
    return user if user and not user.email_confirmed else None


def at_stake(user: User | None) -> dict[str, Any]:
    """The working `keys` and open `invitations` that confirming the address would end."""
    if user is None or user.email_confirmed:
        return {"keys": [], "invitations": []}
    working = keys.working(user.keys.all()).select_related("organization", "project", "maker")
    return {"keys": working.order_by("-created_at"), "invitations": invitations.sent_by(user)}


def _user_of_verified(email: str) -> User | None:
    # Lower-casing turns some other letters into ASCII ones, and so into somebody else's address.
    if not email.isascii():
        raise Forbidden("Single sign-on needs an email address written in ASCII.")
    return find_user(email)


def _confirm_address(user: User) -> int:
    if user.email_confirmed:
        return 0
    user.email_confirmed = True
    # A session is tied to the password's hash, so this ends them all.
    user.set_unusable_password()
    user.save(update_fields=["email_confirmed", "password"])
    # Take the same lock as `lock_membership`, so that a key or invitation being made now is not missed.
    list(Organization.objects.filter(memberships__user=user).select_for_update(no_key=True).order_by("pk"))
    Invitation.objects.filter(invited_by=user).delete()
    return keys.revoke_automatically(user.keys.all(), "as its maker’s address was first proven")
