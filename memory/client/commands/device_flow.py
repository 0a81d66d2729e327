"""Asks the user for approval in the browser, by OAuth's device flow (RFC 8628).

The user types a code into the dashboard. That gives either a login, or a key for one command that needs
more access than the saved login has.
"""

import http.client
import json
import os
import socket
import sys
import threading
import webbrowser
from time import monotonic, sleep
from typing import Any, NamedTuple

import click
from click.core import ParameterSource

from memory.client.commands.tables import show_progress
from memory.client.commands.terminal import say, warn
from memory.client.failures import Failure, NotCarryover, Outage
from memory.client.rest import Client, Reply

_CLIENT_ID = "carryover-cli"
_GRANT_TYPE = "urn:ietf:params:oauth:grant-type:device_code"
_STEP_SECONDS = 5
_REVOKE_SECONDS = 10
_LONGEST_WAIT_SECONDS = 3600
_EXPIRED = "The code expired before it was approved: run the command again for a new one."
_OPTIONS_OF_EVERY_COMMAND = ("project", "base_url", "api_key", "as_json")


class Grant(NamedTuple):
    api_key: str
    project: str
    # The key for a single command. It is empty unless the user approved one.
    command_key: str = ""


def ask_for_key(base_url: str, project: str, *, access: str = "", command: str = "") -> Grant:
    """Waits for approval. `access` asks for a login, and `command` for a key that ends with this command."""
    try:
        fields = {"name": socket.gethostname(), "project": project, "access": access, "command": command}
        code = _ask_for_code(base_url, fields)
        say(f"Open {code['verification_uri']} and enter this code: {code['user_code']}")
        _open_in_browser(str(code["verification_uri"]))
        say("Waiting for you to approve it. Ctrl-C stops.")
        granted = _wait(Client(base_url), code).data
        grant = Grant(str(granted["access_token"]), str(granted["project"]), granted.get("command_token", ""))
    except (KeyError, TypeError, ValueError):
        raise NotCarryover(base_url) from None
    if grant.command_key:
        click.get_current_context().call_on_close(lambda: _revoke_command_key(base_url, grant.command_key))
    return grant


def revoke(base_url: str, key: str) -> None:
    Client(base_url, timeout=_REVOKE_SECONDS).oauth("revoke", {"client_id": _CLIENT_ID, "token": key})


def _revoke_command_key(base_url: str, key: str) -> None:
    try:
        revoke(base_url, key)
    except Failure as failure:
        warn([f"This command's key could not be revoked, and expires within minutes. {failure.message}"])


def _ask_for_code(base_url: str, fields: dict[str, str]) -> dict[str, Any]:
    try:
        return Client(base_url).oauth("device", {"client_id": _CLIENT_ID, **fields}).data
    except Failure as failure:
        if failure.status != 404:
            raise
        raise Failure(
            f"{base_url} offers no login by browser: check the address, or make a key on its Keys page "
            "and give it to `carryover login --paste-key`."
        ) from None


def _open_in_browser(page: str) -> None:
    # With no display, `webbrowser` would start a text browser that hides the code in the terminal.
    has_browser = sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    )
    if has_browser and page.startswith(("https://", "http://")):
        # Some browsers' commands return only when their window closes.
        threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()


def _wait(server: Client, code: dict[str, Any]) -> Reply:
    """Polls until the user decides or the code expires. An outage only slows the polling down."""
    fields = {"client_id": _CLIENT_ID, "grant_type": _GRANT_TYPE, "device_code": str(code["device_code"])}
    end = monotonic() + min(_LONGEST_WAIT_SECONDS, float(code["expires_in"]))
    interval = max(1, float(code.get("interval", _STEP_SECONDS)))
    last_failure = Failure(_EXPIRED)
    while (left := end - monotonic()) > 0:
        sleep(min(interval, left))
        try:
            return server.oauth("token", fields)
        except Outage as outage:
            last_failure = outage
            interval += _STEP_SECONDS
        except Failure as failure:
            last_failure = Failure(_EXPIRED)
            match json.loads(failure.body or "{}").get("error"):
                case "authorization_pending":
                    pass
                case "slow_down":
                    interval += _STEP_SECONDS
                case "access_denied":
                    raise Failure("The request was denied in the browser, so nothing was changed.") from None
                case "expired_token" | "invalid_grant":
                    break
                case _:
                    raise
    raise last_failure


class ApprovingClient(Client):
    """Starts with a saved login's key. If the server forbids a request, it asks for approval, once."""

    def __init__(self, base_url: str, api_key: str, project: str) -> None:
        super().__init__(base_url, api_key)
        self._project = project
        self._is_approved = False

    def _exchange(self, *request: Any, **more: Any) -> tuple[http.client.HTTPResponse, bytes]:
        response, body = super()._exchange(*request, **more)
        # A proxy's own 403 is not JSON, and no approval would help there.
        is_forbidden = response.status == 403 and b'"forbidden"' in body
        if not is_forbidden or self._is_approved:
            return response, body
        show_progress("")
        self._ask_for_approval(body.decode(errors="replace"))
        # A refused request has changed nothing, so it is safe to send it again.
        return super()._exchange(*request, **more)

    def _ask_for_approval(self, refusal: str) -> None:
        command = _current_command()
        if not has_terminal():
            raise Failure(
                f"`{command}` needs more access than your saved login has. Run it in a terminal to approve "
                f"it in the browser, or make a write key on the Keys page at {self.base_url} and put it in "
                "CARRYOVER_API_KEY.",
                status=403,
                body=refusal,
            )
        self._is_approved = True
        say(f"`{command}` needs your approval, which applies to this command only.")
        self.api_key = ask_for_key(self.base_url, self._project_id(), command=command).api_key

    def _project_id(self) -> str:
        """Returns the project's UUID, since two of a user's organizations may use the same short id.

        A command with --org may name no project. Any project of the login then identifies the organization.
        """
        covered = self.get("/projects").data["projects"]
        named = [each for each in covered if self._project.lower() in (each["id"], each["shortId"])]
        if not covered:
            raise Failure("This key covers no project: make one in the dashboard.")
        return str((named or covered)[0]["id"])


def has_terminal() -> bool:
    """Whether a user is likely to see the code. Stdin may be a pipe, because the approval reads no input."""
    return sys.stdin.isatty() or sys.stderr.isatty()


def _current_command() -> str:
    """Returns the command and the names of its options, to show to the approver. Values are left out."""
    context = click.get_current_context()
    words = ["carryover", *context.command_path.removeprefix(context.find_root().command_path).split()]
    for option in context.command.params:
        if not isinstance(option, click.Option) or option.name in _OPTIONS_OF_EVERY_COMMAND:
            continue
        if context.get_parameter_source(str(option.name)) == ParameterSource.COMMANDLINE:
            words.append(option.opts[-1] if option.is_flag else f"{option.opts[-1]} …")
    return " ".join(words)
