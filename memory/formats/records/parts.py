"""A text on one subject as the drafts that it takes to hold all of it."""

from collections.abc import Iterator

from memory.common.limits import TITLE_CHARS
from memory.common.text import squeeze
from memory.common.vocabulary import Category
from memory.formats.drafts import Draft
from memory.formats.outline import Outline
from memory.formats.titles import extended, shorten


def in_parts(name: str, text: str, place: str, category: Category | None = None) -> Iterator[Draft]:
    name = squeeze(name)
    title = shorten(name, TITLE_CHARS)
    if title != name or not text.strip():
        text = f"{name}\n\n{text}"
    for part, (_, content) in enumerate(Outline(text).pieces(0, len(text)), 1):
        if part == 1:
            yield Draft(title, content, category, place=place, heading=f"## {title}", section=title)
        else:
            yield Draft(extended(title, f" (part {part})"), content, category, place=place, section=title)
