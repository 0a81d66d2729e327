from itertools import groupby
from typing import Any

from django import forms

from accounts.actor import Actor, Door, for_person
from accounts.models import DeviceLogin, Project, User
from accounts.organizations import organizations_of
from accounts.web.forms import access_field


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
    """One of the person's projects, in any of their organizations."""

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
    """What an MCP client is given."""

    access = access_field()


class DeviceForm(ProjectChoiceForm):
    """The answer to the command line. The request fixes the access, and a lone command's project too."""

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
