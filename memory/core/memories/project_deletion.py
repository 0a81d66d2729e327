"""What outlasts a project. This answers a signal, because accounts knows nothing of memory."""

from typing import Any

from django.db.models import Q

from accounts.actor import Actor
from accounts.announcing import Operation
from accounts.models import Project
from memory.core.access import Need, visible_scopes
from memory.core.changes import writing_along
from memory.core.memories import flags
from memory.models import Flag


def pass_on_flags(actor: Actor, operation: Operation, subject: Project, **_: Any) -> None:
    """Its undecided flags on organization memories go to the organization's queue."""
    if operation != "delete":
        return
    scopes = visible_scopes(actor).filter(Q(project=None) | Q(project=subject))
    with writing_along(actor, Need.ADMINISTER, *scopes) as change:
        raised = Flag.objects.filter(scope__project=subject, memory__scope__project=None, decision=None)
        for flag in raised.select_related("memory").order_by("created_at"):
            flags.refile(change, flag, scope=flag.memory.scope_id)
