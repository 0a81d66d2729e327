"""Telling the admin what a write did."""

from django.contrib import messages
from django.http import HttpRequest

from memory.core.memories.outcomes import Outcome
from memory.web.feedback import what_changed


def report(request: HttpRequest, outcome: Outcome, done: str) -> None:
    """`done` is a sentence with `{}` where the memories go."""
    tell(request, outcome, what_changed(outcome, done))


def tell(request: HttpRequest, outcome: Outcome, text: str) -> None:
    level = messages.SUCCESS if outcome.undoable else messages.WARNING
    # The page draws an Undo button for a message that is tagged with a batch.
    messages.add_message(request, level, text, extra_tags=str(outcome.undoable or ""))
    for warning in outcome.warnings:
        messages.warning(request, warning)
