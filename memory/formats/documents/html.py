"""Converts HTML to Markdown with markdownify, and corrects the cases in which that would lose meaning."""

import re
import sys
from collections import Counter
from collections.abc import Callable

from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector
from bs4.element import NavigableString
from lxml import etree  # type: ignore[import-untyped]
from markdownify import ATX, MarkdownConverter

from memory.common.limits import DOCUMENT_BYTES, HTML_TAGS
from memory.formats.decoding import decode
from memory.formats.documents import equations
from memory.formats.documents.converted import Converted, check_tag_count, check_text_size, left_out
from memory.formats.documents.numbering import as_int, html_letters, roman
from memory.formats.markdown.markup import BLOCK_MARK, HIDDEN, code_block

_NOT_TEXT = {"title", "script", "style", "template", "svg", "img", "video", "audio", "iframe", "object"}
_UNREADABLE = {
    **dict.fromkeys(("img", "svg", "canvas"), "pictures"),
    **dict.fromkeys(("video", "audio"), "recordings"),
    **dict.fromkeys(("iframe", "object", "embed"), "embedded pages and objects"),
}
_NUMERALS: dict[str, Callable[[int], str]] = {"a": html_letters, "i": roman}
_SUP_OR_SUB = re.compile(r"vertical-align\s*:\s*(sup|sub)", re.IGNORECASE)
_STRUCK_OUT = re.compile(r"text-decoration(?:-line)?\s*:[^;]{0,100}line-through", re.IGNORECASE)
_SPACES_KEPT = re.compile(r"white-space\s*:\s*pre(-wrap)?(?![\w-])", re.IGNORECASE)
# These superscripts are not exponents: a footnote's mark, a trade mark, or the end of "1st".
_NOT_AN_EXPONENT = re.compile(r"\[.*|[®™©°*†‡]+|TM")
_ORDINAL = re.compile(r"\d(?:st|nd|rd|th|er|re|ème|º|ª)")
_HIDDEN_AT_LINE_START = re.compile(rf"^((?:[ >]|- |\d+\. )*+){HIDDEN}", re.MULTILINE)
_MAX_SPAN = 1_000
_PRECHECKED_CHARS = 2 * DOCUMENT_BYTES
_NO_SPACES = dict.fromkeys(code for code in range(0x3001) if chr(code).isspace())
# The least number of characters that Markdown adds for each of these elements, outermost first.
_MIN_MARKUP_CHARS = {"h1": 3, "h2": 4, "h3": 5, "li": 3, "p": 2}


def convert(name: str, data: bytes) -> Converted:
    check_tag_count(name, data.count(b"<"), HTML_TAGS)
    markup = decode(name, data, _declared_encoding(data))
    # The start of a large file is often enough to refuse it.
    if len(markup) > 2 * _PRECHECKED_CHARS:
        _precheck(name, markup[:_PRECHECKED_CHARS])
    return from_markup(name, markup) if _precheck(name, markup) else Converted("")


def _declared_encoding(data: bytes) -> str:
    """Returns the charset that the page declares, if it is known and could have written `<meta` in ASCII."""
    declared = EncodingDetector.find_declared_encoding(data, is_html=True) or ""
    try:
        return declared if b"<meta".decode(declared) == "<meta" else ""
    except (LookupError, ValueError):
        return ""


def _precheck(name: str, markup: str) -> bool:
    """Quickly refuses a page that is too deep or too long. Returns False if it surely has no text."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if root is None:
        return True
    etree.strip_elements(root, *_NOT_TEXT, with_tail=False)
    # The converter calls itself twice for each level.
    if root.xpath(f"boolean({'/*' * (sys.getrecursionlimit() // 2)})"):
        raise RecursionError
    size = len(str(root.xpath("string()")).translate(_NO_SPACES))
    check_text_size(name, size)
    # The parser gives up at great depth, and the text may come after that.
    if not size and not root.xpath("boolean(//hr)"):
        return bool(parser.error_log.filter_from_fatals())
    # Add the markers that Markdown will need. Table cells and code get none.
    etree.strip_elements(root, "td", "th", "pre", "code", with_tail=False)
    for tag, added in _MIN_MARKUP_CHARS.items():
        size += added * int(root.xpath(f"count(/descendant::{tag}[normalize-space()])"))
        check_text_size(name, size)
        etree.strip_elements(root, tag, with_tail=False)
    return True


def from_markup(name: str, markup: bytes | str) -> Converted:
    page = BeautifulSoup(markup, "lxml")
    unreadable: Counter[str] = Counter()
    # Go backwards, so that an element is rewritten after its children.
    for tag in reversed([node for node in page.descendants if isinstance(node, Tag)]):
        if tag.name == "strike" or _STRUCK_OUT.search(str(tag.get("style", ""))):
            _strike_out(page, tag)
        _rewrite(tag)
        if tag.name in _UNREADABLE:
            unreadable[_UNREADABLE[tag.name]] += 1
        if tag.name in _NOT_TEXT:
            tag.extract()
    # Do not escape "_" and "*", so that a search finds txn_id and quotes match the original.
    converter = _Converter(heading_style=ATX, bullets="-", escape_underscores=False, escape_asterisks=False)
    markdown = _HIDDEN_AT_LINE_START.sub(r"\1\\", converter.convert_soup(page)).replace(HIDDEN, "")
    return Converted(markdown.replace("\xa0", " "), left_out(name, unreadable))


def _rewrite(tag: Tag) -> None:
    """Rewrites an element whose meaning markdownify would lose, such as an equation or a list number."""
    classes = tag.get_attribute_list("class") if "class" in tag.attrs else []
    if tag.name in ("a", "b", "strong", "i", "em", "s") and tag.string and tag.string.isspace():
        # The converter would drop it, and join the words on each side.
        tag.name = "span"
    elif tag.name == "a" and str(tag.get("href")).lower().startswith(("#", "data:", "javascript:")):
        del tag["href"]
    elif tag.name == "ol":
        _number_items(tag)
    elif tag.name == "math":
        _replace_with_text(tag, equations.one_line(equations.from_mathml(tag)))
    elif tag.name == "script" and str(tag.get("type")).startswith("math/tex"):
        _replace_with_text(tag, str(tag.string or ""))
    elif tag.name == "img" and tag.get("alt") and {"math", "latex", "equation"} & set(classes):
        _replace_with_text(tag, str(tag["alt"]))
    elif "katex-html" in classes:
        # KaTeX writes each equation twice, as HTML and as MathML. Keep only the MathML.
        if tag.find_previous_sibling(class_="katex-mathml"):
            tag.clear()
    elif tag.name == "code" and tag.find("br") and tag.parent and tag.parent.name != "pre":
        tag.name = "pre"
    elif style := str(tag.get("style", "")):
        if tag.name == "span" and (raised := _SUP_OR_SUB.search(style)):
            tag.name = raised[1].lower()
        elif tag.name in ("div", "p", "code") and (kept := _SPACES_KEPT.search(style)):
            is_block = tag.name != "code" and not kept[1]
            if is_block or re.search(r"\n[ \t]+\S", tag.get_text()):
                tag.name = "pre"


def _strike_out(page: BeautifulSoup, tag: Tag) -> None:
    """Wraps the text in <s>. markdownify ignores other ways to strike out, so the text would look valid."""
    for text in tag.find_all(string=True):
        if text.strip() and not text.find_parent(["s", "del"]):
            text.wrap(page.new_tag("s"))


def _replace_with_text(tag: Tag, text: str) -> None:
    tag.name = "div" if tag.get("display") == "block" else "span"
    tag.string = text


def _number_items(ordered: Tag) -> None:
    """Stores each item's Markdown marker on it. A lettered item gets a bullet and then its letter."""
    items = [item for item in ordered.children if isinstance(item, Tag) and item.name == "li"]
    step = -1 if ordered.has_attr("reversed") else 1
    number = as_int(ordered.get("start"), len(items) if step < 0 else 1)
    for item in items:
        number = as_int(item.get("value"), number)
        form = str(item.get("type") or ordered.get("type"))
        if spell := _NUMERALS.get(form.lower()):
            item["markdown"] = f"- {spell(number).upper() if form.isupper() else spell(number)}."
        else:
            item["markdown"] = "-" if form == "disc" else f"{number}."
        number += step


def _beside(node: Tag, direction: str) -> str:
    """Returns the text just before or after an element, looking outside any bold or italics around it."""
    while getattr(node, direction) is None and node.parent and node.parent.name in ("b", "strong", "i", "em"):
        node = node.parent
    sibling = getattr(node, direction)
    return str(sibling.get_text()) if sibling else ""


def _sup_or_sub(mark: str, el: Tag, text: str) -> str:
    """Writes a superscript or subscript after `^` or `_`, in parentheses if its end would be unclear."""
    inner = text.strip()
    if not inner:
        return text
    ends_word = text[-1].isspace() or not _beside(el, "next_sibling")[:1].isalnum()
    if not ends_word:
        inner = f"({inner})"
    elif not re.fullmatch(r"[-−+]\d+", inner):
        inner = equations.term(inner)
    return mark + inner + " " * text[-1].isspace()


class _Converter(MarkdownConverter):
    def process_text(self, el: NavigableString, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return str(el)
        text = str(super().process_text(el, parent_tags))  # type: ignore[misc]
        # A mark such as "#" needs a backslash only if it starts a line, which is known once all is converted.
        return BLOCK_MARK.sub(HIDDEN, text) if parent_tags.isdisjoint(("code", "sub", "sup")) else text

    def convert_input(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if str(el.get("type")).lower() not in ("checkbox", "radio"):
            return text
        space = "" if _beside(el, "next_sibling")[:1].isspace() else " "
        return ("[x]" if el.has_attr("checked") else "[ ]") + space

    def convert_option(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f" {'[x]' if el.has_attr('selected') else '[ ]'} {text.strip()}"

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        plain = el.get_text().strip()
        if _NOT_AN_EXPONENT.fullmatch(plain) or _ORDINAL.fullmatch(
            _beside(el, "previous_sibling")[-1:] + plain
        ):
            return text
        return _sup_or_sub("^", el, text)

    def convert_sub(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # Write CO2 and H2O without an underscore, since that is what people search for.
        if text.isdecimal() and _beside(el, "previous_sibling")[-1:].isupper():
            return text
        return _sup_or_sub("_", el, text)

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if not text.strip():
            return "\n"
        marker = str(el.get("markdown", "-")) if el.parent and el.parent.name == "ol" else "-"
        first, *rest = text.strip().split("\n")
        indent = " " * (len(marker.partition(" ")[0]) + 1)
        return "\n".join([f"{marker} {first}", *(line and indent + line for line in rest), ""])

    def convert_ol(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # In Markdown, only a list that starts at 1 may follow a line of text at once.
        gap = "\n" if "li" in parent_tags and not text.startswith(("1.", "-")) else ""
        return gap + str(super().convert_ol(el, text, parent_tags))  # type: ignore[misc]

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags or not text.strip():
            return text
        if "_inline" in parent_tags:
            return f" {text} "
        code = re.sub(r"\A\s*\n", "", text.rstrip())
        return f"\n\n{code_block(code)}\n\n"

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return ("\n" if "pre" in parent_tags else " " if "_inline" in parent_tags else "  \n") + text

    def convert_div(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Replaces markdownify's method, which strips the indentation from lines of code."""
        if "pre" in parent_tags:
            return text.removesuffix("\n") + "\n"
        if "_inline" in parent_tags:
            return f" {text.strip()} "
        text = text.rstrip().lstrip(" \t\r\n")
        return f"\n\n{text}\n\n" if text else ""

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Replaces markdownify's method, which misplaces cells after a `rowspan` or a vertical bar."""
        rows = _grid([row for row in el.find_all("tr") if row.find_parent("table") is el])
        if "td" in parent_tags or "th" in parent_tags or not rows:
            return " ".join([text, *(cell for row in rows for cell in row), ""])
        width = max(map(len, rows))
        header = rows[0] + [""] * (width - len(rows[0]))
        lines = [
            " | ".join(c.replace("|", r"\|") for c in row) for row in [header, ["---"] * width, *rows[1:]]
        ]
        return f"\n\n{text.strip()}\n\n" + "".join(f"| {line} |\n" for line in lines) + "\n"

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Stores the cell's text on its element, where `convert_table` reads it."""
        if "table" not in parent_tags or el.parent is None or el.parent.name != "tr":
            return f"{text} "
        el["markdown"] = " ".join(text.split())
        return ""

    convert_th = convert_td


def _span(cell: Tag, direction: str) -> int:
    value = str(cell.get(direction))
    return max(1, min(int(value[:5]), _MAX_SPAN)) if value.isdecimal() else 1


def _grid(rows: list[Tag]) -> list[list[str]]:
    """Returns the cells' texts by row. A merged cell's text goes in its first position only."""
    grid = []
    covered_until: dict[int, int] = {}
    for index, row in enumerate(rows):
        texts: list[str] = []
        for cell in row.children:
            if isinstance(cell, Tag) and cell.name in ("td", "th"):
                while covered_until.get(len(texts), 0) > index:
                    texts.append("")
                for text in [str(cell["markdown"]), *[""] * (_span(cell, "colspan") - 1)]:
                    covered_until[len(texts)] = index + _span(cell, "rowspan")
                    texts.append(text)
        if any(texts):
            grid.append(texts)
    return grid
