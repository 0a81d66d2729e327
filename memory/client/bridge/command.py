import sys

import click

from memory.client.bridge.session import Session
from memory.client.bridge.stdio import Stdio
from memory.client.bridge.upstream import Upstream
from memory.client.commands.options import example


@click.command(epilog=example("carryover mcp --base-url https://memory.example.com --project shop"))
@click.option("--base-url", metavar="URL", help="The server. Refused if CARRYOVER_URL names another.")
@click.option("--project", metavar="ID", help="Short id or UUID. By default CARRYOVER_PROJECT.")
@click.option(
    "--tools",
    type=click.Choice(["everyday", "all"]),
    default="everyday",
    show_default=True,
    help="Which of the key's tools to offer.",
)
def mcp(base_url: str | None, project: str | None, tools: str) -> None:
    """Serve MCP on stdin and stdout, for an agent client.

    Forwards to the server with CARRYOVER_API_KEY or the saved login. `carryover connect` sets it up.
    """
    stdio = Stdio(sys.stdin.buffer, sys.stdout.buffer)
    stdio.serve(Session(Upstream(base_url, project), stdio.notify, all_tools=tools == "all"))
