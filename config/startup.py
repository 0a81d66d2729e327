"""What happens before the server, or a command on the server, touches any data."""

import click
import django
from django.db import OperationalError

from config.migrating import migrate


def prepare() -> None:
    django.setup()
    try:
        migrate()
    except OperationalError as error:
        raise click.ClickException(f"The database cannot be used: {error}") from None
