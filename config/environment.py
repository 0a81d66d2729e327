"""What the environment variables mean: where data lives, and the secret key."""

import contextlib
import os
import secrets
import tempfile
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()


def data_dir() -> Path:
    path = Path(os.environ.get("CARRYOVER_DATA_DIR") or platformdirs.user_data_dir("carryover"))
    path = path.expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def secret_key() -> str:
    if given := os.environ.get("CARRYOVER_SECRET_KEY"):
        return given
    path = data_dir() / "secret_key"
    if not path.exists():
        # Linking a finished file means that processes starting together all read the same key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


def rate_limit() -> int:
    given = os.environ.get("CARRYOVER_RATE_LIMIT", "").strip() or "1200"
    if not given.isdecimal():
        raise ImproperlyConfigured("CARRYOVER_RATE_LIMIT must be a whole number, such as 1200, or 0 for off.")
    return int(given)


def index_bytes() -> int:
    given = os.environ.get("CARRYOVER_INDEX_BYTES", "").strip() or "268435456"
    if not given.isdecimal():
        raise ImproperlyConfigured(
            "CARRYOVER_INDEX_BYTES must be a whole number of bytes, such as 268435456 for 256 MiB."
        )
    return int(given)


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
        given = env.db_url_config(url)
        if given.get("ENGINE") == "django.db.backends.postgresql":
            given["ENGINE"] = "config.postgresql"
            given["OPTIONS"] = {"connect_timeout": 5, "reply_timeout": 30, **given.get("OPTIONS", {})}
        return {**given, **reused}
    path = data_dir() / "carryover.sqlite3"
    if not path.exists():
        path.touch(mode=0o600)
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": {
            # A deferred transaction that later writes fails at once when busy, whatever the timeout.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
        **reused,
    }
