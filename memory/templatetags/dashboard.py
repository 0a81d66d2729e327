"""The dashboard's template tags and filters. They are built in, so a template needs no `{% load %}`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from accounts.projects import visible_projects
from memory.common.expiry import written
from memory.common.text import with_ellipses
from memory.core.first_steps import first_steps
from memory.core.review.tally import waiting_total
from memory.core.search.words.excerpts import highlights
from memory.core.search.words.terms import SearchQuery
from memory.web.scopes import scope_url

register = template.Library()
register.simple_tag(first_steps)
register.simple_tag(waiting_total)
register.filter("expiry", written)
register.filter("within", with_ellipses)


@register.simple_tag(takes_context=True)
def here(context: template.Context, name: str, **kwargs: Any) -> str:
    """The address of the page `memory:<name>` in the scope being shown."""
    return scope_url(context["scope"], name, **kwargs)


@register.simple_tag(takes_context=True)
def project_names(context: template.Context) -> list[str]:
    return list(visible_projects(context["actor"]).values_list("name", flat=True))


@register.filter
def highlight(text: str, query: SearchQuery) -> SafeString:
    """The text, escaped, with what the query matched in `<mark>`."""
    pieces = (
        format_html("<mark>{}</mark>", piece) if found else piece for piece, found in highlights(text, query)
    )
    return format_html_join("", "{}", zip(pieces))


_MARKUP = re.compile(r"`|^ {0,3}(?:[-*+] |\d+[.)] |~~~)", re.MULTILINE)


class _Renderer(RendererHTML):
    """markdown-it calls the method that is named after the type of each token."""

    def fence(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        # What follows the opening fence is shown too, because agents read it.
        info, code = tokens[idx].info.strip(), tokens[idx].content.removesuffix("\n")
        label = format_html("<small>{}</small>\n", info) if info else ""
        return format_html("<pre>{}<code>{}</code></pre>", label, code)

    def list_item_open(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        number = tokens[idx].info
        return format_html('<li value="{}">', number) if number else "<li>"


_PARSER = MarkdownIt("zero", renderer_cls=_Renderer).enable(["backticks", "fence", "list"])


@register.filter
def formatted(text: str) -> str:
    """Renders a memory's code and lists as HTML, for use inside a block element.

    Everything else (`2*3*4`, links, HTML) is shown exactly as agents read it. Text with no markup is returned
    unchanged, for the template to escape.
    """
    return _as_html(text) if _MARKUP.search(text) else text


# Cached because a search renders the list of memories again at each keystroke.
@lru_cache(maxsize=256)
def _as_html(text: str) -> str:
    tokens = _PARSER.parse(text)
    # The parser drops content that is nested this deeply, so show the plain text instead.
    if any(token.level >= _PARSER.options["maxNesting"] - 1 for token in tokens):
        return text
    html = _PARSER.renderer.render(tokens, _PARSER.options, {}).strip()
    return format_html('<div class="formatted">{}</div>', SafeString(html))
