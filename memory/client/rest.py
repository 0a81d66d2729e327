"""The HTTP client for the server's API. It uses `http.client`, which loads quickly and never follows a
redirect.
"""

import base64
import contextlib
import http.client
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlencode, urlsplit

from memory import VERSION
from memory.client import updates
from memory.client.failures import Failure, Outage
from memory.common.client_package import VERSION_HEADER
from memory.common.limits import KIB

_API = "/api/v1"
_CHUNK_BYTES = 64 * KIB
_DEFAULT_PORTS = {"http": 80, "https": 443}
_ADDRESS = re.compile(
    r"(https?)://((?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?((?:/[\w.~%-]*)*)",
    re.ASCII | re.IGNORECASE,
)


class Reply(NamedTuple):
    text: str
    data: dict[str, Any]


def clean_address(given: str) -> str:
    """Validates and normalizes a server's address, so that two addresses can be compared."""
    parts = _ADDRESS.fullmatch(given.strip())
    if not parts or int(parts[3] or 0) > 65535:
        raise Failure(
            "The server's address must look like https://memory.example.com: "
            "correct --base-url or CARRYOVER_URL."
        )
    scheme = parts[1].lower()
    port = f":{int(parts[3])}" if parts[3] and int(parts[3]) != _DEFAULT_PORTS[scheme] else ""
    return f"{scheme}://{parts[2].lower()}{port}{parts[4].rstrip('/').removesuffix(_API)}"


def clean_key(given: str) -> str:
    key = given.strip()
    if key.startswith(("$", "%")):
        raise Failure("The API key is an unexpanded variable: set that variable where this command starts.")
    if not re.fullmatch("[!-~]+", key):
        raise Failure("The API key is empty or has characters that no key has: copy it again.")
    return key


def segment(text: str) -> str:
    """Escapes text for use as one segment of a URL's path."""
    return quote(text, safe="", errors="replace")


class Client:
    """Paths start below /api/v1, unless noted. Anything but a successful JSON reply raises a `Failure`."""

    def __init__(self, base_url: str, api_key: str = "", timeout: float = 60, most_access: str = "") -> None:
        """`most_access` asks the server to limit each request to that access, whatever the key allows."""
        self.base_url, self.api_key, self.timeout, self.most_access = base_url, api_key, timeout, most_access

    def get(self, path: str, /, **query: object) -> Reply:
        return self.call("GET", path, query=query)

    def download(self, path: str, **query: object) -> bytes:
        """Returns the bytes of a file that the server sends as an attachment."""
        response, body = self._exchange("GET", _API + path, query)
        if response.status == 200 and response.getheader("Content-Disposition", "").startswith("attachment"):
            return body
        self._read(response, body)
        raise Failure(f"{self.base_url} {_explain_unexpected(response)}.", status=response.status)

    def call(self, method: str, path: str, body: object = None, query: Mapping[str, object] = {}) -> Reply:
        payload = b"" if body is None else json.dumps(body).encode()
        return self._read(*self._exchange(method, _API + path, query, payload))

    def oauth(self, endpoint: str, fields: Mapping[str, object]) -> Reply:
        """Posts a form to /oauth/`endpoint`."""
        payload = urlencode(fields, errors="replace").encode()
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        return self._read(*self._exchange("POST", f"/oauth/{endpoint}", {}, payload, headers))

    def mcp(self, message: object, query: Mapping[str, object], headers: Mapping[str, str]) -> dict[str, Any]:
        """Posts a JSON-RPC message to /mcp. Returns a JSON-RPC reply even if its HTTP status is an error."""
        payload = json.dumps(message, ensure_ascii=False).encode(errors="backslashreplace")
        response, body = self._exchange("POST", "/mcp", query, payload, headers)
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(body), dict) and "jsonrpc" in reply:
                return reply
        return self._read(response, body).data

    def upload(
        self,
        path: str,
        files: Sequence[tuple[str, bytes]],
        *,
        query: Mapping[str, object] = {},
        fields: Mapping[str, str] | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> Reply:
        """Posts `files`, which are pairs of name and content. `progress` gets the fraction sent so far."""
        boundary = os.urandom(16).hex()
        parts = [(f"name={name}", text.encode(errors="replace")) for name, text in (fields or {}).items()]
        parts += [(f"name=file; filename*=UTF-8''{segment(name)}", content) for name, content in files]
        pieces: list[bytes] = []
        for label, content in parts:
            head = f"--{boundary}\r\nContent-Disposition: form-data; {label}\r\n\r\n"
            pieces += head.encode(), content, b"\r\n"
        payload = b"".join([*pieces, f"--{boundary}--\r\n".encode()])
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return self._read(*self._exchange("POST", _API + path, query, payload, headers, progress))

    def _exchange(
        self,
        method: str,
        path: str,
        query: Mapping[str, object],
        payload: bytes = b"",
        extra_headers: Mapping[str, str] = {},
        progress: Callable[[float], None] | None = None,
    ) -> tuple[http.client.HTTPResponse, bytes]:
        address = urlsplit(self.base_url)
        given = {name: value for name, value in query.items() if value is not None}
        target = f"{address.path}{path}?{urlencode(given, doseq=True, errors='replace')}"
        headers = {
            **({"Authorization": f"Bearer {self.api_key}"} if self.api_key else {}),
            **({"Carryover-Access": self.most_access} if self.most_access else {}),
            "User-Agent": f"carryover-cli/{VERSION}",
            "Connection": "close",
            "Content-Type": "application/json",
            "Content-Length": str(len(payload)),
            **extra_headers,
        }
        # Plain HTTP never goes through a proxy, because the proxy could read the key.
        connect = http.client.HTTPConnection if address.scheme == "http" else _https_connection
        try:
            with contextlib.closing(connect(address.netloc, timeout=self.timeout)) as connection:
                # A server that refuses the key hangs up during a large body. Its reply can still be read.
                with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                    connection.request(method, target.rstrip("?"), _chunks(payload, progress), headers)
                if connection.sock is None:
                    raise ConnectionResetError
                response = connection.getresponse()
                updates.offered[self.base_url] = response.getheader(VERSION_HEADER, "")
                return response, response.read()
        except TimeoutError:
            raise Outage(
                f"{self.base_url} did not answer within {self.timeout:g} s: check the server."
            ) from None
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "strerror", None) or "its answer was broken"
            if str(error).startswith("Tunnel connection failed"):
                raise Outage(
                    f"The proxy did not connect to {self.base_url} ({error}): check HTTPS_PROXY and NO_PROXY."
                ) from None
            raise Outage(
                f"Cannot reach {self.base_url} ({cause}): check that the server is running, "
                "and that --base-url or CARRYOVER_URL names it."
            ) from None

    def _read(self, response: http.client.HTTPResponse, body: bytes) -> Reply:
        status, text = response.status, body.decode(errors="replace")
        data = None
        with contextlib.suppress(ValueError, RecursionError):
            data = json.loads(text)
        if isinstance(data, dict) and status < 300:
            return Reply(text, data)
        kind = Outage if status == 429 or status >= 500 else Failure
        if isinstance(data, dict) and {"error", "message"} <= data.keys():
            raise kind(str(data["message"]), status=status, body=text)
        if isinstance(data, dict) and "error" in data and not self.api_key:
            cause = data.get("error_description") or data["error"]
            raise kind(f"{self.base_url} refused the request: {cause}", status=status, body=text)
        raise kind(f"{self.base_url} {_explain_unexpected(response)}.", status=status)


def _explain_unexpected(response: http.client.HTTPResponse) -> str:
    """Explains a reply that did not come from Carryover's API, such as a proxy's error page."""
    status = response.status
    if 300 <= status < 400:
        place = (response.getheader("Location") or "another address").partition(_API)[0][:200]
        return f"redirects to {place}, which was not sent your key: if you trust it, give it as --base-url"
    if status == 429 or status >= 500:
        return f"is not serving (HTTP {status}): try again shortly"
    if status in (413, 414):
        return f"refused the request as too long (HTTP {status}): send less"
    return f"did not answer as Carryover does (HTTP {status}): check --base-url or CARRYOVER_URL"


def _chunks(payload: bytes, progress: Callable[[float], None] | None) -> Iterator[bytes]:
    for start in range(0, len(payload), _CHUNK_BYTES):
        yield payload[start : start + _CHUNK_BYTES]
        if progress:
            progress(min(1, (start + _CHUNK_BYTES) / len(payload)))


def _https_connection(host: str, timeout: float) -> http.client.HTTPSConnection:
    """Connects directly, or through the tunnel of HTTPS_PROXY, inside which the key stays encrypted."""
    # Imported here because it is slow to load, and the hook needs it only for HTTPS.
    from urllib.request import getproxies, proxy_bypass

    given = getproxies().get("https")
    if not given or proxy_bypass(host):
        return http.client.HTTPSConnection(host, timeout=timeout)
    try:
        proxy = urlsplit(given if "://" in given else f"http://{given}")
        if proxy.scheme != "http" or not proxy.hostname:
            raise ValueError
        connection = http.client.HTTPSConnection(
            proxy.hostname.encode("idna").decode(), proxy.port or http.client.HTTP_PORT, timeout=timeout
        )
    except (ValueError, http.client.InvalidURL):
        raise Failure(
            "HTTPS_PROXY must look like http://proxy.example.com:3128: correct or unset it."
        ) from None
    headers = {}
    if proxy.username:
        login = unquote(f"{proxy.username}:{proxy.password or ''}")
        headers["Proxy-Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
    connection.set_tunnel(host, headers=headers)
    return connection
