"""Reads the server's environment variables for `config.settings`, and refuses values that are not valid.

No error message repeats a value, because it may hold a password.
"""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_LEAST_SECRET_KEY_CHARS = 32
_POSTGRES_SCHEMES = ("postgres", "postgresql", "psql", "pgsql")


def data_dir() -> Path:
    """Returns the data folder, after creating it and checking that it can be written."""
    path = Path(os.environ.get("CARRYOVER_DATA_DIR") or platformdirs.user_data_dir("carryover"))
    path = path.expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise _unusable_data_dir(error) from None
    return path


def _unusable_data_dir(error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"The data folder cannot be used ({error.strerror}: {error.filename}). "
        "Set CARRYOVER_DATA_DIR to a folder that this user owns and can write to."
    )


def secret_key() -> str:
    if given := os.environ.get("CARRYOVER_SECRET_KEY"):
        if len(given) < _LEAST_SECRET_KEY_CHARS:
            raise ImproperlyConfigured(
                f"CARRYOVER_SECRET_KEY has fewer than {_LEAST_SECRET_KEY_CHARS} characters. "
                "Make one with `openssl rand -hex 32`."
            )
        return given
    path = data_dir() / "secret_key"
    try:
        if not path.exists():
            # Linking a finished file into place makes processes that start together all read the same key.
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    os.link(draft.name, path)
        return path.read_text().strip()
    except OSError as error:
        raise _unusable_data_dir(error) from None


def public_url() -> str:
    url = os.environ.get("CARRYOVER_URL", "")
    if url and not (re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:.]+\])(:\d+)?/*", url, re.I) and _split(url)):
        raise ImproperlyConfigured(
            "CARRYOVER_URL is not a server's address. "
            "Give a scheme and a host, with no path, as in https://memory.example.com."
        )
    return url.rstrip("/")


def _split(url: str) -> SplitResult | None:
    """Returns the URL's parts, or None if its host or port is malformed."""
    try:
        parts = urlsplit(url)
        return None if parts.port == 0 else parts
    except ValueError:
        return None


def whole_number(name: str, default: int, meaning: str) -> int:
    given = os.environ.get(name, "").strip() or str(default)
    if not given.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, such as {default}{meaning}.")
    return int(given)


def memory_bytes() -> int:
    """The machine's memory, or the container's limit if that is lower."""
    sizes = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            sizes.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return min(sizes)


def trusted_proxies(default: str) -> list[IPv4Network | IPv6Network]:
    given = os.environ.get("CARRYOVER_TRUSTED_PROXIES", default)
    try:
        return [ip_network(entry, strict=False) for entry in given.replace(",", " ").split()]
    except ValueError:
        raise ImproperlyConfigured(
            "CARRYOVER_TRUSTED_PROXIES must list addresses or networks, such as 127.0.0.1,10.0.0.0/8."
        ) from None


def database() -> dict[str, Any]:
    reused = {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    if url := os.environ.get("DATABASE_URL"):
        parts = _split(url)
        if not (parts and parts.scheme in _POSTGRES_SCHEMES and parts.path.strip("/")):
            raise ImproperlyConfigured(
                "DATABASE_URL does not name a PostgreSQL database. Write postgres://USER:PASSWORD@HOST/NAME, "
                "percent-encoding any of / ? # @ in the password, or unset it to use SQLite."
            )
        given = environ.Env.db_url_config(url)
        options = {"connect_timeout": 5, "reply_timeout": 30, **given.get("OPTIONS", {})}
        return {**given, "ENGINE": "config.postgresql", "OPTIONS": options, **reused}
    path = data_dir() / "carryover.sqlite3"
    if not path.exists():
        path.touch(mode=0o600)
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": {
            # Take the write lock at BEGIN. A transaction that takes it later fails at once if it is busy.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
        **reused,
    }


def mail_server() -> dict[str, Any]:
    """Returns Django's EMAIL_ settings by name, or an empty dictionary if there is no mail server."""
    given = _all_or_none("CARRYOVER_EMAIL_URL", "CARRYOVER_EMAIL_FROM")
    if not given:
        return {}
    url, sender = given
    if "@" not in parseaddr(sender)[1]:
        raise ImproperlyConfigured("CARRYOVER_EMAIL_FROM must be an address such as carryover@example.com.")
    ports = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
    parts = _split(url)
    if not (parts and parts.hostname and parts.scheme in ports):
        raise ImproperlyConfigured(
            "CARRYOVER_EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:PORT (or smtp+ssl:// or "
            "smtp://), with special characters in the user and password percent-encoded."
        )
    server = environ.Env.email_url_config(url)
    return {**server, "EMAIL_PORT": server["EMAIL_PORT"] or ports[parts.scheme], "DEFAULT_FROM_EMAIL": sender}


def oidc_provider() -> dict[str, Any]:
    """Returns the identity provider in allauth's format, or an empty dictionary without single sign-on."""
    given = _all_or_none("CARRYOVER_OIDC_ISSUER", "CARRYOVER_OIDC_CLIENT_ID", "CARRYOVER_OIDC_CLIENT_SECRET")
    if not given:
        return {}
    issuer, client_id, secret = given
    parts = _split(issuer)
    # We trust the provider's replies only because TLS proves who sent them.
    schemes = ("https", "http") if parts and parts.hostname in LOOPBACK else ("https",)
    if not (parts and parts.hostname and parts.scheme in schemes):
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
