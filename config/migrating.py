"""Bringing the database up to date, one process at a time."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from config.checks import check_not_newer
from config.environment import data_dir

# Any number that nothing else in this database locks.
_ADVISORY_LOCK = int.from_bytes(b"carryovr")


def migrate() -> None:
    with _advisory_lock() if connection.vendor == "postgresql" else _folder_lock():
        # Under the lock too: two first connections to a new SQLite file race to set its journal mode.
        check_not_newer(MigrationRecorder(connection).applied_migrations(), "The database")
        call_command("migrate", interactive=False, verbosity=0)


@contextmanager
def _advisory_lock() -> Iterator[None]:
    """It ends with the connection, so a process that dies leaves no lock behind."""
    with closing(connection):
        # Lifts the time limits: this waits for as long as another server's migrations take.
        connection.prepare_database()
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        yield


@contextmanager
def _folder_lock() -> Iterator[None]:
    """Not on the database file, since closing that would drop SQLite's own locks."""
    folder = os.open(data_dir(), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)
