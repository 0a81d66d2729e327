"""Why the database failed, in words that are safe to show to any caller."""

import sqlite3

from django import db

_POSTGRESQL_DISK_FULL = "53100"


def storage_problem(error: db.Error) -> str:
    cause = error.__cause__
    # The low byte is the kind of error, without its detail.
    sqlite_code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    if sqlite_code == sqlite3.SQLITE_FULL or getattr(cause, "sqlstate", "") == _POSTGRESQL_DISK_FULL:
        return "The database's disk is full. Ask the server's operator to free some space."
    # SQLite reports a quota this way, and a full disk too when it cannot make its shared-memory file.
    if sqlite_code == sqlite3.SQLITE_IOERR:
        return "The database's disk is full, over its quota or failing. Tell the server's operator."
    return "The database is busy or cannot be reached. Try again shortly."
