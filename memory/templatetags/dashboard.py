"""The dashboard's template tags and filters. They are built in, so a template needs no `{% load %}`."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from django import template
from django.utils.html import conditional_escape, format_html, format_html_join
from django.utils.safestring import SafeString
from lucide.templatetags.lucide import lucide
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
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
# A page has about 20 icons, and the library would build each one's SVG again for every request.
register.simple_tag(cache(lucide))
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


_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")


@register.filter
def with_code(title: str) -> SafeString:
    """Escapes a title, unless it is HTML already, and shows what it has between backticks as code."""
    return SafeString(_CODE_SPAN.sub(r"<code>\2</code>", conditional_escape(title)))


_MARKUP = re.compile(r"[`|]|\*\*|^ {0,3}(?:[-*+] |\d+[.)] |~~~)", re.MULTILINE)
# Asterisks that touch a word or a slash belong to a formula or a pattern, such as 2**3**4 or **/tests/**.
_BOLD = re.compile(r"(?<![\w/\\*])\*\*(?![\s/.])((?:`[^`]*`|[^*`])+)(?<![\s/\\])\*\*(?![\w/*])")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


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


def _bold(state: StateInline, _: bool) -> bool:
    if not (found := _BOLD.match(state.src, state.pos, state.posMax)):
        return False
    state.push("strong_open", "strong", 1)
    state.tokens += state.md.parseInline(found[1])[0].children or []
    state.push("strong_close", "strong", -1)
    state.pos = found.end()
    return True


def _parser(*rules: str) -> MarkdownIt:
    parser = MarkdownIt("zero", renderer_cls=_Renderer).enable(["backticks", "fence", "list", *rules])
    parser.inline.ruler.push("bold", _bold)
    return parser


_PARSER, _WITHOUT_TABLES = _parser("table"), _parser()


def _has_uneven_table(text: str, tokens: Sequence[Token]) -> bool:
    """Whether a row has more or fewer cells than its header. Markdown would hide the extra ones."""
    lines, columns = re.split(r"\r\n?|\n", text), 0
    for token in tokens:
        columns = 0 if token.type == "table_open" else columns + (token.type == "th_open")
        if token.type == "tr_open" and token.map and columns:
            row = lines[token.map[0]].strip().removeprefix("|").removesuffix("|")
            if len(_CELL_BORDER.split(row)) != columns:
                return True
    return False


@register.filter
def formatted(text: str) -> str:
    """Renders a memory's code, lists, tables and bold text as HTML, for use inside a block element.

    Everything else (`2*3*4`, links, HTML) is shown exactly as agents read it. Text with no markup is returned
    unchanged, for the template to escape.
    """
    return _as_html(text) if _MARKUP.search(text) else text


# Cached because a search renders the list of memories again at each keystroke.
@lru_cache(maxsize=256)
def _as_html(text: str) -> str:
    tokens = _PARSER.parse(text)
    if _has_uneven_table(text, tokens):
        tokens = _WITHOUT_TABLES.parse(text)
    for token in tokens:
        # The content security policy forbids the style attribute that aligns a column.
        token.attrs.pop("style", None)
    # The parser drops content that is nested this deeply, so show the plain text instead.
    if any(token.level >= _PARSER.options["maxNesting"] - 1 for token in tokens):
        return text
    html = _PARSER.renderer.render(tokens, _PARSER.options, {}).strip()
    return format_html('<div class="formatted">{}</div>', SafeString(html))
