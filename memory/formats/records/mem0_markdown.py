"""The Markdown that mem0's plugin exports: front matter and a text for each memory, one after another."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from memory.formats.drafts import Draft
from memory.formats.front_matter import value
from memory.formats.records.record import Record, read_record
from memory.formats.redaction import Redactor

_FRONT_MATTER = re.compile(r"^--- *+\nid:.*+\n(?:\w++:.*+\n){1,20}+--- *+$", re.MULTILINE)
# Many other notes start with an id and a date.
_TELLING_KEYS = ("created_at", "confidence", "categories")


def is_mem0_markdown(text: str) -> bool:
    first = _FRONT_MATTER.match(text.lstrip())
    return first is not None and all(f"\n{key}:" in first[0] for key in _TELLING_KEYS)


def read_mem0_markdown(name: str, text: str, redactor: Redactor) -> Iterator[Draft]:
    text = text.lstrip()
    for number, (front, following) in enumerate(pairwise(chain(_FRONT_MATTER.finditer(text), [None])), 1):
        assert front
        body = text[front.end() : following.start() if following else None]
        fields = {"memory": body, "user_id": value(front[0], "user_id")}
        yield read_record(Record(f"{name}, record {number}", fields), redactor)
