"""Reads two Markdown formats that mark out their own memories.

Claude Code's auto-memory has one file per topic, indexed by MEMORY.md. mem0's plugin exports one file, with
front matter before each memory.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import PurePosixPath

from memory.common.vocabulary import Category
from memory.formats.imports.drafts import Draft, Redactor
from memory.formats.imports.records import Record, in_parts, read_record
from memory.formats.markdown.front_matter import value

_CATEGORIES = {
    "user": Category.USER_PREFERENCES,
    "feedback": Category.FEEDBACK,
    "project": Category.PROJECT,
    "reference": Category.PROJECT,
}
_INDEX_ENTRY = re.compile(
    r"^[ \t]*+(?:[-*+] ++)?\[[^\[\]\n]++\]\((?:\./)?[^():/\n]+\.md\).*+\n?", re.MULTILINE | re.IGNORECASE
)

_FRONT_MATTER = re.compile(r"^--- *+\nid:.*+\n(?:\w++:.*+\n){1,20}+--- *+$", re.MULTILINE)
# Require all of these keys, since the front matter of many other notes also starts with an id.
_MEM0_KEYS = ("created_at", "confidence", "categories")


def index_entries(name: str, text: str) -> list[tuple[int, int]]:
    """Returns the spans of the lines in MEMORY.md that link to a topic file."""
    is_index = PurePosixPath(name).name.lower() == "memory.md"
    return [entry.span() for entry in _INDEX_ENTRY.finditer(text)] if is_index else []


def read_topic(name: str, front: str, text: str) -> Iterator[Draft] | None:
    """Reads an auto-memory topic file, or returns None if it is not one. `text` follows the front matter."""
    title, category = value(front, "name"), _CATEGORIES.get(value(front, "type").lower())
    if not title or not category:
        return None
    description, body = value(front, "description"), text.strip()
    return in_parts(title, body if description in body else f"{description}\n\n{body}", name, category)


def is_mem0_markdown(text: str) -> bool:
    first = _FRONT_MATTER.match(text.lstrip())
    return first is not None and all(f"\n{key}:" in first[0] for key in _MEM0_KEYS)


def read_mem0_markdown(name: str, text: str, redactor: Redactor) -> Iterator[Draft]:
    text = text.lstrip()
    for number, (front, following) in enumerate(pairwise(chain(_FRONT_MATTER.finditer(text), [None])), 1):
        assert front
        body = text[front.end() : following.start() if following else None]
        fields = {"memory": body, "user_id": value(front[0], "user_id")}
        yield read_record(Record(f"{name}, record {number}", fields), redactor)
