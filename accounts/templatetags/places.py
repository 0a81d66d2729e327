"""What the switchers in the bar offer."""

from django import template

from accounts.actor import Actor
from accounts.models import Project
from accounts.organizations import organizations_of
from accounts.projects import visible_projects

register = template.Library()
register.simple_tag(organizations_of)


@register.simple_tag
def first_projects(actor: Actor) -> list[Project]:
    """Every page has the switcher, so it lists 50. One more tells that there are others."""
    return list(visible_projects(actor)[:51])
