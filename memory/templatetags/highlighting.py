from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from memory.common.text import with_ellipses
from memory.core.search.words.highlights import highlights
from memory.core.search.words.terms import Query

register = template.Library()
register.filter("within", with_ellipses)


@register.filter
def highlight(text: str, query: Query) -> SafeString:
    """The text, escaped, with what the query matched in `<mark>`."""
    pieces = (
        format_html("<mark>{}</mark>", piece) if found else piece for piece, found in highlights(text, query)
    )
    return format_html_join("", "{}", zip(pieces))
