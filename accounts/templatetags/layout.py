"""Template tags for the parts that all pages share: the top bar, form fields and toasts."""

import re

from django import template
from django.forms import BoundField
from django.utils.html import format_html
from django.utils.safestring import SafeData
from django.utils.text import Truncator

from accounts.actor import Actor
from accounts.models import Project
from accounts.organizations import organizations_of
from accounts.projects import visible_projects
from accounts.web.stale_forms import PREFIX, stored_value

register = template.Library()
register.simple_tag(organizations_of)


NAME_CHARS = 60
# Matches a name in curly quotes, which may itself contain one level of quotes.
_QUOTED = re.compile("“((?:[^“”]|“[^“”]*”)*)”")


@register.simple_tag
def first_projects(actor: Actor) -> list[Project]:
    """The project switcher lists 50 projects. A 51st tells the template that there are more."""
    return list(visible_projects(actor)[:51])


@register.simple_tag
def shown_value(field: BoundField) -> str:
    value = stored_value(field)
    if value is None:
        return ""
    return format_html('<input type="hidden" name="{}{}" value="{}">', PREFIX, field.html_name, value)


@register.filter
def with_short_names(message: object) -> str:
    """Shortens each quoted name, so that a toast stays small and the rest of its sentence is visible."""
    text = str(message)
    if isinstance(text, SafeData):
        return text
    return _QUOTED.sub(lambda name: f"“{Truncator(name[1]).chars(NAME_CHARS)}”", text)
