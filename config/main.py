"""The `carryover` command. A command loads only what it needs, so most never load Django."""

import importlib
import json
import os
import sys

import click

from accounts.refusals import Refusal
from accounts.rights import Access

# Each command's name, and its "module:function" under `memory.cli`.
CLIENT_COMMANDS: dict[str, str] = {
    "briefing": "briefing:briefing",
    "connect": "connect:connect",
    "export": "export:export",
    "findings": "findings:findings",
    "flag": "review:flag",
    "import": "importing:import_files",
    "knowledge": "knowledge:knowledge",
    "login": "login:login",
    "map": "map:map_code",
    "memories": "memories:memories",
    "projects": "projects:projects",
    "remember": "remember:remember",
    "review": "review:review",
    "search": "search:search",
    "sync": "sync:sync",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *CLIENT_COMMANDS])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in CLIENT_COMMANDS:
            return super().get_command(ctx, cmd_name)
        module, name = CLIENT_COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(importlib.import_module(f"memory.cli.{module}"), name)
        return command


def _use_settings() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"


def _start_django() -> None:
    _use_settings()
    from config import startup

    startup.prepare()


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="carryover")
def main() -> None:
    """A self-hosted memory for a team's AI agents."""


@main.command(epilog="Example: carryover serve --port 8080 --demo")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1), help="Server processes.")
@click.option("--demo", is_flag=True, help="Add an example project.")
def serve(host: str, port: int, workers: int, demo: bool) -> None:
    """Migrate the database, then serve."""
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

    def password() -> str:
        return os.environ.get("CARRYOVER_PASSWORD") or str(
            click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
        )

    try:
        made = ensure(email, password, org, project, access=access, project_key=project_key)
    except Refusal as refusal:
        raise click.ClickException(refusal.message) from None
    click.echo(json.dumps(made, indent=None if as_json else 2))
    if not as_json:
        click.echo("Keep the key now: it is not shown again.", err=True)


@main.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run a Django management command."""
    _use_settings()
    from django.core.management import execute_from_command_line

    execute_from_command_line([f"{os.path.basename(sys.argv[0])} manage", *arguments])
