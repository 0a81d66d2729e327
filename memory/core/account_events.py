"""Handlers of the signals from `accounts`, which cannot import this package."""

from typing import Any
from uuid import UUID, uuid4

from django.db.models import Q
from django.utils import timezone

from accounts.actor import Actor
from accounts.announcing import Operation, Subject
from accounts.models import Organization, Project
from memory.core.access import Need, visible_scopes
from memory.core.changes import writing_in_signal
from memory.core.memories import flags
from memory.models import Action, Event, Flag, Scope


def record(actor: Actor, operation: Operation, subject: Subject, name: str, detail: str, **_: Any) -> None:
    """Log a change to members, keys or projects. No index depends on it, so the scope keeps its version."""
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


def pass_on_flags(actor: Actor, operation: Operation, subject: Project, **_: Any) -> None:
    """When a project is deleted, move its open flags on organization memories to the organization's queue."""
    if operation != "delete":
        return
    scopes = visible_scopes(actor).filter(Q(project=None) | Q(project=subject))
    with writing_in_signal(actor, Need.ADMINISTER, *scopes) as change:
        raised = Flag.objects.filter(scope__project=subject, memory__scope__project=None, decision=None)
        for flag in raised.select_related("memory").order_by("created_at"):
            flags.refile(change, flag, scope=flag.memory.scope_id)


def for_organization(instance: Organization, created: bool, raw: bool, **_: Any) -> None:
    """Create the scope at once, so that no read has to. A database dump (`raw`) brings its own."""
    if created and not raw:
        Scope.objects.create(organization=instance)


def for_project(instance: Project, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw:
        Scope.objects.create(organization_id=instance.organization_id, project=instance)
