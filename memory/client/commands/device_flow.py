"""Gets keys by OAuth's device flow (RFC 8628), and revokes them.

In that flow, the person types a code into the dashboard and approves.
"""

import json
import os
import socket
import sys
import threading
import webbrowser
from time import monotonic, sleep
from typing import NamedTuple
from urllib.parse import urlsplit

import click

from memory.client.commands.terminal import say, warn
from memory.client.failures import Failure, Outage
from memory.client.rest import Client, Reply

_CLIENT_ID = "carryover-cli"
_GRANT_TYPE = "urn:ietf:params:oauth:grant-type:device_code"
_STEP_SECONDS = 5
_REVOKE_SECONDS = 10
_LONGEST_WAIT_SECONDS = 3600
_EXPIRED = "The code expired before it was approved: run the command again for a new one."


class Grant(NamedTuple):
    api_key: str
    project: str
    # Empty unless a command was approved.
    command_key: str = ""


class _Code(NamedTuple):
    secret: str
    to_type: str
    page: str
    lifetime: float
    interval: float


def ask_for_key(base_url: str, project: str, *, access: str = "", command: str = "") -> Grant:
    """`access` asks for a login, and `command` for a key that is revoked when this command ends."""
    try:
        start, token = _endpoints(base_url)
        code = _new_code(start, {"project": project, "access": access, "command": command})
        say(f"Open {code.page} and enter this code: {code.to_type}")
        _open_in_browser(code.page)
        say("Waiting for you to approve it. Ctrl-C stops.")
        granted = _wait(token, code).data
        grant = Grant(str(granted["access_token"]), str(granted["project"]), granted.get("command_token", ""))
    except (KeyError, TypeError, ValueError):
        raise Failure(f"{base_url} did not answer as Carryover does: check --base-url.") from None
    if grant.command_key:
        click.get_current_context().call_on_close(lambda: _end_approval(base_url, grant.command_key))
    return grant


def revoke(base_url: str, key: str) -> None:
    endpoint = Client(base_url, "", _REVOKE_SECONDS, root="/oauth")
    endpoint.post_form("/revoke", {"client_id": _CLIENT_ID, "token": key})


def _end_approval(base_url: str, key: str) -> None:
    try:
        revoke(base_url, key)
    except Failure as failure:
        warn([f"This command's key could not be revoked, and expires within minutes. {failure.message}"])


def _endpoints(base_url: str) -> list[Client]:
    try:
        offered = Client(base_url, "", root="/.well-known").get("/oauth-authorization-server").data
    except Failure as failure:
        if failure.status != 404:
            raise
        offered = {}
    if "device_authorization_endpoint" not in offered:
        raise Failure(
            f"{base_url} offers no login by browser: check the address, or make a key on its Keys page "
            "and give it to `carryover login --paste-key`."
        )
    # Only the paths are taken, so that the key comes from the address for which it is saved.
    origin = urlsplit(base_url)._replace(path="").geturl()
    names = ("device_authorization_endpoint", "token_endpoint")
    return [Client(origin, "", root=urlsplit(str(offered[name])).path) for name in names]


def _new_code(endpoint: Client, wanted: dict[str, str]) -> _Code:
    fields = {"client_id": _CLIENT_ID, "name": socket.gethostname()}
    given = endpoint.post_form("", fields | wanted).data
    return _Code(
        str(given["device_code"]),
        str(given["user_code"]),
        str(given["verification_uri"]),
        min(_LONGEST_WAIT_SECONDS, float(given["expires_in"])),
        max(1, float(given.get("interval", _STEP_SECONDS))),
    )


def _open_in_browser(page: str) -> None:
    # With no display, `webbrowser` would start a text browser over the code.
    has_one = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if has_one and page.startswith(("https://", "http://")):
        # Some browsers' commands return only when their window closes.
        threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()


def _wait(endpoint: Client, code: _Code) -> Reply:
    fields = {"client_id": _CLIENT_ID, "grant_type": _GRANT_TYPE, "device_code": code.secret}
    end, interval = monotonic() + code.lifetime, code.interval
    last_word = Failure(_EXPIRED)
    while (left := end - monotonic()) > 0:
        sleep(min(interval, left))
        try:
            return endpoint.post_form("", fields)
        except Outage as outage:
            last_word = outage
            interval += _STEP_SECONDS
        except Failure as failure:
            last_word = Failure(_EXPIRED)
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
    raise last_word
