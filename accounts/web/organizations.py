"""The home page, the list of organizations, and an organization's settings, digest and deletion."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from accounts import digests, invitations, mail
from accounts.actor import Actor, Door, for_person
from accounts.deletion import delete_organization, delete_project
from accounts.members import is_only_admin, list_members
from accounts.organizations import create_organization, organizations_of, rename_organization
from accounts.projects import get_project, visible_projects
from accounts.web.forms import DeletionForm, OrganizationForm
from accounts.web.pages import LAST_PLACE_COOKIE, current_user, posted, project_path, render_page, submit
from memory.common.rights import Right


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    """Redirects to the organization and project that the person used last, or to their only one."""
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
    return submit(form, create) or render_page(request, "accounts/new_organization.html", form=form)


def settings(request: HttpRequest, actor: Actor) -> HttpResponse:
    def rename(name: str) -> HttpResponse:
        messages.success(request, f"Renamed to {rename_organization(actor, name=name, seen=form.initial)}.")
        return redirect(request.path)

    form = OrganizationForm(posted(request), initial={"name": actor.organization.name})
    own = list_members(actor).get(user=actor.user)
    return submit(form, rename) or render_page(
        request,
        "accounts/settings.html",
        form=form,
        tab="settings",
        membership=own,
        may_leave=not is_only_admin(own),
        sends_mail=mail.is_set_up(),
    )


def delete(request: HttpRequest, actor: Actor, project: str = "") -> HttpResponse:
    """The page that deletes the project in the URL, or else the whole organization."""

    def confirm(name: str) -> HttpResponse:
        if found:
            delete_project(actor, project, name=name)
        else:
            delete_organization(actor, name=name)
        messages.success(request, f"{place} was deleted.")
        return (
            redirect("memory:projects", actor.organization.short_id)
            if found
            else redirect("accounts:organizations")
        )

    found = get_project(actor, project) if project else None
    actor.require(Right.ADMINISTER)
    place, projects = (found, [found]) if found else (actor.organization, visible_projects(actor))
    form = DeletionForm(posted(request))
    return submit(form, confirm) or render_page(
        request, "accounts/delete.html", form=form, project=found, place=place, projects=projects
    )


# Mail providers unsubscribe by a POST with no cookie (RFC 8058). A GET only shows a confirmation, because
# mail scanners open every link.
@csrf_exempt
@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def stop_digest(request: HttpRequest, token: str) -> HttpResponse:
    membership = digests.stop(token) if request.method == "POST" else digests.find_by_token(token)
    return render(request, "accounts/stop_digest.html", {"membership": membership})


def choose_digest(request: HttpRequest, actor: Actor, wanted: bool) -> HttpResponse:
    digests.choose(actor, wanted=wanted)
    messages.success(request, f"The weekly digest is {'on' if wanted else 'off'} for you.")
    return redirect("accounts:settings", actor.organization.short_id)
