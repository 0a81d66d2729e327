"""The Memory tab: its three views, with their search, filters and pages."""

from dataclasses import asdict, dataclass, fields, replace
from enum import StrEnum
from typing import Any, Self
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.views.decorators.http import require_safe
from django_htmx.http import push_url, replace_url

from accounts.actor import Actor
from accounts.inputs import clean_choice
from memory.core import reading
from memory.core.access import Need, allows, require_project
from memory.core.briefings import budget_warnings
from memory.core.usage import usage
from memory.models import Memory, Scope
from memory.rules.limits import TRASH_DAYS
from memory.rules.vocabulary import Category, Importance, Source, Status
from memory.web.doors import in_scope, render_in, scope_url
from memory.web.rows import rows_of

PAGE_SIZE = 50


class View(StrEnum):
    MEMORIES = "memories"
    AUTO = "auto"
    TRASH = "trash"


@dataclass(frozen=True)
class Selection:
    """What the tab shows. The fields are the URL's parameters."""

    view: str = View.MEMORIES
    q: str = ""
    category: str = ""
    importance: str = ""
    source: str = ""
    archived: str = ""
    page: str = "1"

    @classmethod
    def of(cls, parameters: QueryDict) -> Self:
        return cls(**{field.name: parameters.get(field.name) or str(field.default) for field in fields(cls)})

    @property
    def filters(self) -> dict[str, str]:
        filters = {"query": self.q.strip(), "category": self.category, "importance": self.importance}
        return filters if self.view == View.AUTO else {**filters, "source": self.source}

    def url(self, path: str, **changes: str) -> str:
        defaults = asdict(Selection())
        chosen = asdict(replace(self, **changes))
        query = urlencode({name: value for name, value in chosen.items() if value != defaults[name]})
        return f"{path}?{query}" if query else path


@require_safe
@in_scope
def memory_tab(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selection = Selection.of(request.GET)
    page = Paginator(_memories(actor, scope, selection), PAGE_SIZE).get_page(selection.page)
    path = request.path
    context: dict[str, Any] = {
        "tab": "memory",
        "selection": selection,
        "filtered": any(selection.filters.values()),
        "page": page,
        "rows": rows_of(actor, scope, page),
        # A row's addresses start with this, which spares reversing several URLs a row.
        "rows_url": scope_url(scope, "add"),
        "view_urls": {view.value: selection.url(path, view=view, page="1") for view in View},
        "previous_url": page.has_previous() and selection.url(path, page=str(page.number - 1)),
        "next_url": page.has_next() and selection.url(path, page=str(page.number + 1)),
        "usage": usage(actor, scope),
        "trashed": reading.list_trash(actor, scope).count(),
        "trash_days": TRASH_DAYS,
        "warnings": budget_warnings(actor, scope),
        "may_write": allows(actor, scope, Need.WRITE),
    }
    if not request.headers.get("HX-Request"):
        context |= {"categories": list(Category), "importances": list(Importance), "sources": list(Source)}
        return render_in(request, actor, scope, "memory/tab/page.html", context)
    response = render_in(request, actor, scope, "memory/tab/update.html", context)
    # A link is a step for Back to return from. A keystroke or a refresh is not.
    keep_in_url = replace_url if request.headers.get("HX-Trigger") in ("filters", "listing") else push_url
    return keep_in_url(response, selection.url(path, page=str(page.number)))


def _memories(actor: Actor, scope: Scope, selection: Selection) -> QuerySet[Memory]:
    status = reading.ALL if selection.archived else Status.ACTIVE
    match clean_choice(selection.view, "view", View):
        case View.MEMORIES:
            memories = reading.list_memories(actor, scope, status=status, inherited=True)
        case View.AUTO:
            require_project(scope, "auto memory")
            memories = reading.list_memories(actor, scope, status=status, source=Source.LEARNED)
        case View.TRASH:
            memories = reading.list_trash(actor, scope)
    return reading.narrow(memories, **selection.filters).defer("folded").select_related("last_sent")
