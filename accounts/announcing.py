"""Saying what has changed about members, keys and projects, for whoever keeps a record of it."""

from typing import Literal

from django.db.models import QuerySet
from django.dispatch import Signal

from accounts.actor import Actor, Door, for_member
from accounts.models import ApiKey, Invitation, Membership, Organization, Project

Subject = ApiKey | Invitation | Membership | Organization | Project
Operation = Literal["create", "edit", "delete"]

# Sent inside the change's transaction, and before a row is deleted.
changed = Signal()


def announce(actor: Actor, operation: Operation, subject: Subject, detail: str = "") -> None:
    name = subject.user if isinstance(subject, Membership) else getattr(subject, "email", subject)
    changed.send(
        type(subject), actor=actor, operation=operation, subject=subject, name=str(name), detail=detail
    )


def announce_revoking(keys: QuerySet[ApiKey], why: str) -> None:
    """For keys that end by a rule, not by a click. Each goes down under its maker's name."""
    for key in keys:
        for member in Membership.objects.filter(organization=key.organization_id, user=key.maker_id):
            announce(for_member(member, Door.SERVER), "delete", key, why)
