"""For the few queries that nearly every request makes. The ORM takes five times as long to build one of
them as the database takes to answer it. Write only SQL that SQLite and PostgreSQL read alike.
"""

from collections.abc import Callable, Sized
from datetime import datetime
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model

Row = TypeVar("Row", bound=Model)
Value = str | int | UUID | datetime | None
# Each alias and its model, whose first field is its primary key.
Tables = tuple[tuple[str, type[Model]], ...]
_Builder = Callable[[tuple[Any, ...], Any], Any]


def select(model: type[Row], sql: str, *values: Value) -> list[Row]:
    """Columns that are not the model's become attributes."""
    database = connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        cursor.execute(sql, _adapted(values))
        build = _builder(model, tuple(column[0] for column in cursor.description))
        return [build(row, database) for row in cursor.fetchall()]


def select_joined(tables: Tables, rest: str, *values: Value) -> list[Any]:
    """From the first row, a model for each alias, or None where a join found none. `rest` starts at FROM."""
    database = connections[DEFAULT_DB_ALIAS]
    columns, parts = _joined(tables)
    with database.cursor() as cursor:
        cursor.execute(f"SELECT {columns} {rest}", _adapted(values))
        row = cursor.fetchone()
    return [build(row[part], database) if row and row[part.start] else None for part, build in parts]


@cache
def _joined(tables: Tables) -> tuple[str, list[tuple[slice, _Builder]]]:
    columns: list[str] = []
    parts = []
    for alias, model in tables:
        own = tuple(str(field.column) for field in model._meta.concrete_fields)
        parts.append((slice(len(columns), len(columns) + len(own)), _builder(model, own)))
        columns += [f'{alias}."{column}"' for column in own]
    return ", ".join(columns), parts


@cache
def _builder(model: type[Model], columns: tuple[str, ...]) -> _Builder:
    """`Manager.raw` works this out again for every query, which takes most of its time."""
    fields = [field for field in model._meta.concrete_fields if field.column in columns]
    names, places = [field.attname for field in fields], [columns.index(field.column) for field in fields]
    others = [(name, place) for place, name in enumerate(columns) if place not in places]
    converters = [
        (number, convert, column)
        for number, column in enumerate(field.get_col(model._meta.db_table) for field in fields)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]

    def build(row: tuple[Any, ...], database: Any) -> Model:
        values = [row[place] for place in places]
        for number, convert, column in converters:
            values[number] = convert(values[number], column, database)
        instance = model.from_db(DEFAULT_DB_ALIAS, names, values)
        for name, place in others:
            setattr(instance, name, row[place])
        return instance

    return build


def execute(sql: str, *values: Value) -> list[tuple[Any, ...]]:
    """Rows as the database gives them, so ask only for numbers and text."""
    with connection.cursor() as cursor:
        cursor.execute(sql, _adapted(values))
        return list(cursor.fetchall()) if cursor.description else []


def count_changed(sql: str, *values: Value) -> int:
    """The rows that an UPDATE or a DELETE found."""
    with connection.cursor() as cursor:
        cursor.execute(sql, _adapted(values))
        return int(cursor.rowcount)


def places(values: Sized) -> str:
    """The placeholders of an IN list."""
    return ", ".join(["%s"] * len(values))


def _adapted(values: tuple[Value, ...]) -> list[Any]:
    return [_adapt(value) if isinstance(value, UUID | datetime) else value for value in values]


def _adapt(value: UUID | datetime) -> Any:
    # SQLite stores a UUID as its hex digits, which PostgreSQL reads too.
    return value.hex if isinstance(value, UUID) else connection.ops.adapt_datetimefield_value(value)
