"""Turns one JSON object, table row or named text into drafts."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple, TypeVar

from memory.common.expiry import read_expiry
from memory.common.limits import CONTENT_CHARS, TITLE_CHARS
from memory.common.refusals import Invalid
from memory.common.text import squeeze
from memory.common.vocabulary import ArchiveReason, Category, Importance, Source, Status
from memory.formats.imports.drafts import Draft, Redactor
from memory.formats.markdown.ignored import COLOUR_CODE
from memory.formats.markdown.outline import Outline
from memory.formats.markdown.titles import extended, opening_words, shorten

CONTENT_FIELDS = ("content", "body", "memory")
# This matches `expiresAt`, mem0's `expiration_date`, and headers such as "Expiry date" or "Valid until".
EXPIRY_FIELD = re.compile(r"(expir(es?|y|ation)|valid.?(until|to))[ _-]?(at|on|in|date|time)?( \(utc\))?")
ARCHIVE_REASON_FIELDS = ("archivereason", "archive_reason", "archive reason")
_USER_CHARS = 100
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_Choice = TypeVar("_Choice", ArchiveReason, Category, Importance, Status)


def _normalized(word: str) -> str:
    return squeeze(word.replace("_", " ").replace("-", " ")).casefold()


_CATEGORIES = {
    _normalized(word): category
    for category in Category
    for word in (category, category.wording.label, category.wording.badge)
}
_IMPORTANCES = {importance.value: importance for importance in Importance}
_STATUSES = {status.value: status for status in (Status.ACTIVE, Status.ARCHIVED)}
_ARCHIVE_REASONS = {reason.value: reason for reason in ArchiveReason}


class Record(NamedTuple):
    """A JSON object or a table row, and its place in the file. The names of `fields` are in lower case."""

    place: str
    fields: Mapping[str, object]

    def text(self, *names: str) -> str:
        """Returns the first of these fields that is not empty."""
        texts = (self.as_text(name, self.fields.get(name)) for name in names)
        return next(filter(None, texts), "")

    def required(self, *names: str) -> str:
        if text := self.text(*names):
            return text
        raise Invalid(f"{self.place}: {names[0]} is missing or empty.")

    def as_text(self, name: str, value: object) -> str:
        if value is None:
            return ""
        if not isinstance(value, str):
            raise Invalid(f"{self.place}: {name} must be text.")
        if found := _UNSTORABLE.search(value):
            raise Invalid(f"{self.place}: {name} holds U+{ord(found[0]):04X}, which is not text.")
        return COLOUR_CODE.sub("", value).replace("\r\n", "\n").replace("\r", "\n").strip()


def read_record(record: Record, redactor: Redactor) -> Draft:
    source = record.fields.get("source")
    if isinstance(source, str) and _normalized(source) == Source.LEARNED:
        raise Invalid(
            f"{record.place}: this is a note that an agent wrote (its source is “learned”), and it would "
            "reach the whole team without review. Import Carryover's JSON export instead, or remove the rows "
            "of notes."
        )
    content = record.required(*CONTENT_FIELDS)
    if len(content) > CONTENT_CHARS:
        raise Invalid(
            f"{record.place}: content has {len(content):,} characters, and the limit is {CONTENT_CHARS:,}. "
            "Shorten it, or divide it among several rows."
        )
    content = redactor.clean(content, record.place)
    title = squeeze(redactor.clean(record.text("title"), record.place))
    section = title
    # `type` is free text. It gives the category if it names one, and otherwise stands in for a missing title.
    subject = redactor.clean(record.text("type"), record.place)
    implied = _CATEGORIES.get(_normalized(subject))
    if not title and not implied:
        title = squeeze(subject.replace("_", " "))
        title = title[:1].upper() + title[1:]
    category, unknown_category = _choice(record, redactor, _CATEGORIES, "category", "kind")
    importance, unknown_importance = _choice(record, redactor, _IMPORTANCES, "importance")
    status, unknown_status = _choice(record, redactor, _STATUSES, "status")
    # Do not assume "active": an unknown status may mean that agents should not get this row.
    if unknown_status:
        known = ", ".join(_STATUSES)
        raise Invalid(
            f"{record.place}: “{unknown_status}” is not a known status. Use one of {known}, or none."
        )
    shown_title = title or opening_words(content)
    if user := _user(record, redactor):
        shown_title = shorten(f"{user}: {shown_title}", TITLE_CHARS)
        section = section and f"{user}: {section}"
        # Name the user in the content too, or two users' equal texts would count as one memory.
        if len(signed := f"{content}\n\n(User: {user})") <= CONTENT_CHARS:
            content = signed
    return Draft(
        shown_title,
        content,
        category=category or implied,
        importance=importance,
        unknown_category="" if implied else unknown_category,
        unknown_importance=unknown_importance,
        status=status or Status.ACTIVE,
        place=record.place,
        heading=title and f"## {title}",
        paths=_patterns(record, redactor, "paths"),
        commands=_patterns(record, redactor, "commands"),
        section=section,
        expires_at=_expiry(record, redactor),
        user=user,
        project=str(record.fields.get("projectid") or ""),
        archive_reason=_choice(record, redactor, _ARCHIVE_REASONS, *ARCHIVE_REASON_FIELDS)[0],
    )


def _user(record: Record, redactor: Redactor) -> str:
    """Returns the user of a mem0 record. In other formats `user_id` is an author's id, and is ignored."""
    # The second name is `userId` in lower case, for files that were written in JavaScript.
    given = record.fields.get("user_id", record.fields.get("userid")) if "memory" in record.fields else None
    # The JSON reader makes every number a float.
    text = f"{given:.0f}" if isinstance(given, float) else record.as_text("user_id", given)
    return shorten(squeeze(redactor.clean(text, record.place)), _USER_CHARS) if text else ""


def _expiry(record: Record, redactor: Redactor) -> datetime | None:
    for name in filter(EXPIRY_FIELD.fullmatch, record.fields):
        if given := record.text(name):
            shown = shorten(squeeze(redactor.clean(given, record.place)), 40)
            return read_expiry(given, f"{record.place}: {name} “{shown}”")
    metadata = record.fields.get("metadata")
    return _expiry(Record(record.place, metadata), redactor) if isinstance(metadata, dict) else None


def _patterns(record: Record, redactor: Redactor, name: str) -> tuple[str, ...]:
    """Reads `paths` or `commands`, which is a list or a text with one pattern on each line."""
    given = record.fields.get(name)
    texts = [record.as_text(name, item) for item in (given if isinstance(given, list) else [given])]
    return tuple(redactor.clean("\n".join(texts), record.place).splitlines())


def _choice(
    record: Record, redactor: Redactor, words: Mapping[str, _Choice], *names: str
) -> tuple[_Choice | None, str]:
    """Looks a field up in `words`. Returns (the value, "") if it is known, or else (None, the text)."""
    given = record.text(*names)
    if given and _normalized(given) not in words:
        return None, shorten(squeeze(redactor.clean(given, record.place)), 40)
    return words.get(_normalized(given)), ""


def in_parts(name: str, text: str, place: str, category: Category | None = None) -> Iterator[Draft]:
    """Yields one draft for a named text, or several numbered ones if it is too long for a memory."""
    name = squeeze(name)
    title = shorten(name, TITLE_CHARS)
    if title != name or not text.strip():
        text = f"{name}\n\n{text}"
    for part, (_, content) in enumerate(Outline(text).pieces(0, len(text)), 1):
        if part == 1:
            yield Draft(title, content, category, place=place, heading=f"## {title}", section=title)
        else:
            yield Draft(extended(title, f" (part {part})"), content, category, place=place, section=title)
