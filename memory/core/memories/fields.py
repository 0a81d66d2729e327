"""The one list of the fields that a writer gives a memory, and how each is checked."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from memory.common import limits
from memory.common.expiry import clean_expiry
from memory.common.globs import clean_patterns
from memory.common.inputs import clean_choice, clean_commands, clean_line, clean_text
from memory.common.text import title_from
from memory.common.vocabulary import Category, Importance
from memory.core.snapshot.entry import Entry
from memory.formats.markdown.titles import opening_words
from memory.models import Fact, Memory

Fields = dict[str, Any]

_CLEANERS: dict[str, Callable[[Any, str], Any]] = {
    "category": lambda value, name: clean_choice(value, name, Category).value,
    "importance": lambda value, name: clean_choice(value, name, Importance).value,
    "title": lambda value, name: clean_line(value, name, limit=limits.TITLE_CHARS),
    "content": lambda value, name: clean_text(value, name, limit=limits.CONTENT_CHARS),
    "paths": clean_patterns,
    "commands": clean_commands,
    "expires_at": clean_expiry,
}
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n")

EDITABLE = tuple(_CLEANERS)
# The fields that a revision stores, and that Undo restores.
VERSIONED = (*EDITABLE, "source")
# The fields that are checked for secrets.
TEXTS = ("title", "content", "paths", "commands")


def clean_fields(**given: Any) -> Fields:
    """Validate the given fields and return them as they will be stored. None means not given."""
    names = sorted(given, key=EDITABLE.index)
    return {name: _CLEANERS[name](given[name], name) for name in names if given[name] is not None}


def fields_of(fact: Fact, names: Iterable[str] = EDITABLE) -> Fields:
    return {name: getattr(fact, name) for name in names}


def texts_in(fields: Mapping[str, Any]) -> dict[str, str]:
    return {name: as_text(fields[name]) for name in TEXTS if name in fields}


def as_text(value: str | Sequence[str]) -> str:
    """A field's value as text. A list of patterns has one on each line."""
    return value if isinstance(value, str) else "\n".join(value)


def joined_commands(facts: Sequence[Fact | Entry]) -> Fields:
    """The fields that give the first of these the `commands` of all. Empty if it already has them."""
    commands = list(dict.fromkeys(pattern for fact in facts for pattern in fact.commands))
    return {"commands": commands} if len(commands) > len(facts[0].commands) else {}


def joined_patterns(notes: Sequence[Fact | Entry]) -> Fields:
    """Like `joined_commands`, but for `paths` too. If any applies everywhere, so does the result."""
    paths = [pattern for note in notes for pattern in note.paths] if all(n.paths for n in notes) else []
    is_wider = set(paths) != set(notes[0].paths)
    return joined_commands(notes) | ({"paths": list(dict.fromkeys(paths))} if is_wider else {})


def retitled(fact: Fact, fields: Fields) -> Fields:
    """If the title was generated from the old content and was not edited, generate it from the new."""
    if "content" not in fields or fields.get("title", fact.title) != fact.title:
        return fields
    if fact.title == title_from(fact.content):
        return fields | {"title": title_from(fields["content"])}
    # An import names a section that has no heading by its first sentence.
    if isinstance(fact, Memory) and fact.origin and fact.title == opening_words(fact.content):
        return fields | {"title": opening_words(fields["content"]) or title_from(fields["content"])}
    return fields


def title_after_correction(title: str, correction: str) -> str:
    """Keep the old title if the correction contains it as a sentence. Otherwise generate a new one.

    It is not enough that they share words: "Use npm" shares all of its words with "Use pnpm, never npm".
    """
    return title if _sentences(title) <= _sentences(correction) else title_from(correction)


def _sentences(text: str) -> set[str]:
    return {sentence.strip().casefold() for sentence in _SENTENCE_END.split(text)} - {""}
