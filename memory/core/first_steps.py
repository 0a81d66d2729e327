"""A new project's checklist: it has content, an agent is connected, and a run has been briefed."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from accounts.actor import Actor
from accounts.keys import working
from memory.core.access import with_inherited
from memory.core.runs.runs import list_runs
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.entry import DocumentKind
from memory.models import Scope

# A team that only syncs files never has a run, and should not be reminded for ever.
NEW_FOR = timedelta(days=30)


@dataclass(frozen=True)
class FirstSteps:
    has_content: bool
    is_connected: bool
    latest_run: UUID | None

    @property
    def done(self) -> tuple[bool, bool, bool]:
        return self.has_content, self.is_connected, self.latest_run is not None

    @property
    def are_complete(self) -> bool:
        return all(self.done)


def first_steps(actor: Actor, scope: Scope) -> FirstSteps | None:
    """Returns the checklist, or None if the scope is not a new project."""
    if not scope.project or scope.project.created_at < timezone.now() - NEW_FOR:
        return None
    snapshot = current_snapshot(with_inherited(actor, scope))
    written = any(each.text for each in snapshot.documents if each.kind != DocumentKind.ORGANIZATION_RULES)
    run = list_runs(actor, scope).values_list("pk", flat=True).first()
    # Logging in from the command line or a connector also creates a key. A login counts once it finishes.
    keys = working(scope.project.keys.filter(device_login=None, device_command=None))
    return FirstSteps(bool(snapshot.own) or written, run is not None or keys.exists(), run)
