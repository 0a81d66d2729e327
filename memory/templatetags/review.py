from django import template

from memory.core.review.queue import waiting_count

register = template.Library()
register.simple_tag(waiting_count)
