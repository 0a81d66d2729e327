"""A signal for changes to members, keys and projects. `memory` listens to it to fill the Activity page."""

from typing import Literal

from django.dispatch import Signal

from accounts.actor import Actor
from accounts.models import ApiKey, Invitation, Membership, Organization, Project

Subject = ApiKey | Invitation | Membership | Organization | Project
Operation = Literal["create", "edit", "delete"]

# It is sent inside the transaction of the change. For a deletion, it is sent while the row still exists.
changed = Signal()


def announce(actor: Actor, operation: Operation, subject: Subject, detail: str = "") -> None:
    name = subject.user if isinstance(subject, Membership) else getattr(subject, "email", subject)
    changed.send(
        type(subject), actor=actor, operation=operation, subject=subject, name=str(name), detail=detail
    )
