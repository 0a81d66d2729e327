"""Claude Code's auto-memory folder: a file per topic, and MEMORY.md as their index."""

import re
from collections.abc import Iterator

from memory.formats.drafts import Draft
from memory.formats.outline import Outline, body_line
from memory.formats.records.parts import in_parts
from memory.rules.limits import CONTENT_CHARS
from memory.rules.text import squeeze
from memory.rules.vocabulary import Category

_CATEGORIES = {
    "user": Category.USER_PREFERENCES,
    "feedback": Category.FEEDBACK,
    "project": Category.PROJECT,
    "reference": Category.PROJECT,
}
_INDEX_ENTRY = re.compile(
    r"^[ \t]*+(?:[-*+] ++)?\[[^\[\]\n]++\]\((?:\./)?[^():/\n]+\.md\).*+\n?", re.MULTILINE | re.IGNORECASE
)


def index_entries(name: str, text: str) -> list[tuple[int, int]]:
    """The lines of MEMORY.md that point to a topic file."""
    return [entry.span() for entry in _INDEX_ENTRY.finditer(text)] if name.lower() == "memory.md" else []


def has_only_headings(text: str) -> bool:
    return not body_line(6).search(text)


def read_topic(name: str, text: str) -> Iterator[Draft] | None:
    """None for any other Markdown."""
    end = Outline(text).front_matter_end
    front_matter = text[:end] if end <= CONTENT_CHARS else ""
    title, category = _value(front_matter, "name"), _CATEGORIES.get(_value(front_matter, "type").lower())
    if not title or not category:
        return None
    description, body = _value(front_matter, "description"), text[end:].strip()
    return in_parts(title, body if description in body else f"{description}\n\n{body}", name, category)


def _value(front_matter: str, key: str) -> str:
    """At any depth, as `type` may stand under `metadata`. Not by a YAML parser: many files are not valid."""
    found = re.search(rf"^( *+){key}:(.*+(?:\n++\1 .*+)*+)", front_matter, re.MULTILINE | re.IGNORECASE)
    value = squeeze(re.sub(r"\A *[>|][+-]? *\n", "", found[2])) if found else ""
    if re.fullmatch(r'"(?:[^"\\]|\\.)*+"', value):
        return re.sub(r'\\(["\\])', r"\1", value[1:-1])
    if re.fullmatch("'(?:[^']|'')*+'", value):
        return value[1:-1].replace("''", "'")
    return value
