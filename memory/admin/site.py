"""The admin site: who may enter it, and which organization each request acts in."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.conf import settings
from django.contrib.admin import AdminSite
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, include, path, reverse
from django.views.decorators.http import require_POST

from accounts.actor import Actor, Door, for_member
from accounts.models import Membership
from accounts.web.pages import LAST_PLACE_COOKIE, current_user
from memory.common.refusals import Forbidden, NotFound
from memory.common.rights import Right
from memory.models import Memory

ORGANIZATION_VAR = "organization"


class AdminRequest(HttpRequest):
    actor: Actor
    # One actor for each organization that the user administers.
    actors: list[Actor]


def choose_organization(request: HttpRequest) -> None:
    """Set `request.actor` for the organization in the URL, else the last one visited, else the first."""
    memberships = Membership.objects.filter(user=current_user(request)).select_related("organization", "user")
    in_order = memberships.order_by("organization__name", "organization__short_id")
    actors = [for_member(membership, Door.ADMIN) for membership in in_order]
    actors = [actor for actor in actors if Right.ADMINISTER in actor.rights]
    if not actors:
        raise Forbidden("The admin is open to an organization's admins only.")
    # Django passes the list's query string to linked pages, so each browser tab keeps its own organization.
    of_list = QueryDict(request.GET.get("_changelist_filters", ""))
    named = request.GET.get(ORGANIZATION_VAR) or of_list.get(ORGANIZATION_VAR)
    by_id = {actor.organization.short_id: actor for actor in actors}
    if named and named not in by_id:
        raise NotFound("You are not an admin of such an organization.")
    last = request.COOKIES.get(LAST_PLACE_COOKIE, "").partition(".")[0]
    admin_request = cast(AdminRequest, request)
    admin_request.actors = actors
    admin_request.actor = by_id.get(named or last, actors[0])


def home_url(short_id: str) -> str:
    """The URL of the admin's list of that organization's memories."""
    return f"{reverse('admin:memory_memory_changelist')}?{ORGANIZATION_VAR}={short_id}"


def actor_of(request: HttpRequest) -> Actor:
    return cast(AdminRequest, request).actor


def actors_of(request: HttpRequest) -> list[Actor]:
    return cast(AdminRequest, request).actors


class CurationSite(AdminSite):
    """An admin site without its own login or password pages. Visitors log in through the dashboard."""

    site_header = site_title = "Carryover admin"
    enable_nav_sidebar = False

    def __init__(self) -> None:
        super().__init__()
        self.disable_action("delete_selected")

    def has_permission(self, request: HttpRequest) -> bool:
        return actor_of(request).can["administer"]

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        guarded = super().admin_view(view, cacheable)

        @wraps(guarded)
        def wrapped(request: HttpRequest, **kwargs: Any) -> Any:
            choose_organization(request)
            return guarded(request, **kwargs)

        return wrapped

    def get_urls(self) -> list[URLResolver | URLPattern]:
        to_list = self.admin_view(go_home)
        return [
            path("", to_list, name="index"),
            path("login/", to_list, name="login"),
            path("switch/", self.admin_view(switch), name="switch"),
            path("jsi18n/", self.admin_view(self.i18n_javascript, cacheable=True), name="jsi18n"),
            path("memory/memory/", include(self.get_model_admin(Memory).urls)),
        ]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """The list of memories is the home page, so there is no index of apps."""
        return []

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return {
            **super().each_context(request),
            "organization": actor_of(request).organization,
            "home_url": home_url(actor_of(request).organization.short_id),
            "organizations": [actor.organization for actor in actors_of(request)],
        }


def go_home(request: HttpRequest) -> HttpResponse:
    return redirect(home_url(actor_of(request).organization.short_id))


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    """Switch organization. This sets the dashboard's cookie too, so both show the same organization."""
    short_id = request.POST.get("organization", "")
    if short_id not in [actor.organization.short_id for actor in actors_of(request)]:
        raise NotFound("You are not an admin of such an organization.")
    response = redirect(home_url(short_id))
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(LAST_PLACE_COOKIE, f"{short_id}.", secure=secure, httponly=True, samesite="Lax")
    return response
