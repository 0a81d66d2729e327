"""Adds the server's subcommands to `carryover`. Each imports Django only when it runs."""

import gc
import json
import os
import sys
from pathlib import Path

import click

from config import systems
from memory.client.main import main
from memory.common.rights import Access

__all__ = ["main"]


def _start_django(*, migrate: bool = True) -> None:
    systems.refuse_windows()
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    from config import startup

    if migrate:
        startup.prepare()
    else:
        startup.load_settings()


def _password() -> str:
    return os.environ.get("CARRYOVER_PASSWORD") or str(
        click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    )


@main.command(epilog="Example: carryover serve --port 8080 --demo")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1), help="Server processes.")
@click.option("--demo", is_flag=True, help="Add an example project.")
@click.option("--dev", is_flag=True, help="For contributors: reload on edits, and show full tracebacks.")
def serve(host: str, port: int, workers: int, demo: bool, dev: bool) -> None:
    """Migrate the database, then serve."""
    systems.refuse_windows()
    systems.make_forking_safe()
    from config import startup

    if dev:
        startup.serve_with_reload(host=host, port=port, demo=demo)
        return
    # Check the port first, so that a new release never migrates the database of a server that still runs.
    startup.check_port(host, port)
    # Start-up creates only long-lived objects, so garbage collection is paused until the server has loaded.
    gc.disable()
    _start_django()
    from config import server

    server.serve(host=host, port=port, workers=workers, demo=demo)


@main.command(epilog="Example: carryover bootstrap --email you@example.com --org Acme --project Shop")
@click.option("--email", required=True, help="The admin's email.")
@click.option("--org", required=True, help="The organization's name.")
@click.option("--project", required=True, help="The project's name.")
@click.option("--access", type=click.Choice([a.value for a in Access]), default="write", show_default=True)
@click.option("--project-key", is_flag=True, help="Limit the key to the project.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON and no advice.")
def bootstrap(email: str, org: str, project: str, access: str, project_key: bool, as_json: bool) -> None:
    """Make an admin, organization and project where missing, and print a new key.

    A new admin's password comes from CARRYOVER_PASSWORD, or else from a prompt.
    """
    _start_django()
    from config.bootstrap import ensure

    made = ensure(email, _password, org, project, access=access, project_key=project_key)
    click.echo(json.dumps(made, indent=None if as_json else 2))
    if not as_json:
        click.echo("Keep the key now: it is not shown again.", err=True)


@main.command(epilog="Example: carryover reset-password you@example.com")
@click.argument("email")
def reset_password(email: str) -> None:
    """Set an account's password, and log it out everywhere.

    The password comes from CARRYOVER_PASSWORD, or else from a prompt.
    """
    _start_django()
    from accounts import ownership

    user = ownership.find_user(email)
    if user is None:
        raise click.ClickException("No account has this email.")
    at_stake = ownership.at_stake(user)
    for key in at_stake["keys"]:
        click.echo(f"This will revoke the key “{key}” in {key.organization}.", err=True)
    for invitation in at_stake["invitations"]:
        click.echo(f"This will withdraw the invitation of {invitation.email}.", err=True)
    revoked = ownership.reset_password(user, _password())
    click.echo(f"The password of {user.email} was changed.")
    if revoked:
        click.echo(f"Keys made before the address was confirmed were revoked: {revoked}.")


@main.command(epilog="Example: carryover backup /var/backups/carryover.sqlite3")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the SQLite database to FILE. Safe while serving."""
    _start_django(migrate=False)
    from config import backups

    backups.back_up(file)
    click.echo(f"Backed up to {file}.")


@main.command(epilog="Example: carryover restore /var/backups/carryover.sqlite3")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Replace the SQLite database with the backup FILE. Stop the server first."""
    _start_django(migrate=False)
    from config import backups

    kept, revocations_held = backups.restore(file)
    click.echo(f"Restored {file}." + (f" What it replaced is kept as {kept}." if kept else ""))
    click.echo("Passwords, browser logins and erased texts are back as they were at the backup.")
    if not revocations_held:
        click.echo(
            "Keys and members that were removed since may be back too: check the Keys and Members pages."
        )


@main.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run a Django management command."""
    _start_django(migrate=False)
    from django.core.management import execute_from_command_line

    execute_from_command_line([f"{os.path.basename(sys.argv[0])} manage", *arguments])
