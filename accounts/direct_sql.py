"""For the few queries that nearly every request makes. The ORM takes five times as long to build one of
them as the database takes to answer it. Write only SQL that SQLite and PostgreSQL read alike.
"""

from collections.abc import Sized
from typing import Any, TypeVar
from uuid import UUID

from django.db import connection
from django.db.models import Model

Row = TypeVar("Row", bound=Model)
Value = str | int | UUID


def select(model: type[Row], sql: str, *values: Value) -> list[Row]:
    """Columns that are not the model's become attributes."""
    return list(model._default_manager.raw(sql, _adapted(values)))


def execute(sql: str, *values: Value) -> list[tuple[Any, ...]]:
    """Rows as the database gives them, so ask only for numbers and text."""
    with connection.cursor() as cursor:
        cursor.execute(sql, _adapted(values))
        return list(cursor.fetchall()) if cursor.description else []


def places(values: Sized) -> str:
    """The placeholders of an IN list."""
    return ", ".join(["%s"] * len(values))


def _adapted(values: tuple[Value, ...]) -> list[str | int]:
    # SQLite stores a UUID as its hex digits, which PostgreSQL reads too.
    return [value.hex if isinstance(value, UUID) else value for value in values]
