"""OAuth clients. A client either registers itself, or its id is the URL of a document that describes it.

No client has a secret. PKCE ties each authorization code to the client that asked for it.
"""

import re
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from allauth.idp.oidc.internal.clientkit import lookup_client
from allauth.idp.oidc.models import Client
from django.conf import settings
from django.utils import timezone

from accounts.names import clean_name
from memory.common.inputs import is_blank, storable
from memory.common.refusals import Invalid

GRANT_TYPES = ["authorization_code", "refresh_token"]
MOST_REDIRECTS = 10
KEPT_UNUSED = timedelta(days=7)

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Excludes user names, backslashes and fragments, which can send a browser to a host that we did not show.
_PLAIN_ADDRESS = re.compile(
    r"[a-z][a-z0-9+.-]*:(//([\w.-]+|\[::1\])(:\d{1,5})?|(?=/[^/]))([/?][\w.~%!$&'()*+,;=:@/?-]*)?", re.ASCII
)
_BROWSER_SCHEMES = (
    "javascript",
    "vbscript",
    "data",
    "blob",
    "file",
    "filesystem",
    "about",
    "ftp",
    "ws",
    "wss",
)


def register(metadata: object) -> dict[str, Any]:
    """Registers a client (RFC 7591) and returns what was stored, which may differ from what it asked for."""
    if not isinstance(metadata, dict):
        raise Invalid("The body must be a JSON object.")
    name, uris = metadata.get("client_name") or "", metadata.get("redirect_uris")
    if not isinstance(name, str):
        raise Invalid("client_name must be a string.")
    if not isinstance(uris, list) or not 1 <= len(uris) <= MOST_REDIRECTS:
        raise Invalid(f"redirect_uris must list 1 to {MOST_REDIRECTS} addresses.", field="redirect_uri")
    for uri in uris:
        _require_safe(uri)
    name = clean_name(name, "client_name", required=False)
    client = Client(name=name, type=Client.Type.PUBLIC, secret="")
    client.set_redirect_uris(uris)
    client.set_grant_types(GRANT_TYPES)
    client.set_scopes(settings.IDP_OIDC_SCOPE_CHOICES)
    client.save()
    return {
        "client_id": client.id,
        "client_id_issued_at": int(client.created_at.timestamp()),
        "client_name": name_of(client),
        "redirect_uris": uris,
        "grant_types": GRANT_TYPES,
        "response_types": client.get_response_types(),
        "scope": " ".join(client.get_scopes()),
        "token_endpoint_auth_method": "none",
    }


def find(client_id: str) -> Client:
    """Returns the client. If its id is a URL, allauth fetches that document unless it has a copy."""
    host = publisher(storable(client_id, "client_id"))
    # allauth would keep using its copy of a document after the host was taken off the allowed list.
    if host and host not in settings.IDP_OIDC_CIMD_ALLOWED_HOSTS:
        raise Invalid(
            f"This server fetches no client documents from {host}. "
            "Let the client register itself, or have the host added to CARRYOVER_OAUTH_CLIENT_HOSTS."
        )
    if client := lookup_client(client_id):
        return client
    if host:
        raise Invalid(f"The client's document could not be fetched from {host}, or is not valid.")
    raise Invalid("This client is not registered here. Remove the server from the client, and add it again.")


def publisher(client_id: str) -> str:
    """Returns the host that serves the client's document, or "" for a client that registered itself."""
    if not client_id.startswith("https:"):
        return ""
    if not _PLAIN_ADDRESS.fullmatch(client_id):
        raise Invalid("The client_id is not a valid address.")
    return urlsplit(client_id).hostname or ""


def name_of(client: Client) -> str:
    return "Unnamed client" if is_blank(client.name) else " ".join(client.name.split())


def registered_redirect(client: Client, redirect_uri: str) -> str:
    """Returns the client's redirect that matches this one. On loopback, any port matches (RFC 8252)."""
    _require_safe(redirect_uri)
    for registered in client.get_redirect_uris():
        if _without_local_port(registered) == _without_local_port(redirect_uri):
            return str(registered)
    raise Invalid("The redirect_uri is not one that this client registered.")


def destination(redirect_uri: str) -> str:
    """Describes where a redirect leads, for the consent page."""
    parts = urlsplit(redirect_uri)
    if parts.scheme not in ("http", "https"):
        return f"an app that opens {parts.scheme}://{parts.netloc}"
    return f"a program on your computer ({parts.hostname})" if parts.hostname in _LOOPBACK else parts.netloc


def drop_unused_clients() -> None:
    """Deletes old clients that have no token. One with a document is fetched again if it returns."""
    Client.objects.filter(token=None, created_at__lt=timezone.now() - KEPT_UNUSED).delete()


def _require_safe(uri: object) -> None:
    if isinstance(uri, str) and _PLAIN_ADDRESS.fullmatch(uri):
        parts = urlsplit(uri)
        web = {"https": bool(parts.hostname), "http": parts.hostname in _LOOPBACK}
        if web.get(parts.scheme, parts.scheme not in _BROWSER_SCHEMES):
            return
    raise Invalid(
        "A redirect must be an https address, an http address on loopback, or an app's own scheme, "
        "with no user or fragment.",
        field="redirect_uri",
    )


def _without_local_port(uri: str) -> str:
    local = re.fullmatch(r"(http://(?:localhost|127\.0\.0\.1|\[::1\])):(\d{1,5})([/?].*)?", uri)
    return local[1] + (local[3] or "") if local and int(local[2]) <= 65_535 else uri
