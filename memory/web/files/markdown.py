"""Rendering untrusted Markdown as HTML that loads nothing and runs no scripts.

A long file is shown one part at a time, so that the cost of a page does not grow with the file.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from time import thread_time

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from memory.formats.markdown.markup import BLOCK_MARK

# Once a part reaches either limit, it ends at the next blank line. At twice the limit, it ends at once.
PART_CHARS = 24_000
PART_LINES = 1_000

_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,})")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")


@dataclass(frozen=True)
class Part:
    """A piece of a file. If it starts inside a code block or table, `lead` has its opening lines."""

    first_line: int
    lines: list[str]
    lead: list[str]

    @property
    def last_line(self) -> int:
        return self.first_line + len(self.lines) - 1


def split(text: str) -> Iterator[Part]:
    lines = text.split("\n")
    start = size = 0
    fence = ""
    table_head: list[str] = []
    lead: list[str] = []
    for index, line in enumerate(lines):
        fullness = max(size / PART_CHARS, (index - start) / PART_LINES)
        if fullness >= 2 or (fullness >= 1 and not fence and not lines[index - 1].strip()):
            yield Part(start + 1, lines[start:index], lead)
            start, size, lead = index, 0, [fence] if fence else table_head
        size += len(line) + 1
        if fence:
            if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                fence = ""
        elif opening := _FENCE.match(line):
            fence, table_head = opening[1], []
        elif not line.strip():
            table_head = []
        elif index and not table_head and _TABLE_RULE.fullmatch(line):
            table_head = lines[index - 1 : index + 1]
    yield Part(start + 1, lines[start:], lead)


MOST_CHARS = 4 * PART_CHARS
MOST_TOKENS = 60_000
MOST_SECONDS = 1.0

# If these match next to a `*` or `_`, it belongs to a formula, name or path and is not emphasis.
_JOINED_BEFORE = re.compile(r"[A-Za-z0-9/\\]\Z")
_JOINED_AFTER = re.compile(r"[./]?[A-Za-z0-9]|[/\\]")
# Matches if the text ends inside a Windows path.
_IN_WINDOWS_PATH = re.compile(r"(?:\b[A-Z]:|(?<!\\)\\[^\W_]\S*)\Z")
_PATH_CHARS = 260


class _TooIntricateError(Exception):
    pass


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://", "mailto:"))


class _Renderer(RendererHTML):
    """markdown-it renders each token by calling the method that is named after the token's type."""

    def image(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        return format_html('<span class="muted">[Image: {}]</span>', tokens[idx].content or "no description")

    def marked_text(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        return format_html("<mark>{}</mark>", tokens[idx].content)

    def fence(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        token = tokens[idx]
        lines = [
            format_html("<mark>{}</mark>", line) if number == token.meta.get("marked") else escape(line)
            for number, line in enumerate(token.content.split("\n"), 1)
        ]
        code = "\n".join(lines)
        return f"<pre{self.renderAttrs(token)}><code>{code}</code></pre>"

    def table_open(self, *_: object) -> str:
        return '<div class="table-scroll" tabindex="0"><table>'

    def table_close(self, *_: object) -> str:
        return "</table></div>"


def _check_cost(state: StateBlock | StateInline, *_: object) -> bool:
    """Stop a parse that takes too long. This is a rule that never matches, so it runs at every step."""
    if len(state.tokens) > MOST_TOKENS or thread_time() > state.env["deadline"]:
        raise _TooIntricateError
    return False


def _keep_escape(state: StateInline, silent: bool) -> bool:
    """Show a backslash or an ampersand as written, where its writer did not mean it as Markdown."""
    text, at = state.src, state.pos
    if text[at] not in "\\&":
        return False
    before, after = text[max(at - _PATH_CHARS, 0) : at], text[at + 1 : at + _PATH_CHARS]
    if state.env.get("converted"):
        # A converter escapes nothing but a mark at the start of a line.
        keep = not (text[at] == "\\" and before[-1:] in ("", "\n") and BLOCK_MARK.match(after))
    else:
        keep = text[at] == "\\" and after[:1] != "\\" and bool(_IN_WINDOWS_PATH.search(before))
    if keep:
        state.pending += "" if silent else text[at]
        state.pos += 1
    return keep


# Link definitions are turned off, because rendering would hide their text although agents still read it.
_PARSER = _Parser("js-default", {"html": False}, renderer_cls=_Renderer).disable("reference")
_PARSER.block.ruler.before("table", "cost", _check_cost)
_PARSER.inline.ruler.before("text", "cost", _check_cost)
_PARSER.inline.ruler.before("escape", "keep_escape", _keep_escape)


def render(part: Part, marked_line: int | None = None, *, converted: bool = False) -> SafeString | None:
    """Render a part as HTML, or return None if it is too large or too slow to render.

    `converted` says that the text comes from a document of another format, such as DOCX.
    """
    source = "\n".join([*part.lead, *part.lines])
    if len(source) > MOST_CHARS:
        return None
    try:
        tokens = _PARSER.parse(source, {"deadline": thread_time() + MOST_SECONDS, "converted": converted})
    except _TooIntricateError:
        return None
    if len(tokens) > MOST_TOKENS:
        return None
    for token in tokens:
        _fit_to_page(token)
    if marked_line:
        _mark(tokens, marked_line - part.first_line + len(part.lead))
    return SafeString(_PARSER.renderer.render(tokens, _PARSER.options, {}))


def _fit_to_page(token: Token) -> None:
    if token.type in ("heading_open", "heading_close"):
        token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
    if token.type == "list_item_open" and token.info:
        # Keep the written number. A browser would count on from the first, and renumber clauses 1, 4 and 9.
        token.attrSet("value", token.info)
    if token.type == "paragraph_open":
        token.attrSet("dir", "auto")
    # The content security policy forbids the style attribute that aligns a column.
    if style := token.attrs.pop("style", None):
        token.attrSet("class", str(style).replace("text-align:", "align-"))
    _keep_literal_marks(token.children or [])
    for child in token.children or ():
        if child.type == "link_open":
            child.attrSet("rel", "noopener noreferrer nofollow")


def _keep_literal_marks(children: Sequence[Token]) -> None:
    """Undo accidental emphasis, so that text such as 2*3*4 and __init__.py shows as it was typed."""

    def text(place: int) -> str:
        return (
            children[place].content if 0 <= place < len(children) and children[place].type == "text" else ""
        )

    opened: list[int] = []
    literal: list[Token] = []
    for end, child in enumerate(children):
        if child.type in ("em_open", "strong_open"):
            opened.append(end)
        elif child.type in ("em_close", "strong_close"):
            start = opened.pop()
            is_name = child.markup[0] == "_" and end == start + 2 and text(start + 1).isidentifier()
            if is_name or _JOINED_BEFORE.match(text(start - 1)[-1:]) or _JOINED_AFTER.match(text(end + 1)):
                literal += [children[start], child]
    for child in literal:
        child.type, child.content = "text", child.markup


def _mark(tokens: Sequence[Token], line: int) -> None:
    """Highlight `line` (counted from 0) and the innermost block around it, or else the next block."""
    blocks = [
        (token, range(*token.map))
        for token in tokens
        if token.map and not token.hidden and token.type not in ("inline", "table_open")
    ]
    holding = [(token, lines) for token, lines in reversed(blocks) if line in lines]
    following = [(token, lines) for token, lines in blocks if lines.start > line]
    for token, lines in (holding or following)[:1]:
        token.attrJoin("class", "marked")
        token.meta["marked"] = line - lines.start
    for token in tokens:
        if token.children and token.map and line in range(*token.map) and "\n" in token.content:
            _mark_words(token.children, line - token.map[0])


def _mark_words(children: Sequence[Token], breaks_before: int) -> None:
    for child in children:
        if child.type in ("softbreak", "hardbreak"):
            breaks_before -= 1
        elif child.type == "text" and breaks_before == 0:
            child.type = "marked_text"
