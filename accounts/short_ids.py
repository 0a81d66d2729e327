"""The readable ids of organizations and projects."""

import contextlib
from collections.abc import Container
from itertools import count
from uuid import UUID

from django.utils.text import slugify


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
