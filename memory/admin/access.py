"""Which organization an admin request is about, and who acts in it."""

from typing import cast

from django.http import HttpRequest

from accounts.actor import Actor, Door, for_member
from accounts.models import Membership
from accounts.refusals import Forbidden
from accounts.rights import Right
from accounts.web.pages import LAST_PLACE_COOKIE, current_user


class AdminRequest(HttpRequest):
    actor: Actor
    # One for each organization that the person administers.
    actors: list[Actor]


def enter(request: HttpRequest) -> None:
    """Act in the organization that was visited last if the person administers it, else in their first."""
    memberships = Membership.objects.filter(user=current_user(request)).select_related("organization", "user")
    in_order = memberships.order_by("organization__name", "organization__short_id")
    actors = [for_member(membership, Door.ADMIN) for membership in in_order]
    actors = [actor for actor in actors if Right.ADMINISTER in actor.rights]
    if not actors:
        raise Forbidden("The admin is open to an organization's admins only.")
    last = request.COOKIES.get(LAST_PLACE_COOKIE, "").partition(".")[0]
    entered = cast(AdminRequest, request)
    entered.actors = actors
    entered.actor = next((actor for actor in actors if actor.organization.short_id == last), actors[0])


def actor_of(request: HttpRequest) -> Actor:
    return cast(AdminRequest, request).actor


def actors_of(request: HttpRequest) -> list[Actor]:
    return cast(AdminRequest, request).actors
