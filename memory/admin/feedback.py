"""Telling the admin what a write did."""

from django.contrib import messages
from django.http import HttpRequest

from memory.core.memories.outcomes import Outcome
from memory.web.feedback import counted, naming, with_effects


def report(request: HttpRequest, outcome: Outcome, done: str) -> None:
    """`done` is a sentence with `{}` where the memories go."""
    if count := len(outcome.memories):
        subject = naming([outcome.memory.title]) if count == 1 else counted(count)
        tell(request, outcome, with_effects(done.format(subject), outcome))
    else:
        messages.warning(request, "Nothing changed: the selection was that way already.")


def tell(request: HttpRequest, outcome: Outcome, text: str) -> None:
    messages.success(request, text)
    for warning in outcome.warnings:
        messages.warning(request, warning)
