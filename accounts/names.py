"""Checks the names that people give to things, and derives the short ids in URLs from them."""

import contextlib
from collections.abc import Container
from itertools import count
from uuid import UUID

from django.dispatch import Signal
from django.utils.text import slugify

from accounts.models import NAME_CHARS, Organization
from memory.common.inputs import clean_line

# What a secret looks like is known above this package: `memory.core.screening` answers by refusing one.
naming = Signal()


def clean_name(
    value: str, field: str = "name", *, within: Organization | None = None, required: bool = True
) -> str:
    """`within` is the organization whose word on what is no secret counts."""
    name = clean_line(value, field, limit=NAME_CHARS, required=required)
    naming.send(None, name=name, field=field, organization=within)
    return name


def as_uuid(text: str) -> UUID | None:
    with contextlib.suppress(ValueError):
        return UUID(text)
    return None


def free_short_id(name: str, taken: Container[str], *, fallback: str) -> str:
    stem = slugify(name)[:40].strip("-_")
    # A short id that reads as a UUID could never be looked up.
    if not stem or as_uuid(stem):
        stem = fallback
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)
