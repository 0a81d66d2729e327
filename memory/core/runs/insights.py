"""The figures of Insights: how much a project's or an organization's memory is used, and what it costs."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from accounts.actor import Actor
from memory.common import limits
from memory.common.inputs import clean_number
from memory.common.vocabulary import Source, Status
from memory.core.access import Need, require, visible_scopes, with_inherited
from memory.core.runs.counting import first_day, runs_by_memory, within
from memory.core.snapshot.current import current_snapshot
from memory.models import Action, DailyUse, Event, Memory, Scope

MOST_SENT = 10


class Use(NamedTuple):
    """The sums of `DailyUse` over a day, a project or the whole period. Service keys are not people."""

    runs: int = 0
    tokens: int = 0
    guards: int = 0
    commands_stopped: int = 0
    commands_changed: int = 0
    hook_runs: int = 0
    hook_tokens: int = 0
    covering_bytes: int = 0
    people: int = 0

    @property
    def tokens_per_run(self) -> int:
        return round(self.tokens / max(self.runs, 1))

    @property
    def tokens_per_hook_run(self) -> int:
        return round(self.hook_tokens / max(self.hook_runs, 1))

    @property
    def covering_tokens_per_run(self) -> int:
        return round(self.covering_bytes / limits.BYTES_PER_TOKEN / max(self.hook_runs, 1))


class MemoryUse(NamedTuple):
    id: str
    title: str
    runs: int


@dataclass(frozen=True)
class Insights:
    total: Use
    # Every day of the period, oldest first.
    days: dict[date, Use]
    # For the organization: the projects that were used, busiest first.
    projects: list[tuple[Scope, Use]]
    notes_learned: int
    notes_approved: int
    notes_waiting: int
    # These list only the team's active memories, and for the organization only its own.
    most_sent: list[MemoryUse]
    never_sent: list[MemoryUse]


def insights(actor: Actor, scope: Scope, days: int = limits.INSIGHT_DAYS) -> Insights:
    """The figures for the last `days` days in UTC, including today."""
    memories = current_snapshot(with_inherited(actor, scope)).memories
    start = first_day(clean_number(days, "days", least=1, most=limits.INSIGHT_DAYS_KEPT))
    rows = DailyUse.objects.filter(within(scope), day__gte=start)
    sums: list[Any] = [Sum(name, default=0) for name in Use._fields if name != "people"]
    sums.append(Count("person", distinct=True, filter=~Q(person=0)))
    named = {f"all_{name}": each for name, each in zip(Use._fields, sums, strict=True)}

    def grouped_by(field: str) -> dict[Any, Use]:
        return {key: Use(*map(int, counts)) for key, *counts in rows.values_list(field).annotate(**named)}

    by_day, by_project = grouped_by("day"), grouped_by("scope") if scope.is_organization else {}
    projects = visible_scopes(actor).select_related("project", "organization").in_bulk(by_project)
    runs = runs_by_memory(scope, days=days)
    used = [MemoryUse(memory.id, memory.title, runs[memory.id]) for memory in memories]
    learned, approved = note_events(actor, scope, datetime.combine(start, time.min, UTC))
    waiting = Memory.objects.filter(within(scope), status=Status.ACTIVE, source=Source.LEARNED)
    return Insights(
        total=Use(*map(int, rows.aggregate(**named).values())),
        days={day: by_day.get(day, Use()) for day in (start + timedelta(n) for n in range(days))},
        projects=sorted(((projects[pk], by_project[pk]) for pk in projects), key=lambda row: -row[1].runs),
        notes_learned=learned.count(),
        notes_approved=approved.values("subject_id").distinct().count(),
        notes_waiting=waiting.count(),
        most_sent=sorted((each for each in used if each.runs), key=lambda each: -each.runs)[:MOST_SENT],
        never_sent=[each for each in used if not each.runs],
    )


def note_events(actor: Actor, scope: Scope, since: datetime) -> tuple[QuerySet[Event], QuerySet[Event]]:
    """The events in which notes were learned, and those in which they were approved and not undone."""
    require(actor, scope, Need.READ)
    events = Event.objects.filter(within(scope), subject="memory", created_at__gte=since)
    notes = Memory.objects.filter(within(scope), source=Source.LEARNED).values("pk")
    approved = events.filter(action=Action.APPROVE).exclude(subject_id__in=notes)
    return events.filter(action=Action.REMEMBER), approved
