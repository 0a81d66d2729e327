"""HTML to Markdown."""

from bs4 import BeautifulSoup, Tag
from markdownify import ATX, MarkdownConverter

from memory.formats.documents.converted import Converted, check_text_size

_NOT_TEXT = {"title", "script", "style", "template", "svg", "img", "video", "audio", "iframe", "object"}


def convert(name: str, data: bytes | str) -> Converted:
    page = BeautifulSoup(data, "lxml")
    for tag in [node for node in page.descendants if isinstance(node, Tag)]:
        if tag.name in _NOT_TEXT:
            tag.extract()
        elif tag.name == "a" and str(tag.get("href")).lower().startswith(("#", "data:", "javascript:")):
            del tag["href"]
    check_text_size(name, sum(len(word) for text in page.strings for word in text.split()))
    # Unescaped, so that a search finds txn_id and a quote matches as it was written.
    converter = MarkdownConverter(
        heading_style=ATX,
        bullets="-",
        escape_underscores=False,
        escape_asterisks=False,
        table_infer_header=True,
    )
    return Converted(converter.convert_soup(page).replace("\xa0", " "))
