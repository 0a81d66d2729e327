from django import template

from memory.common.expiry import written

register = template.Library()
register.filter("expiry", written)
