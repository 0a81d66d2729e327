"""A person's own name."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.users import rename_user
from accounts.web.forms import NameForm
from accounts.web.pages import current_user, posted, render_form, submit


def edit(request: HttpRequest) -> HttpResponse:
    def rename(name: str) -> HttpResponse:
        rename_user(user, name=name)
        messages.success(request, f"You now appear as {user}.")
        return redirect("accounts:profile")

    user = current_user(request)
    form = NameForm(posted(request), initial={"name": user.name})
    return submit(form, rename) or render_form(request, "accounts/profile.html", form)
