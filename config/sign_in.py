"""What the variables for mail, single sign-on and OAuth mean."""

import os
import re
from email.utils import parseaddr
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def mail_server() -> dict[str, Any]:
    """Django's EMAIL_ settings, by name. Empty without a mail server."""
    given = _all_or_none("CARRYOVER_EMAIL_URL", "CARRYOVER_EMAIL_FROM")
    if not given:
        return {}
    url, sender = given
    if "@" not in parseaddr(sender)[1]:
        raise ImproperlyConfigured("CARRYOVER_EMAIL_FROM must be an address such as carryover@example.com.")
    ports = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
    try:
        parts = urlsplit(url)
        port = ports[parts.scheme] if parts.hostname else None
        server = environ.Env.email_url_config(url)
    except (KeyError, ValueError, ImproperlyConfigured):
        port = None
    if port is None:
        raise ImproperlyConfigured(
            "CARRYOVER_EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:PORT (or smtp+ssl:// or "
            "smtp://), with special characters in the user and password percent-encoded."
        )
    return {**server, "EMAIL_PORT": server["EMAIL_PORT"] or port, "DEFAULT_FROM_EMAIL": sender}


def oidc_provider() -> dict[str, Any]:
    """The provider, as allauth describes one. Empty without single sign-on."""
    given = _all_or_none("CARRYOVER_OIDC_ISSUER", "CARRYOVER_OIDC_CLIENT_ID", "CARRYOVER_OIDC_CLIENT_SECRET")
    if not given:
        return {}
    issuer, client_id, secret = given
    # The provider's word is trusted because of the connection that it arrives on.
    if not issuer.startswith("https://") and not (
        issuer.startswith("http://") and urlsplit(issuer).hostname in _LOOPBACK
    ):
        raise ImproperlyConfigured("CARRYOVER_OIDC_ISSUER must be an https address.")
    return {
        "provider_id": "sso",
        "name": os.environ.get("CARRYOVER_OIDC_NAME", "").strip() or "single sign-on",
        "client_id": client_id,
        "secret": secret,
        "settings": {"server_url": issuer.rstrip("/"), "oauth_pkce_enabled": True},
    }


def client_document_hosts() -> list[str]:
    """The only hosts from which the server fetches an OAuth client's description of itself."""
    given = os.environ.get("CARRYOVER_OAUTH_CLIENT_HOSTS", "claude.ai,chatgpt.com,vscode.dev")
    hosts = given.lower().replace(",", " ").split()
    if not all(re.fullmatch(r"[a-z0-9.-]+", host) for host in hosts):
        raise ImproperlyConfigured(
            "CARRYOVER_OAUTH_CLIENT_HOSTS must list host names, such as claude.ai,chatgpt.com, "
            "with no scheme, port or wildcard."
        )
    return hosts


def _all_or_none(*names: str) -> list[str]:
    values = {name: os.environ.get(name, "").strip() for name in names}
    missing = [name for name in names if not values[name]]
    if missing and len(missing) < len(names):
        raise ImproperlyConfigured(f"Set {' and '.join(missing)} too, or none of {', '.join(names)}.")
    return [] if missing else list(values.values())
