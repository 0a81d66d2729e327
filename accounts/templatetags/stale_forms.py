from django import template
from django.forms import BoundField
from django.utils.html import format_html

from accounts.web.stale_forms import PREFIX, stored_value

register = template.Library()


@register.simple_tag
def shown_value(field: BoundField) -> str:
    value = stored_value(field)
    if value is None:
        return ""
    return format_html('<input type="hidden" name="{}{}" value="{}">', PREFIX, field.html_name, value)
