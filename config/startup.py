"""What happens before the server, or a command on the server, touches any data."""

import click
import django
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connection

from config import backups, checks, environment
from config.migrating import migrate


def load_settings() -> None:
    checks.check_environment()
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from None


def prepare() -> None:
    load_settings()
    try:
        backups.hold_database()
        migrate()
    except (DatabaseError, OSError) as error:
        cause = str(error).partition("\n")[0]
        hint = (
            f"Check the files in {environment.data_dir()}, or use `carryover restore`."
            if connection.vendor == "sqlite"
            else "Check DATABASE_URL, and that PostgreSQL is running."
        )
        raise click.ClickException(f"The database cannot be used: {cause}. {hint}") from None
