"""Telling the admin what a write did."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpRequest

from memory.core.memories.outcomes import Outcome
from memory.models import Memory
from memory.rules.briefing import Entry

_MOST_NAMED = 20


def named(memories: Sequence[Memory | Entry]) -> str:
    titles = ", ".join(f"“{memory.title}”" for memory in memories[:_MOST_NAMED])
    more = len(memories) - _MOST_NAMED
    return f"{titles} and {more:,} more" if more > 0 else titles


def counted(memories: Sequence[Memory]) -> str:
    return named(memories) if len(memories) == 1 else f"{len(memories):,} memories"


def report(request: HttpRequest, outcome: Outcome, done: str) -> None:
    """`done` is a sentence with `{}` where the memories go."""
    if outcome.duplicate:
        messages.warning(request, f"Not added: this repeats {named(outcome.memories)}.")
    elif outcome.memories:
        messages.success(request, done.format(counted(outcome.memories)))
    else:
        messages.warning(request, "Nothing changed: the selected memories were that way already.")
    side_effects: dict[str, Sequence[Memory | Entry]] = {
        "Pruned to make room": outcome.pruned,
        "Notes trimmed to make room": outcome.trimmed,
        "Superseded": outcome.superseded,
        "Looks like": outcome.similar,
    }
    for label, memories in side_effects.items():
        if memories:
            messages.warning(request, f"{label}: {named(memories)}.")
    for warning in outcome.warnings:
        messages.warning(request, warning)
