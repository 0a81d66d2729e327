"""The pages where a person gives an MCP client, or the command line, access to a project."""

from itertools import groupby
from typing import Any

from allauth.core import ratelimit
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from oauthlib.common import add_params_to_uri

from accounts.actor import Actor, Door, for_person
from accounts.models import DeviceLogin, Membership, Project, User
from accounts.oauth import device_logins, grants, resource
from accounts.organizations import organizations_of
from accounts.web.forms import access_field
from accounts.web.pages import current_user, posted, render_page, server_url, submit
from memory.common.refusals import Invalid, RateLimited
from memory.common.rights import Role

_DEVICE_PAGE = "accounts/oauth/device.html"


class CodeForm(forms.Form):
    code = forms.CharField(
        help_text="The eight letters that your terminal shows.",
        widget=forms.TextInput(
            {
                "autofocus": True,
                "autocomplete": "one-time-code",
                "autocapitalize": "characters",
                "spellcheck": "false",
            }
        ),
    )


class ProjectChoiceForm(forms.Form):
    """Lets a person choose one of their projects, from any of their organizations."""

    project = forms.ChoiceField()

    def __init__(self, data: Any, user: User, *, wanted: str = "", only_wanted: bool = False) -> None:
        super().__init__(data)
        self.user = user
        projects = Project.objects.filter(organization__in=organizations_of(user))
        ordered = projects.select_related("organization").order_by(
            "organization__name", "organization", "name"
        )
        self.projects = {str(project.pk): project for project in ordered}
        named = [pk for pk, project in self.projects.items() if wanted.lower() in (pk, project.short_id)]
        if only_wanted:
            self.projects = {pk: self.projects[pk] for pk in named}
        groups = [
            (organization.name, [(str(project.pk), project.name) for project in own])
            for organization, own in groupby(self.projects.values(), lambda project: project.organization)
        ]
        likely = named if wanted else list(self.projects)
        self.fields["project"] = forms.ChoiceField(
            choices=[("", "Choose a project"), *groups], initial=likely[0] if len(likely) == 1 else ""
        )

    def clean_project(self) -> Project:
        return self.projects[self.cleaned_data["project"]]

    def actor_in(self, project: Project) -> Actor:
        return for_person(self.user, project.organization.short_id, Door.WEB)


class ConsentForm(ProjectChoiceForm):
    """The project and the access that a person gives to an MCP client."""

    access = access_field()


class DeviceForm(ProjectChoiceForm):
    """Approves a request from the command line. If it is only for a command, the project is fixed."""

    with_command = forms.BooleanField(
        label="Also import the checkout’s instruction files",
        help_text=(
            "Files such as AGENTS.md become memories, unless the project already has them. This runs once, "
            "with your own rights. If you are an admin, it raises the project’s limit to fit them."
        ),
        required=False,
        initial=True,
    )

    def __init__(self, data: Any, user: User, login: DeviceLogin) -> None:
        super().__init__(data, user, wanted=login.wanted_project, only_wanted=not login.access)
        # Only `carryover connect` asks for a login and a command at once, and its import is optional.
        if not (login.access and login.command):
            del self.fields["with_command"]


@never_cache
def consent(request: HttpRequest) -> HttpResponse:
    try:
        if not resource.is_ours(request, request.GET):
            raise Invalid(resource.wrong_resource_message(request))
        authorization = grants.read_request(request.GET.dict())
    except Invalid as refusal:
        # Show the error here. Anyone can register a redirect, so following it could send people to any site.
        return render(request, "accounts/oauth/bad_request.html", {"refusal": refusal}, status=400)
    if request.POST.get("action") == "deny":
        return _back_to_client(request, authorization, error="access_denied")
    form = ConsentForm(posted(request), current_user(request), wanted=resource.wanted_project(request.GET))

    def allow(project: Project, access: str) -> HttpResponse:
        code = grants.grant(form.actor_in(project), authorization, project=project, access=access)
        return _back_to_client(request, authorization, code=code)

    return submit(form, allow) or render_page(
        request, "accounts/oauth/consent.html", form=form, authorization=authorization
    )


def _back_to_client(
    request: HttpRequest, authorization: grants.AuthorizationRequest, **answer: str
) -> HttpResponse:
    answer["iss"] = server_url(request)
    if "state" in request.GET:
        answer["state"] = str(request.GET["state"])
    # Django's `redirect` refuses the custom URL schemes that desktop apps use.
    return HttpResponse(
        status=303, headers={"Location": add_params_to_uri(authorization.redirect_uri, answer)}
    )


@never_cache
def device(request: HttpRequest) -> HttpResponse:
    """The person must type the code. A link with the code could trick someone into approving a stranger."""
    code_form = CodeForm(posted(request))
    if code_form.is_bound and not ratelimit.consume(request, action="device_code_guess", dry_run=True):
        raise RateLimited("Too many wrong codes were typed. Try again in 10 minutes.", retry_after=600)
    if login := submit(code_form, lambda code: device_logins.find(code)):
        return _ask(request, login, code_form.cleaned_data["code"])
    if code_form.is_bound:
        ratelimit.consume(request, action="device_code_guess")
    return render_page(request, _DEVICE_PAGE, form=code_form)


def _ask(request: HttpRequest, login: DeviceLogin, code: str) -> HttpResponse:
    action = request.POST.get("action")
    if action == "deny":
        device_logins.deny(login)
        return render(request, _DEVICE_PAGE, {"denied": True})
    data = request.POST if action == "grant" else None
    user = current_user(request)
    form = DeviceForm(data, user, login)
    context: dict[str, Any] = {"login": login, "code": code, "minutes": device_logins.COMMAND_KEY_MINUTES}
    if not form.projects:
        context["admin_of"] = Membership.objects.filter(user=user, role=Role.ADMIN)

    def approve(project: Project, with_command: bool = True) -> HttpResponse:
        device_logins.approve(form.actor_in(project), login, project=project, with_command=with_command)
        return render(request, _DEVICE_PAGE, {**context, "approved_for": project})

    return submit(form, approve) or render_page(request, _DEVICE_PAGE, form=form, **context)
