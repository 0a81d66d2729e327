"""The pages that make an account or a membership: the first run's setup link, and invitations."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import invitations
from accounts.models import Membership
from accounts.setup import check_setup_token, complete_setup
from accounts.web.forms import AccountForm, SetupForm
from accounts.web.logins import INVITATION_COOKIE
from accounts.web.pages import current_user, posted, project_path, render_page, submit
from accounts.web.single_sign_on import provider_name


@login_not_required
@never_cache
def setup(request: HttpRequest, token: str) -> HttpResponse:
    def finish(**values: str) -> HttpResponse:
        user, project = complete_setup(token, **values)
        login(request, user)
        return redirect(project_path(project))

    check_setup_token(token)
    form = SetupForm(posted(request))
    return submit(form, finish) or render_page(request, "accounts/setup.html", form=form)


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    def sign_up(**values: str) -> HttpResponse:
        membership = invitations.accept_as_new_user(token, **values)
        login(request, membership.user)
        return _welcome(request, membership)

    invitation = invitations.get_invitation(token)
    if request.method == "POST" and request.user.is_authenticated:
        return _welcome(request, invitations.accept(current_user(request), token))
    form = AccountForm(posted(request))
    response = submit(form, sign_up) or render_page(
        request,
        "accounts/join.html",
        form=form,
        invitation=invitation,
        provider_name=provider_name(),
        has_account=invitations.has_account(invitation),
    )
    if not request.user.is_authenticated:
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(INVITATION_COOKIE, token, secure=secure, httponly=True, samesite="Lax")
    return response


@require_POST
def accept(request: HttpRequest, invitation_id: UUID) -> HttpResponse:
    return _welcome(request, invitations.accept_without_link(current_user(request), invitation_id))


def _welcome(request: HttpRequest, membership: Membership) -> HttpResponse:
    messages.success(request, f"You joined {membership.organization}.")
    return redirect("memory:projects", membership.organization.short_id)
