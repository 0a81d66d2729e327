from itertools import groupby
from typing import Any

from django import forms

from accounts.actor import Actor, Door, for_person
from accounts.models import Project, User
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


class ConsentForm(forms.Form):
    """One of the person's projects, in any of their organizations, and the access to it."""

    project = forms.ChoiceField()
    access = access_field()

    def __init__(self, data: Any, user: User, *, wanted: str = "") -> None:
        super().__init__(data)
        self.user = user
        projects = Project.objects.filter(organization__in=organizations_of(user))
        ordered = projects.select_related("organization").order_by(
            "organization__name", "organization", "name"
        )
        self.projects = {str(project.pk): project for project in ordered}
        groups = [
            (organization.name, [(str(project.pk), project.name) for project in own])
            for organization, own in groupby(self.projects.values(), lambda project: project.organization)
        ]
        named = [pk for pk, project in self.projects.items() if wanted.lower() in (pk, project.short_id)]
        likely = named if wanted else list(self.projects)
        self.fields["project"] = forms.ChoiceField(
            choices=[("", "Choose a project"), *groups], initial=likely[0] if len(likely) == 1 else ""
        )

    def clean_project(self) -> Project:
        return self.projects[self.cleaned_data["project"]]

    def actor_in(self, project: Project) -> Actor:
        return for_person(self.user, project.organization.short_id, Door.WEB)
