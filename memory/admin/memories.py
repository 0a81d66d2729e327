"""The admin's list of an organization's memories, with its columns and filters."""

from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin import SimpleListFilter
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ALL_VAR, ORDER_VAR, PAGE_VAR, SEARCH_VAR, ChangeList
from django.db.models import Case, Q, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import Truncator

from accounts.actor import Actor
from accounts.names import as_uuid
from accounts.projects import visible_projects
from accounts.web.pages import View
from memory.admin import views
from memory.admin.actions import ACTIONS
from memory.admin.site import ORGANIZATION_VAR, actor_of
from memory.common.expiry import written
from memory.common.inputs import storable
from memory.common.refusals import Invalid, NotFound, Refusal
from memory.common.vocabulary import Applies, ArchiveReason, Category, Importance, Reason, Source, Status
from memory.core.memories.history import last_archivings
from memory.core.review.queue import organization_queue
from memory.core.search.literal import matching_or_named
from memory.core.visibility import organization_memories
from memory.models import Memory

# A filter's choices: for each value in the query string, its label and the condition that it applies.
Options = dict[str, tuple[str, Q]]


def option_filter(
    name: str, options: Callable[[Actor], Options], label: str = "", default: tuple[str, Q] = ("All", Q())
) -> type[SimpleListFilter]:
    """Make a sidebar filter for the parameter `name`. It refuses any value that `options` does not offer."""

    class OptionFilter(SimpleListFilter):
        title, parameter_name = label or name, name

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            self.offered = options(actor_of(request))
            if self.value() and self.value() not in self.offered:
                raise Invalid(f"The {self.title} filter has no such choice in this organization.")
            return [(value, text) for value, (text, _) in self.offered.items()]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Memory]) -> QuerySet[Memory]:
            if name == "review" and (reason := self.value()):
                # Reading the review queue is costly, so it is done only for the reason that was chosen.
                queued = organization_queue(actor_of(request), reason=reason)
                return queryset.filter(
                    pk__in={entry.id for _, item in queued for entry in item.entries + item.repeats}
                )
            return queryset.filter(self.offered.get(self.value() or "", default)[1])

        def choices(self, changelist: Any) -> Iterator[Any]:
            everything, *rest = super().choices(changelist)
            yield {**everything, "display": default[0]}
            yield from rest

    return OptionFilter


def _by_field(field: str, values: Iterable[str]) -> Options:
    return {str(value): (value.capitalize(), Q(**{field: value})) for value in values}


def _projects(actor: Actor) -> Options:
    return {p.short_id: (p.name, Q(scope__project=p)) for p in visible_projects(actor)}


def _ages(actor: Actor) -> Options:
    now = timezone.now()
    options: Options = {}
    for days in (7, 30):
        options[f"under-{days}"] = (f"Under {days} days", Q(created_at__gte=now - timedelta(days)))
    for days in (30, 90, 365):
        options[f"over-{days}"] = (f"Over {days} days", Q(created_at__lt=now - timedelta(days)))
    return options


_SCOPES: Options = {
    "project": ("A project", Q(scope__project__isnull=False)),
    "organization": ("The organization", Q(scope__project=None)),
}
_PATHS: Options = {
    Applies.SCOPED: ("Has paths", ~Q(paths=[])),
    Applies.EVERYWHERE: ("Everywhere", Q(paths=[])),
}
_NOT_TRASHED = ("All but the trash", ~Q(status=Status.TRASHED))

FILTERS = (
    option_filter("project", _projects),
    option_filter("review", lambda _: {r.value: (r.capitalize(), Q()) for r in Reason}, "review reason"),
    option_filter("scope", lambda _: _SCOPES),
    option_filter("applies", lambda _: _PATHS, "paths"),
    option_filter("status", lambda _: _by_field("status", Status), default=_NOT_TRASHED),
    option_filter("source", lambda _: _by_field("source", Source)),
    option_filter("importance", lambda _: _by_field("importance", Importance)),
    option_filter("category", lambda _: {c.value: (c.wording.label, Q(category=c)) for c in Category}),
    option_filter("age", _ages),
)

_PARAMETERS = {ALL_VAR, ORDER_VAR, PAGE_VAR, SEARCH_VAR, ORGANIZATION_VAR}
_PARAMETERS |= {str(kind.parameter_name) for kind in FILTERS}
_BY_WEIGHT = Case(*(When(importance=level.value, then=level.weight) for level in Importance))


class MemoryList(ChangeList):
    def get_filters_params(self, params: Any = None) -> dict[str, Any]:
        filters = super().get_filters_params(params)
        return {name: value for name, value in filters.items() if name != ORGANIZATION_VAR}

    def get_results(self, request: HttpRequest) -> None:
        try:
            super().get_results(request)
        except IncorrectLookupParameters:
            # An action may have emptied the last page. Go to page 1, because Django would drop the filters.
            self.page_num = 1
            super().get_results(request)
        archivings = last_archivings(actor_of(request), list(self.result_list))
        for memory in self.result_list:
            memory.archiving = archivings.get(memory.pk)


class MemoryAdmin(admin.ModelAdmin[Memory]):
    list_display = ["title", "excerpt", "place", "category", "level", "source", "state", "author", "added"]
    list_filter = FILTERS
    list_per_page = 50
    search_fields = ["folded"]
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    actions = ACTIONS
    change_list_template = "admin/memory/list.html"

    def get_urls(self) -> list[URLPattern]:
        pages: dict[str, tuple[str, View]] = {
            "changelist": ("", self.changelist_view),
            "add": ("add/", partial(views.add, self)),
            "undo": ("undo/<batch>/", partial(views.undo_batch, self)),
            "change": ("<object_id>/change/", partial(views.change, self)),
            "delete": ("<object_id>/delete/", partial(views.delete, self)),
            "history": ("<object_id>/history/", partial(views.history, self)),
        }
        return [
            path(route, self.admin_site.admin_view(view), name=f"memory_memory_{name}")
            for name, (route, view) in pages.items()
        ]

    def has_view_permission(self, request: HttpRequest, obj: Memory | None = None) -> bool:
        return self.admin_site.has_permission(request)

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission

    def get_queryset(self, request: HttpRequest) -> QuerySet[Memory]:
        return organization_memories(actor_of(request)).order_by("-created_at", "id")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Memory], search_term: str
    ) -> tuple[QuerySet[Memory], bool]:
        return matching_or_named(queryset, search_term), False

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return MemoryList

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        # Refuse unknown parameters, because Django would run them as field lookups on the model.
        if unknown := sorted(request.GET.keys() - _PARAMETERS):
            raise Invalid(f"The list has no filter named {unknown[0]!r}.")
        storable(request.GET.get(SEARCH_VAR, ""), "query")
        return super().changelist_view(request, {"title": "Memories"})

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse | None:
        # Check the ticked rows even with "Select all": the user may have switched organization in another
        # tab.
        ticked = {as_uuid(value) for value in request.POST.getlist(ACTION_CHECKBOX_NAME)}
        if self.get_queryset(request).filter(pk__in=[pk for pk in ticked if pk]).count() < len(ticked):
            raise NotFound(f"A selected memory is not in {actor_of(request).organization}. Reload the list.")
        try:
            return super().response_action(request, *args, **kwargs)
        except Refusal as refusal:
            messages.error(request, f"Nothing was changed. {refusal.message}")
            return None

    @admin.display(description="Content")
    def excerpt(self, memory: Memory) -> str:
        return Truncator(memory.content).chars(160)

    @admin.display(description="Scope", ordering="scope__project__name")
    def place(self, memory: Memory) -> str:
        home = str(memory.scope.project or "Organization")
        place = f"{home}: {Truncator(' '.join(memory.paths)).chars(40)}" if memory.paths else home
        # Commands are never cut short, since notes are approved from this list.
        return ", before ".join([place, *memory.commands])

    @admin.display(description="Importance", ordering=_BY_WEIGHT)
    def level(self, memory: Memory) -> str:
        return memory.get_importance_display()

    @admin.display(description="Status", ordering="status")
    def state(self, memory: Memory) -> str:
        if memory.status == Status.ACTIVE:
            return f"Active until {written(memory.expires_at)}" if memory.expires_at else "Active"
        text = memory.get_status_display()
        if memory.status == Status.ARCHIVED and memory.archive_reason != ArchiveReason.PERSON:
            text += f" ({memory.archive_reason})"
        elif memory.status == Status.ARCHIVED and (archiving := vars(memory).get("archiving")):
            text += f" by {archiving.actor}"
        # The stylesheet sets a row with this class apart from the active ones.
        return format_html('<span class="inactive">{}</span>', text)

    @admin.display(description="Added", ordering="created_at")
    def added(self, memory: Memory) -> str:
        return memory.created_at.date().isoformat()
