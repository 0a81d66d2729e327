from django import template

from memory.rules.expiry import written

register = template.Library()
register.filter("expiry", written)
