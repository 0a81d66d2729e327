"""Saying what has changed about members, keys and projects, for whoever keeps a record of it."""

from typing import Literal

from django.dispatch import Signal

from accounts.actor import Actor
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
