from django import template

from memory.core.first_steps import first_steps

register = template.Library()
register.simple_tag(first_steps)
