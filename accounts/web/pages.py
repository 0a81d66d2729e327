"""Helpers for every dashboard page: finding the actor, handling forms and refusals, and building links."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.conf import settings
from django.forms import BaseForm, Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import push_url, reswap, trigger_client_event
from django_htmx.middleware import HtmxDetails

from accounts.actor import Door, for_person
from accounts.models import Project, User
from accounts.web.stale_forms import refuse_if_stale
from memory.common.refusals import ChangedMeanwhile, Forbidden, NotFound, Refusal, StaleEdit

View = Callable[..., HttpResponseBase]
Result = TypeVar("Result")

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


def in_organization(view: View) -> View:
    """Calls `view(request, actor, **kwargs)` with the actor for the URL's `org`."""

    @wraps(view)
    def wrapped(request: HttpRequest, org: str, **kwargs: Any) -> HttpResponseBase:
        response = view(request, for_person(current_user(request), org, Door.WEB), **kwargs)
        if response.status_code == 200:
            place = f"{org}.{kwargs.get('project', '')}"
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(LAST_PLACE_COOKIE, place, _YEAR, secure=secure, httponly=True, samesite="Lax")
        return response

    return wrapped


def render_form(request: HttpRequest, template: str, form: BaseForm, **context: Any) -> HttpResponse:
    return render(request, template, {"form": form, **context}, status=400 if form.errors else 200)


def page_or_body(request: HttpRequest, template: str) -> str:
    """Returns the template's name, or for an htmx request the name of its `body` partial."""
    return f"{template}#body" if htmx(request) else template


def posted(request: HttpRequest) -> QueryDict | None:
    """Returns the data to bind a form to. `request.POST or None` would treat an empty POST as a GET."""
    return request.POST if request.method == "POST" else None


class WriteForm(Form):
    """A form that remembers the refusal it got, so that its page can show details and use its status."""

    refusal: Refusal | None = None

    @property
    def status(self) -> int:
        return self.refusal.status if self.refusal else 400 if self.errors else 200

    def refused(self, refusal: Refusal) -> None:
        self.refusal = refusal
        if isinstance(refusal, StaleEdit):
            # The page now shows the other person's edit too, so a second save may replace that version.
            self.data = {**dict(self.data.items()), "version": refusal.version}


def add_refusal(form: BaseForm, refusal: Refusal) -> None:
    """Shows the refusal in a bound form. If the form has its field, it goes there and uses the label."""
    name = refusal.field if refusal.field in form.fields else None
    message = refusal.naming(str(form[name].label)) if name and refusal.problem else refusal.message
    form.add_error(name, message)
    if isinstance(form, WriteForm):
        form.refused(refusal)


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
        form.initial = {**form.initial, **changed.stored}
        return submit(form, action)
    except Refusal as refusal:
        add_refusal(form, refusal)
        return None


def absolute_url(request: HttpRequest, path: str) -> str:
    """Returns a full URL. It prefers CARRYOVER_URL, since a proxy may hide the real scheme and host."""
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)


def server_url(request: HttpRequest) -> str:
    return absolute_url(request, "/").rstrip("/")


def project_path(project: Project) -> str:
    return reverse("memory:list", kwargs={"org": project.organization.short_id, "project": project.short_id})
