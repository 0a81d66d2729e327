"""The question that comes before a project's page changes a memory of the organization's."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest

from accounts.actor import Actor
from memory.common.vocabulary import Status
from memory.core.changes import ReachesEveryProject
from memory.models import Event

# The field that `memory/every_project.html#notice` adds to a form, and that says the person was told.
AGREED = "every_project"


def within_project(request: HttpRequest, actor: Actor) -> Actor:
    """The core refuses this actor any change to the organization's memories that was not agreed to."""
    return replace(actor, means_one_project=AGREED not in request.POST)


def question(request: HttpRequest, refusal: ReachesEveryProject) -> dict[str, Any]:
    """What the question shows, and the posted values that its answer has to bring back."""
    changes = [(_verb(event), memory) for memory, event in refusal.changes.items()]
    verbs = {verb for verb, _ in changes}
    names = [name for name in request.POST if name != "csrfmiddlewaretoken"]
    return {
        "changes": changes,
        "verb": verbs.pop() if len(verbs) == 1 else "Change",
        "carried": [(name, value) for name in names for value in request.POST.getlist(name)],
    }


def _verb(event: Event) -> str:
    before, after = event.before or {}, event.after
    if after is None:
        return "Erase"
    if after["scope"] != before["scope"]:
        return "Remove"
    if after["status"] == before["status"]:
        return "Change"
    if after["status"] == Status.TRASHED:
        return "Delete"
    return "Archive" if before["status"] == Status.ACTIVE else "Restore"
