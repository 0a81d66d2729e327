"""The Members tab."""

from typing import Any
from uuid import UUID

from allauth.core import ratelimit
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache

from accounts import invitations, members
from accounts.actor import Actor
from accounts.keys import service_keys_known_to
from accounts.models import Membership
from accounts.web.forms import InvitationForm, RoleForm
from accounts.web.pages import (
    absolute_url,
    page_or_body,
    posted,
    render_page,
    submit,
)
from memory.common.rights import Right


def index(request: HttpRequest, actor: Actor) -> HttpResponse:
    everyone = members.list_members(actor)
    pending = invitations.pending_invitations(actor) if Right.ADMINISTER in actor.rights else None
    return render_page(request, "accounts/members.html", tab="members", members=everyone, invitations=pending)


@never_cache
def invite(request: HttpRequest, actor: Actor) -> HttpResponse:
    template = page_or_body(request, "accounts/invite.html")

    def make_link(by_mail: bool = False, **values: str) -> HttpResponse:
        invitation, token = invitations.invite(actor, **values)
        link = absolute_url(request, reverse("accounts:join", args=[token]))
        # Anyone with an account can invite, so the rate of mail is limited.
        sent = (
            by_mail
            and ratelimit.consume(request, action="manage_email")
            and invitations.mail_invitation(invitation, link)
        )
        unsent: dict[str, Any] = {} if sent else {"invitation_link": link, "mail_failed": by_mail}
        return render_page(request, template, tab="members", invitation=invitation, **unsent)

    actor.require(Right.ADMINISTER)
    form = InvitationForm(posted(request))
    return submit(form, make_link) or render_page(request, template, form=form, tab="members")


def withdraw(request: HttpRequest, actor: Actor, invitation_id: UUID) -> HttpResponse:
    invitation = invitations.withdraw_invitation(actor, invitation_id)
    return _done(request, actor, f"The link for {invitation.email} no longer works.")


def role(request: HttpRequest, actor: Actor, member_id: int) -> HttpResponse:
    def change(role: str) -> HttpResponse:
        changed = members.change_role(actor, member_id, role=role, seen=form.initial)
        return _done(request, actor, f"{changed.user} now has the {changed.role} role.")

    member = members.get_member(actor, member_id)
    actor.require(Right.ADMINISTER)
    form = RoleForm(posted(request), initial={"role": member.role})
    return submit(form, change) or _render_member(request, actor, member, "accounts/role.html", form=form)


def remove(request: HttpRequest, actor: Actor, member_id: int) -> HttpResponse:
    if request.method != "POST":
        member, keys = members.preview_removal(actor, member_id)
        return _render_member(request, actor, member, "accounts/remove_member.html", keys=keys)
    member = members.remove_member(actor, member_id)
    if member.user != actor.user:
        return _done(request, actor, f"{member.user} was removed.")
    messages.success(request, f"You left {actor.organization}.")
    return redirect("accounts:organizations")


def _render_member(
    request: HttpRequest, actor: Actor, member: Membership, template: str, **context: Any
) -> HttpResponse:
    """Renders a page that warns which invitations would end, and which service keys the member knows."""
    context["invitations"] = members.open_invitations(member)
    context["service_keys"] = service_keys_known_to(actor, member.user)
    return render_page(request, template, tab="members", member=member, **context)


def _done(request: HttpRequest, actor: Actor, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("accounts:members", actor.organization.short_id)
