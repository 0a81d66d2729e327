"""Helpers for what SQLite and PostgreSQL do differently."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django import db
from django.db import transaction

_POSTGRESQL_DISK_FULL = "53100"
_BRIEF_WAIT_MS = 100


def empty_write_ahead_log() -> None:
    """Truncate SQLite's write-ahead log, which otherwise keeps old pages with erased text in them."""
    if db.connection.vendor == "sqlite" and not db.connection.in_atomic_block:
        with db.connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def without_waiting() -> Iterator[None]:
    """Make writes in this block fail quickly if the database is locked. Use it for work that can wait."""
    with db.connection.cursor() as cursor:
        if db.connection.vendor == "sqlite":
            [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
            brief, restore = f"PRAGMA busy_timeout = {_BRIEF_WAIT_MS}", f"PRAGMA busy_timeout = {usual}"
        else:
            brief, restore = f"SET lock_timeout = {_BRIEF_WAIT_MS}", "RESET lock_timeout"
        cursor.execute(brief)
        try:
            yield
        finally:
            cursor.execute(restore)


@contextmanager
def one_moment() -> Iterator[None]:
    """Run a read-only transaction, in which every query sees the same data. It does not block writers.

    Do not use a `Snapshot` inside it, because other threads share that and may have loaded later changes.
    """
    if db.connection.in_atomic_block:
        yield
        return
    with db.connection.cursor() as cursor:
        if db.connection.vendor == "sqlite":
            # Not `atomic`, which takes SQLite's write lock.
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                db.connection.rollback()
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield


def storage_problem(error: db.Error) -> str:
    """Why the database failed, in words that are safe to show to any caller."""
    cause = error.__cause__
    # The low byte is the kind of error, without its detail.
    sqlite_code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    if sqlite_code == sqlite3.SQLITE_FULL or getattr(cause, "sqlstate", "") == _POSTGRESQL_DISK_FULL:
        return "The database's disk is full. Ask the server's operator to free some space."
    # SQLite reports a quota this way, and a full disk too when it cannot make its shared-memory file.
    if sqlite_code == sqlite3.SQLITE_IOERR:
        return "The database's disk is full, over its quota or failing. Tell the server's operator."
    return "The database is busy or cannot be reached. Try again shortly."
