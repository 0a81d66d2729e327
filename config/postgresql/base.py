"""Django's PostgreSQL backend, with a time limit on every query.

libpq limits only the time to connect. A frozen server, or a proxy that lost its server, still acknowledges
packets, so neither TCP's timeouts nor PostgreSQL's would ever end a query sent to it.
"""

import math
import select
import time
from typing import Any, cast

import psycopg
from django.db.backends.postgresql import base
from psycopg.pq import TransactionStatus

# A connection that passed a health check is assumed to work for this long.
_TRUSTED_SECONDS = 1


class TimedConnection(psycopg.Connection[Any]):
    seconds: float | None = None
    checked_at = -math.inf

    def seems_alive(self) -> bool:
        if self.closed or time.monotonic() - self.checked_at > _TRUSTED_SECONDS:
            return False
        unread = select.poll()
        unread.register(self.fileno(), select.POLLIN)
        return not unread.poll(0)

    def wait(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().wait(*args, **{"timeout": self.seconds, **kwargs})
        except psycopg.OperationalError:
            # Only a wait that timed out leaves its query in progress.
            if self.info.transaction_status != TransactionStatus.ACTIVE:
                raise
            self.close()
            raise psycopg.OperationalError(f"No reply from the database in {self.seconds} s.") from None


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> TimedConnection:
        seconds = int(conn_params.pop("reply_timeout"))
        opened = super().get_new_connection(conn_params)
        # Django has no setting for the connection's class.
        opened.__class__ = TimedConnection
        opened.autocommit = True
        _limit_waits(opened, seconds)
        return cast(TimedConnection, opened)

    def is_usable(self) -> bool:
        """Django's health check at the start of a request. It waits only as long as `connect_timeout`.

        The check is skipped if one ran within the last second and the server has not closed the connection.
        """
        if (opened := self.connection) is None:
            return False
        if not self.errors_occurred and opened.seems_alive():
            return True
        opened.checked_at = time.monotonic()
        usual, opened.seconds = opened.seconds, int(self.settings_dict["OPTIONS"]["connect_timeout"]) or None
        try:
            return super().is_usable()
        finally:
            opened.seconds = usual

    def prepare_database(self) -> None:
        """Django calls this before migrations, which may take any time."""
        self.ensure_connection()
        with self.wrap_database_errors:
            _limit_waits(self.connection, 0)


def _limit_waits(opened: TimedConnection, seconds: int) -> None:
    """Sets the time limits, or lifts them for 0. PostgreSQL's own limits free the locks of a lost client."""
    opened.seconds = seconds or None
    opened.execute(
        f"SET statement_timeout = '{seconds}s'; SET idle_in_transaction_session_timeout = '{2 * seconds}s'"
    )
