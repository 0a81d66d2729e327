import re

from django import template
from django.utils.safestring import SafeData
from django.utils.text import Truncator

register = template.Library()

NAME_CHARS = 60
# A name may hold quotes of its own.
_QUOTED = re.compile("“((?:[^“”]|“[^“”]*”)*)”")


@register.filter
def with_short_names(message: object) -> str:
    """Cuts each quoted name, so that a toast stays small and the rest of its sentence is seen."""
    text = str(message)
    if isinstance(text, SafeData):
        return text
    return _QUOTED.sub(lambda name: f"“{Truncator(name[1]).chars(NAME_CHARS)}”", text)
