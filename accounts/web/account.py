"""The pages where people change their name or password, or reset the password by mail.

allauth's reset pages are not used. While mail is down they fail only for addresses that have an account,
which reveals those addresses, and they do not mark an address as confirmed.
"""

from allauth.account.views import PasswordChangeView
from allauth.core import ratelimit
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.views.decorators.cache import never_cache

from accounts import mail, ownership
from accounts.models import User
from accounts.users import clean_email, rename_user
from accounts.web.forms import EmailForm, NameForm, NewPasswordForm
from accounts.web.logins import after_login
from accounts.web.pages import View, current_user, posted, render_page, server_url, submit
from memory.common.refusals import Invalid, NotFound

_change: View = PasswordChangeView.as_view(success_url=reverse_lazy("home"))


def profile(request: HttpRequest) -> HttpResponse:
    def rename(name: str) -> HttpResponse:
        rename_user(user, name=name)
        messages.success(request, f"You now appear as {user}.")
        return redirect("accounts:profile")

    user = current_user(request)
    form = NameForm(posted(request), initial={"name": user.name})
    return submit(form, rename) or render_page(request, "accounts/profile.html", form=form)


def change_password(request: HttpRequest) -> HttpResponseBase:
    if not current_user(request).has_usable_password():
        raise Invalid("You log in through single sign-on, and have no password here.")
    return _change(request)


@login_not_required
def forgotten_password(request: HttpRequest) -> HttpResponse:
    def send_link(email: str) -> HttpResponse:
        email = clean_email(email)
        if not ratelimit.consume(request, action="reset_password", key=email):
            return render(request, "429.html", status=429)
        # Send in the background, or the response time would reveal whether the address has an account.
        mail.background.submit(_mail_link, ownership.find_user(email), server_url(request))
        return render(request, "accounts/forgotten.html", {"sent_to": email})

    if not mail.is_set_up():
        raise NotFound("This server sends no mail. Ask whoever runs it to reset your password.")
    form = EmailForm(posted(request))
    return submit(form, send_link) or render_page(request, "accounts/forgotten.html", form=form)


def _mail_link(user: User | None, server: str) -> None:
    if user:
        path = reverse("accounts:reset-password", args=[user.pk, ownership.reset_token(user)])
        mail.send(user.email, "Reset your Carryover password", "reset", link=server + path)


@login_not_required
@never_cache
def reset_password(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    def finish(password: str) -> HttpResponse:
        user, revoked = ownership.reset_by_link(user_id, token, password)
        login(request, user)
        messages.success(request, "Your password was changed.")
        report_revoked_keys(request, revoked)
        return redirect(after_login(request))

    account = ownership.user_to_reset(user_id, token)
    form = NewPasswordForm(posted(request))
    return submit(form, finish) or render_page(
        request, "accounts/reset.html", form=form, account=account, **ownership.at_stake(account)
    )


def report_revoked_keys(request: HttpRequest, count: int) -> None:
    if count:
        messages.warning(request, f"Keys made before your address was confirmed were revoked: {count}.")
