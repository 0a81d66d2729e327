"""HTML to Markdown."""

import sys

from bs4 import BeautifulSoup, Tag
from lxml import etree  # type: ignore[import-untyped]
from markdownify import ATX, MarkdownConverter

from memory.formats.decoding import decode
from memory.formats.documents.converted import Converted, check_tag_count, check_text_size
from memory.rules.limits import DOCUMENT_BYTES, HTML_TAGS

_NOT_TEXT = {"title", "script", "style", "template", "svg", "img", "video", "audio", "iframe", "object"}
_MOST_SPAN = 1_000
_START_CHARS = 2 * DOCUMENT_BYTES
_NO_SPACES = dict.fromkeys(code for code in range(0x3001) if chr(code).isspace())
# The marks and line ends that Markdown adds to each such element with text, outermost first.
_LEAST_ADDED = {"h1": 3, "h2": 4, "h3": 5, "li": 3, "p": 2}


def convert(name: str, data: bytes) -> Converted:
    check_tag_count(name, data.count(b"<"), HTML_TAGS)
    markup, warnings = decode(name, data, is_html=True)
    # The start of a large file is often enough to refuse it.
    if len(markup) > 2 * _START_CHARS:
        _survey(name, markup[:_START_CHARS])
    page = from_markup(name, markup) if _survey(name, markup) else Converted("")
    return Converted(page.markdown, [*warnings, *page.warnings])


def _survey(name: str, markup: str) -> bool:
    """Whether there may be text. Refuses what would surely fail, by a tree that is far quicker to build."""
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
    etree.strip_elements(root, "td", "th", "pre", "code", with_tail=False)
    for tag, added in _LEAST_ADDED.items():
        size += added * int(root.xpath(f"count(/descendant::{tag}[normalize-space()])"))
        check_text_size(name, size)
        etree.strip_elements(root, tag, with_tail=False)
    return True


def from_markup(name: str, markup: bytes | str) -> Converted:
    page = BeautifulSoup(markup, "lxml")
    for tag in [node for node in page.descendants if isinstance(node, Tag)]:
        if tag.name in _NOT_TEXT:
            tag.extract()
        elif tag.name == "a" and str(tag.get("href")).lower().startswith(("#", "data:", "javascript:")):
            del tag["href"]
    check_text_size(name, sum(len(word) for text in page.strings for word in text.split()))
    # Unescaped, so that a search finds txn_id and a quote matches as it was written.
    converter = _Converter(heading_style=ATX, bullets="-", escape_underscores=False, escape_asterisks=False)
    return Converted(converter.convert_soup(page).replace("\xa0", " "))


class _Converter(MarkdownConverter):
    """The library's own tables put cells in the wrong column after a `rowspan` or a `|`."""

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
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
        """Leaves the text on the cell, for its table to lay out."""
        if "table" not in parent_tags or el.parent is None or el.parent.name != "tr":
            return f"{text} "
        el["markdown"] = " ".join(text.split())
        return ""

    convert_th = convert_td


def _span(cell: Tag, direction: str) -> int:
    value = str(cell.get(direction))
    return max(1, min(int(value[:5]), _MOST_SPAN)) if value.isdecimal() else 1


def _grid(rows: list[Tag]) -> list[list[str]]:
    """A merged cell's text stands in its first place, and the others are empty."""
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
