"""Helpers for every dashboard page: finding the actor, handling forms and refusals, and building links."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.forms import BaseForm, Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_http_methods
from django_htmx.http import push_url, reswap, trigger_client_event
from django_htmx.middleware import HtmxDetails

from accounts.actor import Door, for_person
from accounts.models import Project, User
from accounts.web.stale_forms import refuse_if_stale
from memory.common.refusals import ChangedMeanwhile, Forbidden, NotFound, Refusal, StaleEdit

View = Callable[..., HttpResponseBase]
Result = TypeVar("Result")

# The HTTP methods of a view that only shows a page, of one that only acts, and of one that does both.
GET, POST, FORM = ["GET", "HEAD"], ["POST"], ["GET", "HEAD", "POST"]

# This cookie holds "organization.project", the short ids of the page that the person opened last.
LAST_PLACE_COOKIE = "last_place"
_YEAR = 365 * 24 * 60 * 60


class HtmxRequest(HttpRequest):
    htmx: HtmxDetails


def htmx(request: HttpRequest) -> HtmxDetails:
    return cast(HtmxRequest, request).htmx


def current_user(request: HttpRequest) -> User:
    """Returns the logged-in user. Every view requires a login unless it is marked `login_not_required`."""
    return cast(User, request.user)


def refusal_reply(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """Returns an error page, or for an htmx request a toast that leaves the page as it is."""
    if htmx(request):
        context = {"text": refusal.message, "level": "error"}
        response = render(request, "parts/status.html", context, status=refusal.status)
        if isinstance(refusal, StaleEdit):
            # Reload the page's texts, so that the user sees the edit that caused the refusal.
            trigger_client_event(response, "memory-changed", {"target": "body"})
        return push_url(reswap(response, "none"), False)
    return render(request, "refusal.html", {"refusal": refusal}, status=refusal.status)


def organization_page(
    methods: list[str], route: str, view: View, name: str = "", **kwargs: Any
) -> URLPattern:
    """Like Django's `path`, for an address with an `org`. It calls `view(request, actor, **kwargs)`."""

    @require_http_methods(methods)
    @wraps(view)
    def with_actor(request: HttpRequest, org: str, **arguments: Any) -> HttpResponseBase:
        actor = shared_context(request)["actor"] = for_person(current_user(request), org, Door.WEB)
        response = view(request, actor, **arguments)
        if response.status_code == 200:
            remember_place(response, org, arguments.get("project", ""))
        return response

    return path(route, with_actor, kwargs, name or None)


def remember_place(response: HttpResponseBase, org: str, project: str = "") -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        LAST_PLACE_COOKIE, f"{org}.{project}", _YEAR, secure=secure, httponly=True, samesite="Lax"
    )


def shared_context(request: HttpRequest) -> dict[str, Any]:
    """The values that every template gets in this request, such as `actor`. They are kept on the request."""
    return cast(dict[str, Any], vars(request).setdefault("shared_context", {}))


def render_page(request: HttpRequest, template: str, status: int = 0, **context: Any) -> HttpResponse:
    """Renders a template with the shared context. By default, the HTTP status says whether `form` failed."""
    if not status and (form := context.get("form")) and form.errors:
        status = form.refusal.status if isinstance(form, WriteForm) and form.refusal else 400
    return render(request, template, shared_context(request) | context, status=status or 200)


def paginate(request: HttpRequest, rows: Any, size: int) -> "Page[Any]":
    """Returns the page of `rows` that `?page=` asks for, or the nearest one."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def page_or_body(request: HttpRequest, template: str) -> str:
    """Returns the template's name, or for an htmx request the name of its `body` partial."""
    return f"{template}#body" if htmx(request) else template


def posted(request: HttpRequest) -> QueryDict | None:
    """Returns the data to bind a form to. `request.POST or None` would treat an empty POST as a GET."""
    return request.POST if request.method == "POST" else None


class WriteForm(Form):
    """A form that remembers the refusal it got, so that its page can show details and use its status."""

    refusal: Refusal | None = None


def submit(form: BaseForm, action: Callable[..., Result]) -> Result | None:
    """Calls `action` with a valid form's values. None means that the form has to be shown (again)."""
    refuse_if_stale(form)
    if not form.is_valid():
        return None
    try:
        return action(**form.cleaned_data)
    except (Forbidden, NotFound):
        raise
    except ChangedMeanwhile as changed:
        # Someone saved between our check and the write. Check again, against the values that they stored.
        form.initial = {**form.initial, **changed.stored}
        return submit(form, action)
    except Refusal as refusal:
        # If the refusal is about one of the form's fields, show it there and call the field by its label.
        name = refusal.field if refusal.field in form.fields else None
        form.add_error(
            name, refusal.naming(str(form[name].label)) if name and refusal.problem else refusal.message
        )
        if isinstance(form, WriteForm):
            form.refusal = refusal
        if isinstance(refusal, StaleEdit):
            # The page now shows the other person's edit too, so a second save may replace that version.
            form.data = {**dict(form.data.items()), "version": refusal.version}
        return None


def absolute_url(request: HttpRequest, path: str) -> str:
    """Returns a full URL. It prefers CARRYOVER_URL, since a proxy may hide the real scheme and host."""
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)


def server_url(request: HttpRequest) -> str:
    return absolute_url(request, "/").rstrip("/")


def project_path(project: Project) -> str:
    return reverse("memory:list", kwargs={"org": project.organization.short_id, "project": project.short_id})
