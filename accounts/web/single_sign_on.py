"""The pages of single sign-on. Only a server that has a provider loads the protocol's libraries."""

import time

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts import ownership
from accounts.web.account import report_revoked_keys
from accounts.web.logins import after_login
from memory.common.refusals import NotFound, SignOnEnded

# The session key that holds a verified address while its owner reads the warning about revoked keys.
_WAITING = "single_sign_on"
_WAIT_SECONDS = 10 * 60


def provider_name() -> str:
    """Returns the name for the login button, or "" if single sign-on is not set up."""
    return str(settings.OIDC_PROVIDER.get("name", ""))


@login_not_required
@never_cache
@require_GET
def step(request: HttpRequest, returning: bool) -> HttpResponse:
    _require_provider()
    from accounts.web import oidc

    return log_in_or_warn(request, *oidc.finish(request)) if returning else oidc.start(request)


def log_in_or_warn(request: HttpRequest, email: str, name: str, next_url: str | None) -> HttpResponse:
    """Logs in the owner of a verified address, or first warns them that their password and keys will end."""
    if not ownership.unconfirmed_user(email):
        return _enter(request, email, name, next_url)
    # This session can now complete a login, so it gets a new id to prevent session fixation.
    request.session.cycle_key()
    request.session[_WAITING] = {"email": email, "next": next_url, "until": time.time() + _WAIT_SECONDS}
    return redirect("accounts:sso-confirm")


@login_not_required
@never_cache
def confirm(request: HttpRequest) -> HttpResponse:
    _require_provider()
    waiting = request.session.get(_WAITING)
    if not waiting and request.user.is_authenticated:
        return redirect("home")
    if not waiting or waiting["until"] < time.time():
        raise SignOnEnded("Single sign-on was cancelled or took too long. Nothing was changed. Log in again.")
    if request.method != "POST":
        account = ownership.find_user(waiting["email"])
        context = {"email": waiting["email"], **ownership.at_stake(account)}
        return render(request, "accounts/first_sign_on.html", {**context, "provider_name": provider_name()})
    del request.session[_WAITING]
    if "cancel" in request.POST:
        return redirect("account_login")
    return _enter(request, waiting["email"], "", waiting["next"])


def _enter(request: HttpRequest, email: str, name: str, next_url: str | None) -> HttpResponse:
    user, revoked = ownership.admit(email, name=name)
    login(request, user)
    report_revoked_keys(request, revoked)
    return redirect(next_url or after_login(request))


def _require_provider() -> None:
    if not provider_name():
        raise NotFound("This server has no single sign-on.")
