"""Checks that run at start-up, so that a wrong setting gives a clear message and not a traceback."""

import os
import re
import socket
import tempfile
from collections.abc import Iterable
from urllib.parse import SplitResult, urlsplit

from click import ClickException
from django.db.migrations.loader import MigrationLoader

from config import environment

LEAST_SECRET_KEY_CHARS = 32
OWN_APPS = ("accounts", "memory")


def check_environment() -> None:
    """Call it before the settings load. No message repeats a value: it may hold a password."""
    if (url := os.environ.get("CARRYOVER_URL")) and not _is_public_address(url):
        raise ClickException(
            "CARRYOVER_URL is not a server's address. "
            "Give a scheme and a host, with no path, as in https://memory.example.com."
        )
    database_url = os.environ.get("DATABASE_URL")
    if database_url and not _is_postgres_address(database_url):
        raise ClickException(
            "DATABASE_URL does not name a PostgreSQL database. Write postgres://USER:PASSWORD@HOST/NAME, "
            "percent-encoding any of / ? # @ in the password, or unset it to use SQLite."
        )
    secret_key = os.environ.get("CARRYOVER_SECRET_KEY", "")
    if 0 < len(secret_key) < LEAST_SECRET_KEY_CHARS:
        raise ClickException(
            f"CARRYOVER_SECRET_KEY has fewer than {LEAST_SECRET_KEY_CHARS} characters. "
            "Make one with `openssl rand -hex 32`."
        )
    if not (database_url and secret_key):
        _check_data_dir()


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        return None if parts.port == 0 else parts
    except ValueError:
        return None


def _is_public_address(url: str) -> bool:
    return bool(re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:.]+\])(:\d+)?/*", url, re.I) and _split(url))


def _is_postgres_address(url: str) -> bool:
    parts = _split(url)
    schemes = ("postgres", "postgresql", "psql", "pgsql")
    return parts is not None and parts.scheme in schemes and bool(parts.path.strip("/"))


def _check_data_dir() -> None:
    try:
        folder = environment.data_dir()
        tempfile.TemporaryFile(dir=folder).close()
        environment.secret_key()
    except OSError as error:
        raise ClickException(
            f"The data folder cannot be used ({error.strerror}: {error.filename}). "
            "Set CARRYOVER_DATA_DIR to a folder that this user owns and can write to."
        ) from None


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


def check_not_newer(applied: Iterable[tuple[str, str]], what: str) -> None:
    """Refuses a database from a newer release. `applied` holds the app and name of each of its migrations."""
    known = MigrationLoader(None).graph.nodes
    if unknown := sorted(
        (app, name) for app, name in applied if app in OWN_APPS and (app, name) not in known
    ):
        raise ClickException(
            f"{what} is from a newer release of Carryover (it has the migration {'.'.join(unknown[-1])!r}). "
            "Install that release, or restore a backup from before the upgrade."
        )
