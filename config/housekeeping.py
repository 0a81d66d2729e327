"""Deletes old data and sends digests about hourly, in a thread of each worker, so no cron job is needed."""

import logging
import random
import threading
import time
from collections.abc import Callable
from functools import partial

from django.contrib.sessions.backends.db import SessionStore
from django.db import connection

from accounts.invitations import drop_expired_invitations
from accounts.oauth.clients import drop_unused_clients
from accounts.oauth.device_logins import drop_expired_logins
from accounts.oauth.grants import drop_expired_grants
from config.sent_once import drop_old_replies
from memory.core import retention
from memory.web import digest

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN = 3600


def start(address: str) -> None:
    """Call it once in each worker, after the fork. `address` is the server's, for links in mail."""
    threading.Thread(target=_run, args=[address], name="housekeeping", daemon=True).start()


def sweep() -> None:
    SessionStore.clear_expired()
    drop_expired_invitations()
    drop_expired_logins()
    drop_expired_grants()
    drop_unused_clients()
    drop_old_replies()
    retention.sweep()


def _run(address: str) -> None:
    jobs: dict[str, Callable[[], None]] = {
        "The sweep of old data": sweep,
        "Sending the digests": partial(digest.send_due, address),
    }
    while True:
        for name, job in jobs.items():
            try:
                job()
            except Exception:
                logger.exception("%s failed, and will be tried again in about an hour.", name)
        connection.close()
        # The pause is random, so that workers which started together do not keep running at the same time.
        time.sleep(_SECONDS_BETWEEN * random.uniform(0.75, 1.25))
