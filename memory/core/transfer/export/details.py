"""Restores a project's details and the values marked as no secret from an export, and undoes both."""

from collections.abc import Collection, Mapping

from accounts.models import Project
from accounts.projects import get_project, update_project
from memory.common.refusals import Forbidden, Invalid
from memory.common.text import digest
from memory.core.access import Need, allows
from memory.core.changes import Change
from memory.models import Action, AllowedSecret, Event, Scope

_LABELS = {"name": "name", "url": "URL", "project_type": "type", "description": "description"}


def _unset(name: str) -> str:
    return str(Project._meta.get_field(name).get_default())  # type: ignore[union-attr]


def fill_details(change: Change, scope: Scope, details: Mapping[str, str], warnings: list[str]) -> int:
    """Fills in the details that the project has left at their default, and returns how many."""
    filled, ref = {}, str(scope.project_id)
    for name, value in details.items():
        present = getattr(get_project(change.actor, ref), name)
        if value in (present, _unset(name)):
            continue
        if present != _unset(name):
            warnings.append(f"The project keeps its own {_LABELS[name]}; the export's is “{value:.200}”.")
            continue
        try:
            project = update_project(change.actor, ref, **{name: value})
        except (Forbidden, Invalid) as refusal:
            warnings.append(f"The export's {_LABELS[name]} is not applied. {refusal.message}")
        else:
            warnings.append(f"The export sets the project's {_LABELS[name]} to “{value:.200}”.")
            # Events must not store users' text, so record a hash that Undo can compare.
            filled[name] = digest(getattr(project, name))
    if filled:
        change.record(scope.pk, project, Action.IMPORT, after=filled)
        scope.project = project
    return len(filled)


def clear_details(change: Change, event: Event, spared: list[str]) -> int:
    """Resets the details that an import filled in, unless they have changed. Returns how many."""
    project, cleared = get_project(change.actor, str(event.subject_id)), {}
    may = allows(change.actor, change.scopes[event.scope_id], Need.CONFIGURE)
    for name, filled in (event.after or {}).items():
        if may and digest(getattr(project, name)) == filled:
            cleared[name] = _unset(name)
        elif getattr(project, name) != _unset(name):
            spared.append(f"the project's {_LABELS[name]}")
    if cleared:
        update_project(change.actor, str(project.pk), **cleared)
        change.record(event.scope_id, project, Action.UNDO, before=event.after)
    return len(cleared)


def allow_values(change: Change, fingerprints: Collection[str]) -> None:
    """Marks the values as no secret. Undo finds the rows by their time, which is that of the change."""
    who = {"organization": change.actor.organization, "allowed_by": change.actor.user}
    rows = [AllowedSecret(fingerprint=value, created_at=change.now, **who) for value in fingerprints]
    AllowedSecret.objects.bulk_create(rows, ignore_conflicts=True)


def disallow_values(change: Change, event: Event, spared: list[str]) -> None:
    """Deletes the marks that `allow_values` made. `event` is any event of that import."""
    rows = AllowedSecret.objects.filter(organization=change.actor.organization, created_at=event.created_at)
    if allows(change.actor, change.scopes[event.scope_id], Need.ADMINISTER):
        rows.delete()
    elif rows.exists():
        spared.append("the values marked as no secret")
