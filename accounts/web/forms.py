"""The forms of the account pages. They only parse: the functions that take their values check them."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.utils import timezone

from accounts import mail
from accounts.actor import Actor
from accounts.projects import visible_projects
from memory.common.rights import Access, Right, Role


class FormRenderer(TemplatesSetting):
    """Gives `{{ form }}` and `{{ field.as_field_group }}` the dashboard's look."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def _email(help_text: str = "", **attrs: Any) -> forms.CharField:
    return forms.CharField(widget=forms.EmailInput({"autofocus": True, **attrs}), help_text=help_text)


class EmailForm(forms.Form):
    email = _email(autocomplete="username")


class NewPasswordForm(forms.Form):
    password = forms.CharField(
        strip=False,
        help_text="At least 8 characters, and not a common password.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class NameForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        required=False,
        help_text="Optional. Shown beside what you write.",
        widget=forms.TextInput({"autocomplete": "name"}),
    )


class AccountForm(NameForm, NewPasswordForm):
    field_order = ["name"]


class SetupForm(AccountForm):
    field_order = ["email", "password", "name"]

    email = _email(autocomplete="username")
    organization = forms.CharField(help_text="Your company or team.")
    project = forms.CharField(label="First project", help_text="A product or repository that agents work on.")


class OrganizationForm(forms.Form):
    name = forms.CharField()


class DeletionForm(forms.Form):
    name = forms.CharField(
        label="Type its name to confirm",
        widget=forms.TextInput({"autocomplete": "off", "data-no-draft": True}),
    )


class RoleForm(forms.Form):
    role = forms.ChoiceField(
        initial=Role.MEMBER,
        widget=forms.RadioSelect,
        choices=[
            (Role.MEMBER, "Member: reads everything, and edits project memories and knowledge"),
            (Role.REVIEWER, "Reviewer: also decides on what agents learned"),
            (Role.ADMIN, "Admin: also manages organization memories, projects, members and keys"),
        ],
    )


class InvitationForm(RoleForm):
    field_order = ["email"]

    email = _email("Only this address can use the link.", autocomplete="off")
    by_mail = forms.BooleanField(
        label="Send the link by email",
        required=False,
        initial=True,
        help_text="Otherwise you get the link, to pass on yourself.",
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        if not mail.is_set_up():
            del self.fields["by_mail"]


def _days_from_now(days: str) -> datetime:
    return timezone.now() + timedelta(days=int(days))


def access_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        initial=Access.AGENT,
        widget=forms.RadioSelect,
        choices=[
            (Access.READ, "Read: gets briefings, lists and searches"),
            (Access.AGENT, "Agent: also leaves learned notes for people to review"),
            (Access.WRITE, "Write: also adds, edits and deletes as a member does"),
        ],
    )


class KeyForm(forms.Form):
    ORGANIZATION = "*"

    name = forms.CharField(
        help_text="Shown as the author of what the key writes.",
        widget=forms.TextInput({"autofocus": True, "placeholder": "Nightly test agent"}),
    )
    scope = forms.ChoiceField()
    expires_at = forms.TypedChoiceField(
        label="Expires",
        required=False,
        choices=[("", "Never"), *((days, f"In {days} days") for days in (7, 30, 90, 365))],
        coerce=_days_from_now,
        empty_value=None,
    )
    access = access_field()
    service = forms.BooleanField(
        label="Service key",
        required=False,
        help_text="Belongs to the organization, and keeps working after you leave.",
    )

    def __init__(self, data: Any, actor: Actor) -> None:
        super().__init__(data)
        scopes = list(visible_projects(actor).values_list("short_id", "name"))
        if Right.ADMINISTER in actor.rights:
            scopes.append((self.ORGANIZATION, "The whole organization"))
        else:
            del self.fields["service"]
        self.fields["scope"] = forms.ChoiceField(choices=scopes)
