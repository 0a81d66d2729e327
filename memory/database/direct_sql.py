"""Runs hand-written SQL, for the few statements that nearly every request makes. Use the ORM for the rest.

The ORM takes about twice as long over an insert, and at least five times as long over a read, as
`python -m tests.bench.direct_sql` shows. Write only SQL that means the same in SQLite and PostgreSQL.
"""

from collections.abc import Callable, Iterator, Sequence, Sized
from datetime import datetime
from functools import cache
from itertools import chain, islice
from operator import attrgetter
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model

Row = TypeVar("Row", bound=Model)
Value = str | int | UUID | datetime | None
# Pairs of a table's alias in the SQL and its model. The model's first field must be its primary key.
Tables = tuple[tuple[str, type[Model]], ...]
# Turns a row and its database connection into a model instance.
_Builder = Callable[[tuple[Any, ...], Any], Any]

# SQLite allows 32,766 parameters in a statement.
_VALUES_PER_INSERT = 5_000


def select(model: type[Row], sql: str, *values: Value) -> list[Row]:
    """Returns the rows as model instances. Any extra column becomes an attribute of the instance."""
    database = connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        cursor.execute(sql, _adapted(values))
        build = _builder(model, tuple(column[0] for column in cursor.description))
        return [build(row, database) for row in cursor.fetchall()]


def select_joined(tables: Tables, rest: str, *values: Value) -> list[Any]:
    """Returns an instance for each table from the first row, or None for no match. `rest` starts at FROM."""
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
    """Works out once how to convert these columns. `Manager.raw` is slow because it does that each time."""
    fields = [field for field in model._meta.concrete_fields if field.column in columns]
    names, positions = [field.attname for field in fields], [columns.index(field.column) for field in fields]
    others = [(name, position) for position, name in enumerate(columns) if position not in positions]
    converters = [
        (number, convert, column)
        for number, column in enumerate(field.get_col(model._meta.db_table) for field in fields)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]

    def build(row: tuple[Any, ...], database: Any) -> Model:
        values = [row[position] for position in positions]
        for number, convert, column in converters:
            values[number] = convert(values[number], column, database)
        instance = model.from_db(DEFAULT_DB_ALIAS, names, values)
        for name, position in others:
            setattr(instance, name, row[position])
        return instance

    return build


def insert(model: type[Row], rows: Sequence[Row]) -> None:
    """Stores new rows as `bulk_create` does, except that it does not read an automatic id back."""
    database = connections[DEFAULT_DB_ALIAS]
    sql, fields = _insert_statement(model)
    values = chain.from_iterable(zip(*(_column(field, rows, database) for field in fields), strict=True))
    # Not `executemany`, which lets other threads run after every row. They would prolong the transaction.
    while chunk := list(islice(values, _VALUES_PER_INSERT // len(fields) * len(fields))):
        with database.cursor() as cursor:
            cursor.execute(sql + ", ".join([f"({places(fields)})"] * (len(chunk) // len(fields))), chunk)
    for row in rows:
        # Otherwise a later `save` would try to insert the row again.
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


@cache
def _insert_statement(model: type[Model]) -> "tuple[str, list[Field[Any, Any]]]":
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ', fields


def _column(field: "Field[Any, Any]", rows: Sequence[Model], database: Any) -> Iterator[Any]:
    """Yields each row's value in the database's form. A value that the next rows share is converted once."""
    previous = converted = object()
    for value in map(attrgetter(field.attname), rows):
        if value != previous:
            previous, converted = value, field.get_db_prep_save(value, database)
        yield converted


def execute(sql: str, *values: Value) -> list[tuple[Any, ...]]:
    """Returns the rows unconverted, so select only numbers and text, which both databases return alike."""
    with connection.cursor() as cursor:
        cursor.execute(sql, _adapted(values))
        return list(cursor.fetchall()) if cursor.description else []


def places(values: Sized) -> str:
    """The placeholders of an IN list."""
    return ", ".join(["%s"] * len(values))


def table_by_id(value_type: str) -> str:
    """SQL for a table with the columns `id` and `value`. Its one parameter is a JSON object keyed by UUID.

    It lets one statement write any number of rows. `value_type` is PostgreSQL's type for the values.
    """
    if connection.vendor == "postgresql":
        return f"(SELECT key::uuid AS id, value::{value_type} FROM json_each_text(%s::json)) AS given"
    return "(SELECT replace(key, '-', '') AS id, value FROM json_each(%s)) AS given"


def _adapted(values: tuple[Value, ...]) -> list[Any]:
    return [_adapt(value) if isinstance(value, UUID | datetime) else value for value in values]


def _adapt(value: UUID | datetime) -> Any:
    # SQLite stores a UUID as its hex digits, which PostgreSQL reads too.
    return value.hex if isinstance(value, UUID) else connection.ops.adapt_datetimefield_value(value)
