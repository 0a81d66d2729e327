"""The options that every client command takes. A flag overrides a variable, which overrides the login."""

import functools
from collections.abc import Callable
from typing import Any

import click

from memory.client.commands.device_flow import ApprovingClient
from memory.client.commands.terminal import show_json, warn
from memory.client.destination import Destination
from memory.client.failures import Failure
from memory.client.rest import Client, Reply


class Remote(Destination):
    """The destination of a command that the user runs. Unlike the hook, it can ask for approval."""

    def __init__(self, project: str | None, url: str | None, key: str | None, as_json: bool) -> None:
        super().__init__(project, url, key)
        self.as_json = as_json

    def _client_of_login(self, key: str) -> Client:
        return ApprovingClient(self.base_url, key, self.named_project)

    def present(self, reply: Reply, for_people: Callable[[dict[str, Any]], None]) -> None:
        """Prints the reply as it is for --json, and otherwise through `for_people`."""
        if self.as_json:
            show_json(reply.text)
        else:
            for_people(reply.data)
            warn(reply.data.get("warnings", ()))


def remote_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the shared options, and passes them as a `Remote`. It must be the innermost decorator."""

    @click.option(
        "--project", envvar="CARRYOVER_PROJECT", show_envvar=True, metavar="ID", help="Short id or UUID."
    )
    @click.option("--base-url", envvar="CARRYOVER_URL", show_envvar=True, metavar="URL", help="The server.")
    @click.option("--api-key", envvar="CARRYOVER_API_KEY", show_envvar=True, metavar="KEY", help="The key.")
    @click.option("--json", "as_json", is_flag=True, help="Print the REST reply.")
    @functools.wraps(command)
    def with_remote(
        project: str | None, base_url: str | None, api_key: str | None, as_json: bool, **own: Any
    ) -> None:
        try:
            command(Remote(project, base_url, api_key, as_json), **own)
        except Failure as failure:
            if as_json and failure.body:
                show_json(failure.body)
            raise

    return with_remote


def example(*lines: str) -> str:
    """Formats examples for the end of --help, so that click does not rewrap them."""
    return "\b\nExample:\n" + "\n".join(f"  {line}" for line in lines)
