"""The admin site: who may enter it, and which organization each request acts in."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib.admin import AdminSite
from django.http import HttpRequest, QueryDict
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, include, path, reverse

from accounts.actor import Actor, Door, for_member
from accounts.models import Membership
from accounts.web.pages import LAST_PLACE_COOKIE, current_user, remember_place, shared_context
from memory.common.refusals import Forbidden, NotFound
from memory.common.rights import Right
from memory.models import Memory

ORGANIZATION_VAR = "organization"


def choose_organization(request: HttpRequest) -> None:
    """Act in the organization that the URL names, or else the last one visited, or else the first."""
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
    actor = by_id.get(named or last, actors[0])
    shared_context(request).update(
        actor=actor,
        organization=actor.organization,
        organizations=[each.organization for each in actors],
        home_url=f"{reverse('admin:memory_memory_changelist')}?{ORGANIZATION_VAR}={actor.organization.short_id}",
    )


def actor_of(request: HttpRequest) -> Actor:
    return cast(Actor, shared_context(request)["actor"])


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
            response = guarded(request, **kwargs)
            if named := request.GET.get(ORGANIZATION_VAR):
                remember_place(response, named)
            return response

        return wrapped

    def get_urls(self) -> list[URLResolver | URLPattern]:
        to_list = self.admin_view(lambda request: redirect(shared_context(request)["home_url"]))
        return [
            path("", to_list, name="index"),
            path("login/", to_list, name="login"),
            path("jsi18n/", self.admin_view(self.i18n_javascript, cacheable=True), name="jsi18n"),
            path("memory/memory/", include(self.get_model_admin(Memory).urls)),
        ]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """The list of memories is the home page, so there is no index of apps."""
        return []

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return super().each_context(request) | shared_context(request)
