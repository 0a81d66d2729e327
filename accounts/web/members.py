"""The Members tab."""

from uuid import UUID

from allauth.core import ratelimit
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import invitations, members
from accounts.actor import Actor
from accounts.keys import service_keys_known_to
from accounts.web.forms import InvitationForm, RoleForm
from accounts.web.pages import absolute_url, in_organization, page_or_body, posted, render_form, submit
from memory.common.rights import Right


@require_safe
@in_organization
def index(request: HttpRequest, actor: Actor) -> HttpResponse:
    context = {
        "actor": actor,
        "tab": "members",
        "members": members.list_members(actor),
        "invitations": invitations.pending_invitations(actor) if Right.ADMINISTER in actor.rights else [],
    }
    return render(request, "accounts/members.html", context)


@never_cache
@in_organization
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
        context = {"actor": actor, "tab": "members", "invitation": invitation}
        if not sent:
            context |= {"invitation_link": link, "mail_failed": by_mail}
        return render(request, template, context)

    actor.require(Right.ADMINISTER)
    form = InvitationForm(posted(request))
    return submit(form, make_link) or render_form(request, template, form, actor=actor, tab="members")


@require_POST
@in_organization
def withdraw(request: HttpRequest, actor: Actor, invitation_id: UUID) -> HttpResponse:
    invitation = invitations.withdraw_invitation(actor, invitation_id)
    return _done(request, actor, f"The link for {invitation.email} no longer works.")


@in_organization
def role(request: HttpRequest, actor: Actor, member_id: int) -> HttpResponse:
    def change(role: str) -> HttpResponse:
        changed = members.change_role(actor, member_id, role=role, seen=form.initial)
        return _done(request, actor, f"{changed.user} now has the {changed.role} role.")

    member = members.get_member(actor, member_id)
    actor.require(Right.ADMINISTER)
    form = RoleForm(posted(request), initial={"role": member.role})
    return submit(form, change) or render_form(
        request,
        "accounts/role.html",
        form,
        actor=actor,
        tab="members",
        member=member,
        invitations=members.open_invitations(member),
        service_keys=service_keys_known_to(actor, member.user),
    )


@in_organization
def remove(request: HttpRequest, actor: Actor, member_id: int) -> HttpResponse:
    if request.method != "POST":
        member, keys = members.preview_removal(actor, member_id)
        context = {"actor": actor, "tab": "members", "member": member, "keys": keys}
        context["invitations"] = members.open_invitations(member)
        context["service_keys"] = service_keys_known_to(actor, member.user)
        return render(request, "accounts/remove_member.html", context)
    member = members.remove_member(actor, member_id)
    if member.user != actor.user:
        return _done(request, actor, f"{member.user} was removed.")
    messages.success(request, f"You left {actor.organization}.")
    return redirect("accounts:organizations")


def _done(request: HttpRequest, actor: Actor, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("accounts:members", actor.organization.short_id)
