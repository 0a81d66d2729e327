"""The list's filters. Each takes only the values that it offers."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.contrib.admin import SimpleListFilter
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.projects import visible_projects
from memory.admin.access import actor_of
from memory.common.refusals import Invalid
from memory.common.vocabulary import Applies, Category, Importance, Reason, Source, Status
from memory.core.review.queue import organization_queue
from memory.models import Memory

# By value in the query string: a label, and the condition that it stands for.
Options = dict[str, tuple[str, Q]]


class OptionFilter(SimpleListFilter):
    unset: tuple[str, Q] = ("All", Q())

    def __init__(self, request: HttpRequest, *args: Any) -> None:
        self.offered = self.options(request)
        super().__init__(request, *args)
        if self.value() and self.value() not in self.offered:
            raise Invalid(f"The {self.title} filter has no such choice in this organization.")

    def options(self, request: HttpRequest) -> Options:
        raise NotImplementedError

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, label) for value, (label, _) in self.offered.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Memory]) -> QuerySet[Memory]:
        _, condition = self.offered.get(self.value() or "", self.unset)
        return queryset.filter(condition)

    def choices(self, changelist: Any) -> Iterator[Any]:
        everything, *rest = super().choices(changelist)
        yield {**everything, "display": self.unset[0]}
        yield from rest


class ProjectFilter(OptionFilter):
    title = parameter_name = "project"

    def options(self, request: HttpRequest) -> Options:
        return {p.short_id: (p.name, Q(scope__project=p)) for p in visible_projects(actor_of(request))}


class ScopeFilter(OptionFilter):
    title = parameter_name = "scope"

    def options(self, request: HttpRequest) -> Options:
        return {
            "project": ("A project", Q(scope__project__isnull=False)),
            "organization": ("The organization", Q(scope__project=None)),
        }


class PathsFilter(OptionFilter):
    title = "paths"
    parameter_name = "applies"

    def options(self, request: HttpRequest) -> Options:
        return {
            Applies.SCOPED: ("Has paths", ~Q(paths=[])),
            Applies.EVERYWHERE: ("Everywhere", Q(paths=[])),
        }


class CategoryFilter(OptionFilter):
    title = parameter_name = "category"

    def options(self, request: HttpRequest) -> Options:
        return {category.value: (category.wording.label, Q(category=category)) for category in Category}


class ImportanceFilter(OptionFilter):
    title = parameter_name = "importance"

    def options(self, request: HttpRequest) -> Options:
        return {level.value: (level.capitalize(), Q(importance=level)) for level in Importance}


class SourceFilter(OptionFilter):
    title = parameter_name = "source"

    def options(self, request: HttpRequest) -> Options:
        return {source.value: (source.capitalize(), Q(source=source)) for source in Source}


class StatusFilter(OptionFilter):
    title = parameter_name = "status"
    unset = ("All but the trash", ~Q(status=Status.TRASHED))

    def options(self, request: HttpRequest) -> Options:
        return {status.value: (status.capitalize(), Q(status=status)) for status in Status}


class AgeFilter(OptionFilter):
    title = parameter_name = "age"

    def options(self, request: HttpRequest) -> Options:
        now = timezone.now()
        options: Options = {}
        for days in (7, 30):
            options[f"under-{days}"] = (f"Under {days} days", Q(created_at__gte=now - timedelta(days)))
        for days in (30, 90, 365):
            options[f"over-{days}"] = (f"Over {days} days", Q(created_at__lt=now - timedelta(days)))
        return options


class ReviewFilter(OptionFilter):
    title = "review reason"
    parameter_name = "review"

    def options(self, request: HttpRequest) -> Options:
        # The queue is read only for the reason that is chosen.
        return {reason.value: (reason.capitalize(), Q()) for reason in Reason}

    def queryset(self, request: HttpRequest, queryset: QuerySet[Memory]) -> QuerySet[Memory]:
        if not (reason := self.value()):
            return queryset
        queued = organization_queue(actor_of(request), reason=reason)
        return queryset.filter(pk__in={entry.id for _, item in queued for entry in item.entries})


FILTERS = (
    ProjectFilter,
    ReviewFilter,
    ScopeFilter,
    PathsFilter,
    StatusFilter,
    SourceFilter,
    ImportanceFilter,
    CategoryFilter,
    AgeFilter,
)
