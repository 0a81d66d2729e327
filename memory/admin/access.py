"""Which organization an admin request is about, and who acts in it."""

from typing import cast

from django.http import HttpRequest, QueryDict
from django.urls import reverse

from accounts.actor import Actor, Door, for_member
from accounts.models import Membership
from accounts.web.pages import LAST_PLACE_COOKIE, current_user
from memory.common.refusals import Forbidden, NotFound
from memory.common.rights import Right

ORGANIZATION_VAR = "organization"


class AdminRequest(HttpRequest):
    actor: Actor
    # One for each organization that the person administers.
    actors: list[Actor]


def enter(request: HttpRequest) -> None:
    """Act in the organization that the address names, else in the last visited, else in the first."""
    memberships = Membership.objects.filter(user=current_user(request)).select_related("organization", "user")
    in_order = memberships.order_by("organization__name", "organization__short_id")
    actors = [for_member(membership, Door.ADMIN) for membership in in_order]
    actors = [actor for actor in actors if Right.ADMINISTER in actor.rights]
    if not actors:
        raise Forbidden("The admin is open to an organization's admins only.")
    # Django hands the list's parameters on to the pages that it leads to, so each tab keeps its own.
    of_list = QueryDict(request.GET.get("_changelist_filters", ""))
    named = request.GET.get(ORGANIZATION_VAR) or of_list.get(ORGANIZATION_VAR)
    by_id = {actor.organization.short_id: actor for actor in actors}
    if named and named not in by_id:
        raise NotFound("You are not an admin of such an organization.")
    last = request.COOKIES.get(LAST_PLACE_COOKIE, "").partition(".")[0]
    entered = cast(AdminRequest, request)
    entered.actors = actors
    entered.actor = by_id.get(named or last, actors[0])


def home_url(short_id: str) -> str:
    """The list of that organization's memories."""
    return f"{reverse('admin:memory_memory_changelist')}?{ORGANIZATION_VAR}={short_id}"


def actor_of(request: HttpRequest) -> Actor:
    return cast(AdminRequest, request).actor


def actors_of(request: HttpRequest) -> list[Actor]:
    return cast(AdminRequest, request).actors
