"""Django's backend, but no wait is endless.

libpq limits only the connecting. A frozen server, or a proxy whose far side is gone, still acknowledges
packets, so neither TCP's timeouts nor the server's own ever end a query sent to it.
"""

import math
import select
import time
from typing import Any, cast

import psycopg
from django.db.backends.postgresql import base
from psycopg.pq import TransactionStatus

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
        """A request's first round trip does no work, so it gets only as long as connecting does.

        It is saved if the server has only just answered one, and has not since said goodbye.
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
    """Zero lifts the limits. The database's own free the locks of a server that was cut off from it."""
    opened.seconds = seconds or None
    opened.execute(
        f"SET statement_timeout = '{seconds}s'; SET idle_in_transaction_session_timeout = '{2 * seconds}s'"
    )
