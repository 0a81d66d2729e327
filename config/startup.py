"""Starts Django for the server and its commands: checks the settings, then migrates the database."""

import fcntl
import os
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager

import django
from click import ClickException
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import autoreload

from config import backups, environment

# The id of the PostgreSQL lock held during migrations. Any number that nothing else locks would do.
_ADVISORY_LOCK = int.from_bytes(b"carryovr")


def check_port(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except OSError as error:
        raise ClickException(
            f"Cannot listen on port {port} of {host} ({error.strerror}). "
            "Stop whatever uses it, or choose another --port or --host."
        ) from None


def load_settings() -> None:
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise ClickException(str(error)) from None


def prepare() -> None:
    load_settings()
    try:
        backups.mark_database_in_use()
        migrate()
    except (DatabaseError, OSError) as error:
        cause = str(error).partition("\n")[0]
        hint = (
            f"Check the files in {environment.data_dir()}, or use `carryover restore`."
            if connection.vendor == "sqlite"
            else "Check DATABASE_URL, and that PostgreSQL is running."
        )
        raise ClickException(f"The database cannot be used: {cause}. {hint}") from None


def migrate() -> None:
    with _advisory_lock() if connection.vendor == "postgresql" else _folder_lock():
        # This check is under the lock because two first connections to a new SQLite file would conflict.
        backups.check_not_newer(MigrationRecorder(connection).applied_migrations(), "The database")
        call_command("migrate", interactive=False, verbosity=0)


@contextmanager
def _advisory_lock() -> Iterator[None]:
    """Takes a PostgreSQL lock that ends with the connection, so a process that dies leaves no lock behind."""
    with closing(connection):
        # Lift the time limits, because another server's migrations may hold the lock for a long time.
        connection.prepare_database()
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        yield


@contextmanager
def _folder_lock() -> Iterator[None]:
    """Locks the data folder. Locking the database file would release SQLite's own locks when it is closed."""
    folder = os.open(environment.data_dir(), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def serve_with_reload(*, host: str, port: int, demo: bool) -> None:
    def serve() -> None:
        try:
            prepare()
        except Exception:
            # The reloader must survive broken code. With no templates to watch, it does not import it again.
            if not settings.configured:
                settings.configure(USE_I18N=False)
            settings.TEMPLATES = []
            raise
        from config import server

        server.develop(host=host, port=port, demo=demo)

    if host not in environment.LOOPBACK or os.environ.get("CARRYOVER_URL"):
        raise ClickException(
            "--dev shows settings and stored text in its tracebacks, so it serves this machine only. "
            "Leave out --host, and unset CARRYOVER_URL."
        )
    check_port(host, port)
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    autoreload.run_with_reloader(serve)
