"""What the switchers in the bar offer."""

from django import template

from accounts.organizations import organizations_of
from accounts.projects import visible_projects

register = template.Library()
register.simple_tag(organizations_of)
register.simple_tag(visible_projects)
