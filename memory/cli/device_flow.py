"""Gets a key by OAuth's device flow (RFC 8628): the person types a code into the dashboard and approves."""

import json
import os
import socket
import sys
import threading
import webbrowser
from time import monotonic, sleep
from typing import NamedTuple
from urllib.parse import urlsplit

from memory.cli.client import Client, Reply
from memory.cli.failures import Failure, Outage
from memory.cli.terminal import say

_CLIENT_ID = "carryover-cli"
_GRANT_TYPE = "urn:ietf:params:oauth:grant-type:device_code"
_STEP_SECONDS = 5
_LONGEST_WAIT_SECONDS = 3600
_EXPIRED = "The code expired before it was approved: run `carryover login` for a new one."


class Grant(NamedTuple):
    api_key: str
    project: str


class _Code(NamedTuple):
    secret: str
    to_type: str
    page: str
    lifetime: float
    interval: float


def ask_for_key(base_url: str, project: str) -> Grant:
    try:
        start, token = _endpoints(base_url)
        code = _new_code(start, project)
        say(f"Open {code.page} and enter this code: {code.to_type}")
        _open_in_browser(code.page)
        say("Waiting for you to approve it. Ctrl-C stops.")
        granted = _wait(token, code).data
        return Grant(str(granted["access_token"]), str(granted.get("project") or ""))
    except (KeyError, TypeError, ValueError):
        raise Failure(f"{base_url} did not answer as Carryover does: check --base-url.") from None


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


def _new_code(endpoint: Client, project: str) -> _Code:
    fields = {"client_id": _CLIENT_ID, "name": socket.gethostname()}
    given = endpoint.post_form("", fields | ({"project": project} if project else {})).data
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
                    raise Failure("The login was denied in the browser, so nothing was saved.") from None
                case "expired_token" | "invalid_grant":
                    break
                case _:
                    raise
    raise last_word
