"""HTTPS_PROXY and NO_PROXY. Plain HTTP never uses a proxy, which could read the key."""

import base64
import http.client
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from memory.client.failures import Failure


def https_connection(host: str, timeout: float) -> http.client.HTTPSConnection:
    """Direct, or through a tunnel, inside which the key stays encrypted."""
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
