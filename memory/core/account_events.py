"""Changes to members, keys and projects, as events of the organization.

This answers a signal, because accounts knows nothing of memory. Nothing that an index holds has changed, so
the scope is not locked and keeps its version.
"""

from typing import Any
from uuid import UUID, uuid4

from django.utils import timezone

from accounts.actor import Actor
from accounts.announcing import Operation, Subject
from memory.core.access import Need
from memory.models import Action, Event, Scope


def record(actor: Actor, operation: Operation, subject: Subject, name: str, detail: str, **_: Any) -> None:
    scope = Scope.objects.get(organization=actor.organization, project=None)
    Event.objects.create(
        scope=scope,
        scope_version=scope.version,
        batch=uuid4(),
        action=Action(operation),
        need=Need.ADMINISTER.name,
        actor=actor.name,
        user=actor.user,
        key=actor.key,
        door=actor.door,
        created_at=timezone.now(),
        subject=subject._meta.model_name or "",
        subject_id=UUID(int=subject.pk) if isinstance(subject.pk, int) else subject.pk,
        after={"called": name, "detail": detail},
    )
