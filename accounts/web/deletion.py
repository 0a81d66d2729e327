"""The pages that delete a project or an organization."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.actor import Actor
from accounts.deletion import delete_organization, delete_project
from accounts.projects import get_project, visible_projects
from accounts.web.forms import DeletionForm
from accounts.web.pages import in_organization, posted, render_form, submit
from memory.common.rights import Right


@in_organization
def of_project(request: HttpRequest, actor: Actor, project: str) -> HttpResponse:
    def delete(name: str) -> HttpResponse:
        delete_project(actor, project, name=name)
        messages.success(request, f"{found} was deleted.")
        return redirect("memory:projects", actor.organization.short_id)

    found = get_project(actor, project)
    actor.require(Right.ADMINISTER)
    form = DeletionForm(posted(request))
    return submit(form, delete) or render_form(
        request, "accounts/delete.html", form, actor=actor, project=found, place=found, projects=[found]
    )


@in_organization
def of_organization(request: HttpRequest, actor: Actor) -> HttpResponse:
    def delete(name: str) -> HttpResponse:
        delete_organization(actor, name=name)
        messages.success(request, f"{actor.organization} was deleted.")
        return redirect("accounts:organizations")

    actor.require(Right.ADMINISTER)
    form = DeletionForm(posted(request))
    context = {"actor": actor, "place": actor.organization, "projects": visible_projects(actor)}
    return submit(form, delete) or render_form(request, "accounts/delete.html", form, **context)
