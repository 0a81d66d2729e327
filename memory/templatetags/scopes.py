from typing import Any

from django import template

from accounts.projects import visible_projects
from memory.web.scopes import scope_url

register = template.Library()


@register.simple_tag(takes_context=True)
def here(context: template.Context, name: str, **kwargs: Any) -> str:
    """The address of the page `memory:<name>` in the scope being shown."""
    return scope_url(context["scope"], name, **kwargs)


@register.simple_tag(takes_context=True)
def project_names(context: template.Context) -> list[str]:
    return list(visible_projects(context["actor"]).values_list("name", flat=True))
