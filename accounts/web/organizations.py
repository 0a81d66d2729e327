"""The home page, and the pages that list, make and rename organizations."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts import invitations, mail
from accounts.actor import Actor, Door, for_person
from accounts.members import is_only_admin, list_members
from accounts.organizations import create_organization, organizations_of, rename_organization
from accounts.projects import visible_projects
from accounts.web.forms import OrganizationForm
from accounts.web.links import project_path
from accounts.web.pages import LAST_PLACE_COOKIE, current_user, in_organization, posted, render_form, submit


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    """Goes to the last-used place, or to the only one."""
    user = current_user(request)
    last_organization, _, last_project = request.COOKIES.get(LAST_PLACE_COOKIE, "").partition(".")
    org = _last_or_only(last_organization, [each.short_id for each in organizations_of(user)])
    if org is None:
        return redirect("accounts:organizations")
    by_short_id = {each.short_id: each for each in visible_projects(for_person(user, org, Door.WEB))}
    if project := _last_or_only(last_project, list(by_short_id)):
        return redirect(project_path(by_short_id[project]))
    return redirect("memory:projects", org)


def _last_or_only(last: str, short_ids: list[str]) -> str | None:
    if last in short_ids:
        return last
    return short_ids[0] if len(short_ids) == 1 else None


@require_safe
def organizations(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    context = {"organizations": organizations_of(user), "invitations": invitations.waiting_for(user)}
    return render(request, "accounts/organizations.html", context)


def new_organization(request: HttpRequest) -> HttpResponse:
    def create(name: str) -> HttpResponse:
        actor = create_organization(current_user(request), name=name, door=Door.WEB)
        return redirect("memory:projects", actor.organization.short_id)

    form = OrganizationForm(posted(request))
    return submit(form, create) or render_form(request, "accounts/new_organization.html", form)


@in_organization
def settings(request: HttpRequest, actor: Actor) -> HttpResponse:
    def rename(name: str) -> HttpResponse:
        messages.success(request, f"Renamed to {rename_organization(actor, name=name, seen=form.initial)}.")
        return redirect(request.path)

    form = OrganizationForm(posted(request), initial={"name": actor.organization.name})
    own = list_members(actor).get(user=actor.user)
    return submit(form, rename) or render_form(
        request,
        "accounts/settings.html",
        form,
        actor=actor,
        tab="settings",
        membership=own,
        may_leave=not is_only_admin(own),
        sends_mail=mail.is_set_up(),
    )
