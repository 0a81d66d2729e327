"""A memory's code and lists, drawn. Every other character stays as agents read it: `2*3*4`, links, HTML."""

import re
from collections.abc import Sequence
from functools import lru_cache

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

register = template.Library()

_MARKUP = re.compile(r"`|^ {0,3}(?:[-*+] |\d+[.)] |~~~)", re.MULTILINE)


class _Renderer(RendererHTML):
    """A method's name is the type of token that it draws."""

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
    """For a block element. Text with no markup comes back as it is, for the template to escape."""
    return _drawn(text) if _MARKUP.search(text) else text


# A list is drawn again at each keystroke of a search.
@lru_cache(maxsize=256)
def _drawn(text: str) -> str:
    tokens = _PARSER.parse(text)
    # The parser drops what is nested deeper than this.
    if any(token.level >= _PARSER.options["maxNesting"] - 1 for token in tokens):
        return text
    html = _PARSER.renderer.render(tokens, _PARSER.options, {}).strip()
    return format_html('<div class="formatted">{}</div>', SafeString(html))
