"""Validates and redacts the values of an export, and names the row of any value that is refused."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import Any, TypeVar

from django.utils import timezone

from accounts.actor import Door
from memory.common import limits
from memory.common.inputs import clean_choice, clean_line, clean_text
from memory.common.refusals import Invalid, Refusal
from memory.common.secrets import find_secrets
from memory.common.text import squeeze
from memory.formats.export.shape import Record, Versioned
from memory.formats.imports.drafts import Redactor

Item = TypeVar("Item")

_SIGNATURE_CHARS = 500
_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
_CLOCK_SKEW = timedelta(days=1)


class Screen(Redactor):
    """Cleans values while it keeps track of the position in the export, such as `memories[3]`."""

    def __init__(self, name: str, allowed: set[str]) -> None:
        super().__init__(name, allowed)
        self._steps: list[str] = []
        self._latest = timezone.now() + _CLOCK_SKEW

    @property
    def place(self) -> str:
        return ", ".join(filter(None, [self._name, ".".join(self._steps)]))

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Prefixes any refusal raised inside the block with the position of the current row."""
        try:
            yield
        except Refusal as refusal:
            raise Invalid(f"{self.place}: {refusal.message}", field="file") from None

    def each(self, name: str, rows: Sequence[Item]) -> Iterator[Item]:
        """Yields the rows of the list `name`, and keeps `place` pointing at the current one."""
        for index, row in enumerate(rows):
            self._steps.append(f"{name}[{index}]")
            yield row
            self._steps.pop()

    def redacted(self, text: str, field: str) -> str:
        return self.clean(text, self.place, f" in the {field}")

    def text(
        self, value: str, field: str, limit: int = limits.CONTENT_CHARS, *, required: bool = True
    ) -> str:
        text = self.redacted(clean_text(value, field, limit=limit, required=required), field)
        # Check the length again, since "[redacted]" can be longer than the secret.
        return clean_text(text, field, limit=limit, required=required)

    def line(self, value: str, field: str, limit: int, *, required: bool = True) -> str:
        return clean_line(
            self.text(value, field, limit, required=required), field, limit=limit, required=required
        )

    def label(self, value: str, field: str, limit: int = _SIGNATURE_CHARS) -> str:
        """Cleans a name, such as an author's. One from an identity provider may be blank or span lines."""
        text = clean_text(value, field, limit=limit, required=False)
        line = squeeze(text) if len(text.splitlines()) > 1 else text
        # Cut it to the limit, since "[redacted]" can be longer than the secret.
        return self.redacted(line, field)[:limit]

    def time(self, value: datetime, field: str) -> datetime:
        """Refuses a time in the future, which would keep a memory from ever being pruned or reviewed."""
        if not _EARLIEST <= value <= self._latest:
            raise Invalid(f"{field} must be a time between 1970 and now.")
        return value.astimezone(UTC)

    def authorship(self, author: str, run: str, created_at: datetime) -> dict[str, Any]:
        return {
            "author": self.label(author, "author"),
            "run": self.label(run, "run", limits.RUN_CHARS),
            "created_at": self.time(created_at, "createdAt"),
        }

    def signature(self, record: Versioned) -> dict[str, Any]:
        """Returns the fields that say who wrote this version, when, and through which interface."""
        return {
            "version": record.version,
            "editor": self.label(record.editor, "editor"),
            "door": clean_choice(record.door, "door", Door).value,
            "updated_at": self.time(record.updated_at, "updatedAt"),
        }


def fingerprints_in(value: object) -> set[str]:
    """Returns the fingerprint of everything that looks like a secret in a part of an export."""
    match value:
        case str():
            return {secret.fingerprint for secret in find_secrets(value)}
        case Record():
            return fingerprints_in(vars(value))
        case dict():
            return fingerprints_in([*value.values()])
        case list():
            return {fingerprint for item in value for fingerprint in fingerprints_in(item)}
    return set()


def check_history(revisions: Sequence[Versioned], current: Versioned) -> None:
    if any(earlier.version >= later.version for earlier, later in pairwise([*revisions, current])):
        raise Invalid("The versions of its revisions must rise, and stay below its own.")
