"""Checks the names that people give to things, and derives the short ids in URLs from them."""

import contextlib
from collections.abc import Container, Iterable
from itertools import count
from uuid import UUID

from django.dispatch import Signal
from django.utils.text import slugify

from accounts.models import NAME_CHARS, Organization
from memory.common.inputs import clean_line

# `memory.core.screening` listens to this and refuses a name with a secret. This app cannot import it.
naming = Signal()


def clean_name(
    value: str, field: str = "name", *, within: Organization | None = None, required: bool = True
) -> str:
    """Validates a name. Text that the organization `within` has marked as not secret is allowed."""
    name = clean_line(value, field, limit=NAME_CHARS, required=required)
    naming.send(None, name=name, field=field, organization=within)
    return name


def is_among(name: str, others: Iterable[str]) -> bool:
    """Whether one of `others` is the same name, in any case or spacing."""
    return any(other.casefold().split() == name.casefold().split() for other in others)


def as_uuid(text: str) -> UUID | None:
    with contextlib.suppress(ValueError):
        return UUID(text)
    return None


def free_short_id(name: str, taken: Container[str], *, fallback: str) -> str:
    stem = slugify(name)[:40].strip("-_")
    # `get_project` would look up a short id that has the form of a UUID by id, and never find it.
    if not stem or as_uuid(stem):
        stem = fallback
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)
