"""The `carryover` command, with every subcommand that runs on a laptop. `config.main` adds the server's."""

import pkgutil
import sys
from typing import Any

import click

from memory import VERSION
from memory.client import updates
from memory.client.commands.terminal import one_line
from memory.client.failures import Failure
from memory.common.refusals import Refusal

# Each command's name, and its "module:function" under `memory.client`.
CLIENT_COMMANDS: dict[str, str] = {
    "briefing": "commands.briefing:briefing",
    "connect": "connect.command:connect",
    "export": "commands.projects:export",
    "findings": "commands.findings:findings",
    "flag": "commands.review:flag",
    "import": "commands.importing:import_files",
    "knowledge": "commands.knowledge:knowledge",
    "login": "commands.login:login",
    "logout": "commands.login:logout",
    "map": "codemap.command:map_code",
    "check": "drift.command:check",
    "mcp": "bridge.command:mcp",
    "memories": "commands.memories:memories",
    "projects": "commands.projects:projects",
    "remember": "commands.memories:remember",
    "review": "commands.review:review",
    "search": "commands.memories:search",
    "sync": "commands.briefing:sync",
}
# `config.main` adds these. The client package has only their names.
SERVER_COMMANDS = ("backup", "bootstrap", "manage", "reset-password", "restore", "serve")


class LazyGroup(click.Group):
    """Imports a command's module only when that command is used, so that every command starts quickly."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """On Windows, click expands `*` and `%NAME%` even in quotes. That suits file names, but not text."""
        takes_files = sys.argv[1:2] == ["import"] or sys.argv[1:3] == ["knowledge", "upload"]
        return self.main(*args, windows_expand_args=takes_files, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *CLIENT_COMMANDS])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in SERVER_COMMANDS and cmd_name not in self.commands:
            raise click.ClickException(
                f"`carryover {cmd_name}` needs the server, and only the client is installed here. "
                "To install both, run `pipx install --force .` in a clone of Carryover's repository."
            )
        if cmd_name not in CLIENT_COMMANDS:
            return super().get_command(ctx, cmd_name)
        command: click.Command = pkgutil.resolve_name(f"memory.client.{CLIENT_COMMANDS[cmd_name]}")
        return command

    def invoke(self, ctx: click.Context) -> object:
        """Turns an expected error into one line on stderr and exit code 1."""
        try:
            return super().invoke(ctx)
        except (Failure, Refusal) as error:
            raise click.ClickException(one_line(error.message)) from None
        finally:
            # The notice is shown only once, so do not waste it on the bridge's log, which nobody reads.
            if ctx.invoked_subcommand != "mcp" and (notice := updates.take_notice()):
                click.echo(notice, err=True)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION)
def main() -> None:
    """A self-hosted memory for a team's AI agents."""
