"""When a saved login may not do what a command needs, the person approves that one command in the browser."""

import http.client
import sys
from typing import Any

import click
from click.core import ParameterSource

from memory.client.commands import device_flow
from memory.client.commands.tables import bars_hidden
from memory.client.commands.terminal import say
from memory.client.failures import Failure
from memory.client.rest import Client

_OPTIONS_OF_EVERY_COMMAND = ("project", "base_url", "api_key", "as_json")


class ApprovingClient(Client):
    """Starts with a saved login's key. If the server forbids a request, it asks for approval, once."""

    def __init__(self, base_url: str, api_key: str, project: str) -> None:
        super().__init__(base_url, api_key)
        self._project = project
        self._is_approved = False
        # Decided now, because a progress bar may take over stderr later.
        self._can_ask = has_terminal()

    def _exchange(self, *request: Any, **more: Any) -> tuple[http.client.HTTPResponse, bytes]:
        response, body = super()._exchange(*request, **more)
        # A proxy's own 403 is not JSON, and no approval would help there.
        is_forbidden = response.status == 403 and b'"forbidden"' in body
        if not is_forbidden or self._is_approved:
            return response, body
        with bars_hidden():
            self._ask_for_approval(body.decode(errors="replace"))
        # A refused request has changed nothing, so it is safe to send it again.
        return super()._exchange(*request, **more)

    def _ask_for_approval(self, refusal: str) -> None:
        command = _current_command()
        if not self._can_ask:
            raise Failure(
                f"`{command}` needs more access than your saved login has. Run it in a terminal to approve "
                f"it in the browser, or make a write key on the Keys page at {self.base_url} and put it in "
                "CARRYOVER_API_KEY.",
                status=403,
                body=refusal,
            )
        self._is_approved = True
        say(f"`{command}` needs your approval, which counts for this command alone.")
        self.api_key = device_flow.ask_for_key(self.base_url, self._project_id(), command=command).api_key

    def _project_id(self) -> str:
        """The UUID, since two of a person's organizations may use the same short id.

        A command with --org may name no project. Any that the login covers then stands for the organization.
        """
        covered = self.get("/projects").data["projects"]
        named = [each for each in covered if self._project.lower() in (each["id"], each["shortId"])]
        if not covered:
            raise Failure("This key covers no project: make one in the dashboard.")
        return str((named or covered)[0]["id"])


def has_terminal() -> bool:
    """The approval reads no input, so a command whose stdin is a pipe can still ask for it."""
    return sys.stdin.isatty() or sys.stderr.isatty()


def _current_command() -> str:
    """Its name and the options that were given. Their values stay on this machine."""
    context = click.get_current_context()
    words = ["carryover", *context.command_path.removeprefix(context.find_root().command_path).split()]
    for option in context.command.params:
        if not isinstance(option, click.Option) or option.name in _OPTIONS_OF_EVERY_COMMAND:
            continue
        if context.get_parameter_source(str(option.name)) == ParameterSource.COMMANDLINE:
            words.append(option.opts[-1] if option.is_flag else f"{option.opts[-1]} …")
    return " ".join(words)
