"""What happens before the server, or a command on the server, touches any data."""

import click
import django
from django.core.management import call_command
from django.db import OperationalError


def prepare() -> None:
    django.setup()
    try:
        call_command("migrate", interactive=False, verbosity=0)
    except OperationalError as error:
        raise click.ClickException(f"The database cannot be used: {error}") from None
