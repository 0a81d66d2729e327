"""Projects, and the memory settings of a project or the organization."""

from collections.abc import Mapping
from typing import Any

from accounts import projects
from accounts.actor import Actor
from memory.common import limits
from memory.common.inputs import clean_choice, clean_number, storable
from memory.common.refusals import Invalid, refuse_if_changed
from memory.common.rights import Right
from memory.common.vocabulary import Language
from memory.core.access import Need, project_scope, require_project
from memory.core.changes import Change, writing
from memory.core.memories.slots import slots_used
from memory.core.screening import refuse_secrets
from memory.models import Action, Scope

_RANGES = {
    "max_memories": (limits.LEAST_SLOTS, limits.MOST_SLOTS),
    "briefing_budget": (limits.LEAST_BUDGET, limits.MOST_BUDGET),
    "review_after_days": (1, limits.MOST_REVIEW_DAYS),
}
SETTINGS = (*_RANGES, "hold_learned", "language")
# What the settings form calls each one. Messages use the same words.
LABELS = {
    "max_memories": "Memory slots",
    "briefing_budget": "Briefing budget",
    "review_after_days": "Review after days",
    "hold_learned": "Hold learned memories for review",
    "language": "Language",
}


def create_project(actor: Actor, *, name: str, **details: str) -> Scope:
    """Create a project and return its scope. `details` are any of `url`, `project_type` and `description`."""
    actor.require(Right.MANAGE_PROJECTS)
    _screen(actor, {"name": name, **details})
    return project_scope(actor, str(projects.create_project(actor, name=name, **details).pk))


def configure(actor: Actor, scope: Scope, *, seen: Mapping[str, Any] | None = None, **values: Any) -> Scope:
    """Change any of `SETTINGS`, and of a project's `name`, `url`, `project_type` and `description`.

    `seen` has any of these as the caller read them. If one has changed since, nothing is written.
    """
    details = {name: value for name, value in values.items() if name not in SETTINGS}
    with writing(actor, Need.CONFIGURE, scope) as change:
        if seen:
            _refuse_if_changed(actor, scope, seen)
        apply_settings(change, scope, {name: values[name] for name in SETTINGS if name in values})
        if details:
            require_project(scope, "these details")
            _screen(actor, details)
            _describe(change, scope, details)
    return scope


def _refuse_if_changed(actor: Actor, scope: Scope, seen: Mapping[str, Any]) -> None:
    refuse_if_changed({name: seen[name] for name in seen if name in SETTINGS}, scope)
    if details := {name: seen[name] for name in seen if name not in SETTINGS}:
        refuse_if_changed(details, projects.get_project(actor, str(scope.project_id)))


def _describe(change: Change, scope: Scope, details: Mapping[str, str]) -> None:
    old = projects.visible_projects(change.actor).get(pk=str(scope.project_id))
    scope.project = new = projects.update_project(change.actor, str(old.pk), **details)
    if changed := [name for name in details if getattr(old, name) != getattr(new, name)]:
        words = {"name": f"renamed from {old.name}", "url": "URL", "project_type": "type"}
        detail = ", ".join(words.get(name, name) for name in changed)
        change.record(scope.pk, new, Action.EDIT, after={"called": new.name, "detail": detail})


def check_settings(settings: Mapping[str, Any]) -> None:
    for name, (least, most) in _RANGES.items():
        if name in settings:
            clean_number(settings[name], name, least=least, most=most)
    if "language" in settings:
        clean_choice(settings["language"], "language", Language)


def apply_settings(
    change: Change, scope: Scope, settings: Mapping[str, Any], action: Action = Action.CONFIGURE
) -> None:
    check_settings(settings)
    if "max_memories" in settings and settings["max_memories"] < (used := slots_used(scope)):
        raise Invalid(
            f"{used:,} slots are in use, so the limit cannot be lower. Archive some memories first.",
            field="max_memories",
        )
    changed = {name: value for name, value in settings.items() if getattr(scope, name) != value}
    if changed:
        change.record(scope.pk, scope, action, {n: getattr(scope, n) for n in changed}, changed)
        for name, value in changed.items():
            setattr(scope, name, value)
        scope.save(update_fields=list(changed))


def _screen(actor: Actor, details: Mapping[str, str]) -> None:
    refuse_secrets(actor, {field: storable(value, field) for field, value in details.items()})
