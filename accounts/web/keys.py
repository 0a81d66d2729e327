"""The Keys tab."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from accounts import keys
from accounts.actor import Actor
from accounts.projects import get_project
from accounts.web.forms import KeyForm
from accounts.web.pages import (
    page_or_body,
    paginate,
    posted,
    render_page,
    server_url,
    submit,
)

PAGE_SIZE = 50


def index(request: HttpRequest, actor: Actor) -> HttpResponse:
    every = keys.visible_keys(actor)
    # Each approved command leaves a key behind, and those would soon crowd out the others.
    listed = every.filter(command="") | keys.working(every)
    revoked_last = listed.order_by(F("revoked_at").desc(nulls_first=True), "-created_at")
    return render_page(
        request, "accounts/keys.html", tab="keys", page=paginate(request, revoked_last, PAGE_SIZE)
    )


@never_cache
def new(request: HttpRequest, actor: Actor) -> HttpResponse:
    template = page_or_body(request, "accounts/new_key.html")

    def create(scope: str, **values: Any) -> HttpResponse:
        project = None if scope == KeyForm.ORGANIZATION else get_project(actor, scope)
        key, token = keys.create_key(actor, project=project, **values)
        return render_page(
            request, template, tab="keys", key=key, token=token, server_url=server_url(request)
        )

    form = KeyForm(posted(request), actor)
    form.fields["scope"].initial = request.GET.get("project")
    return submit(form, create) or render_page(request, template, form=form, tab="keys")


def revoke(request: HttpRequest, actor: Actor, key_id: UUID) -> HttpResponse:
    if request.method != "POST":
        return render_page(request, "accounts/revoke_key.html", tab="keys", key=keys.get_key(actor, key_id))
    messages.success(request, f"The key “{keys.revoke_key(actor, key_id)}” was revoked.")
    return redirect("accounts:keys", actor.organization.short_id)
