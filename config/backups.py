"""Copying the SQLite database out, and putting a copy back."""

import fcntl
import os
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from click import ClickException
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader

_OWN_APPS = ("accounts", "memory")
_IN_USE = "The database is in use. Stop the server, and any other carryover command, then restore."
# These run on the restored copy, with the database that it replaces attached as `replaced`.
_KEEP_REVOCATIONS = """
    UPDATE accounts_apikey AS restored
    SET revoked_at = (SELECT revoked_at FROM replaced.accounts_apikey WHERE id = restored.id)
    WHERE revoked_at IS NULL;

    -- `known` holds each member's latest role, or null if they were removed. It leaves out members who are
    -- newer than the replaced database, which happens when that database was itself an older backup.
    CREATE TEMP TABLE known AS
    SELECT restored.id, organization_id, latest.role FROM accounts_membership AS restored
    LEFT JOIN replaced.accounts_membership AS latest USING (organization_id, user_id)
    WHERE restored.id <= (SELECT seq FROM replaced.sqlite_sequence WHERE name = 'accounts_membership')
    AND user_id IN (SELECT id FROM accounts_user JOIN replaced.accounts_user USING (id, created_at));
    -- No organization may be left without an admin.
    DELETE FROM known WHERE organization_id NOT IN (SELECT organization_id FROM known WHERE role = 'admin');

    DELETE FROM accounts_membership WHERE id IN (SELECT id FROM known WHERE role IS NULL);
    UPDATE accounts_membership AS restored SET role = (SELECT role FROM known WHERE id = restored.id)
    WHERE id IN (SELECT id FROM known);
    DELETE FROM accounts_invitation WHERE organization_id IN (SELECT organization_id FROM known)
    AND token_hash NOT IN (SELECT token_hash FROM replaced.accounts_invitation);
"""
_UNKNOWN_ACCESS = """
    SELECT id FROM accounts_membership WHERE id NOT IN (SELECT id FROM known)
    UNION SELECT id FROM accounts_apikey
    WHERE revoked_at IS NULL AND id NOT IN (SELECT id FROM replaced.accounts_apikey)
"""


def mark_database_in_use() -> None:
    """Blocks `restore` until this process and its workers end, since their indexes would be out of date."""
    if connection.vendor == "sqlite":
        fcntl.flock(_open_lock(), fcntl.LOCK_SH)


def back_up(target: Path) -> None:
    database, target = _database(), Path(os.path.realpath(target))
    if target.parent == database.parent and target.name.startswith(
        (database.name, "secret_key", _lock_path().name)
    ):
        raise ClickException(f"{target} is one of the server's own files. Choose another name.")
    if not database.stat().st_size:
        raise ClickException(f"There is no data in {database.parent}. Is CARRYOVER_DATA_DIR the server's?")
    with _as_command_error(f"Cannot back up to {target}"), _draft_beside(target) as draft:
        _copy(database, draft)
        _check_integrity(draft, "The database")
        _put_in_place(draft, target)


def restore(source: Path) -> tuple[Path | None, bool]:
    """Returns where the old database is kept, if any, and whether all revoked access stayed revoked."""
    database = _database()
    with _as_command_error(f"Cannot restore {source}"), _exclusive_use(), _draft_beside(database) as draft:
        _copy(source, draft)
        _check_integrity(draft, str(source))
        _check_is_carryover(draft, str(source))
        owner = database.parent.stat()
        if os.geteuid() == 0:
            # Otherwise a restore under sudo would leave a file that the server cannot open.
            for path in (draft, _lock_path()):
                os.chown(path, owner.st_uid, owner.st_gid)
        kept = _set_aside(database)
        revocations_held = kept is not None and _keep_revocations(draft, kept)
        _put_in_place(draft, database)
    return kept, revocations_held


def _keep_revocations(draft: Path, replaced: Path) -> bool:
    """Revokes in the copy the keys and roles that ended after the backup. False if some may be missed."""
    with closing(sqlite3.connect(draft.resolve().as_uri(), uri=True)) as copy, suppress(sqlite3.Error):
        copy.execute("ATTACH ? AS replaced", [f"{replaced.resolve().as_uri()}?mode=ro"])
        copy.executescript(_KEEP_REVOCATIONS)
        return not copy.execute(_UNKNOWN_ACCESS).fetchall()
    return False


def _database() -> Path:
    if connection.vendor != "sqlite":
        raise ClickException("This command is for SQLite. With DATABASE_URL set, use pg_dump and pg_restore.")
    return Path(str(settings.DATABASES["default"]["NAME"]))


def _lock_path() -> Path:
    return _database().with_name("in-use.lock")


def _open_lock() -> int:
    return os.open(_lock_path(), os.O_RDWR | os.O_CREAT, 0o600)


@contextmanager
def _exclusive_use() -> Iterator[None]:
    with open(_open_lock()) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ClickException(_IN_USE) from None
        yield


@contextmanager
def _as_command_error(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ClickException(f"{failure}: {error.strerror}.") from None
    except sqlite3.Error as error:
        raise ClickException(f"{failure}: {error}.") from None


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=".carryover-", dir=target.parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        yield draft


def _copy(source: Path, draft: Path) -> None:
    """Copies a consistent snapshot of the database without blocking writers."""
    with (
        closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as original,
        closing(sqlite3.connect(draft)) as copy,
    ):
        original.backup(copy)
        # Turn off the write-ahead log, so that the copy is always a single file.
        copy.execute("PRAGMA journal_mode=DELETE")


def _check_integrity(draft: Path, what: str) -> None:
    with closing(sqlite3.connect(draft)) as copy:
        if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise ClickException(f"{what} is damaged, so nothing was changed. Use an earlier backup.")


def _check_is_carryover(draft: Path, what: str) -> None:
    applied = []
    with closing(sqlite3.connect(draft)) as copy, suppress(sqlite3.OperationalError):
        # Other Django projects have apps of these names too, but not this table.
        copy.execute("SELECT max_memories FROM memory_scope LIMIT 1")
        applied = copy.execute("SELECT app, name FROM django_migrations").fetchall()
    if not {app for app, _ in applied}.issuperset(_OWN_APPS):
        raise ClickException(f"{what} is not a Carryover database. Give a file made by `carryover backup`.")
    check_not_newer(applied, what)


def check_not_newer(applied: Iterable[tuple[str, str]], what: str) -> None:
    """Refuses a database from a newer release. `applied` holds the app and name of each of its migrations."""
    known = MigrationLoader(None).graph.nodes
    if unknown := [each for each in applied if each[0] in _OWN_APPS and each not in known]:
        raise ClickException(
            f"{what} is from a newer release of Carryover (it has the migration {'.'.join(max(unknown))!r}). "
            "Install that release, or restore a backup from before the upgrade."
        )


def _set_aside(database: Path) -> Path | None:
    """Keeps the current database under a new name. It uses a hard link, which works on a damaged file too."""
    try:
        # Folds the write-ahead log into the file, and fails while any other program has it open.
        with closing(sqlite3.connect(database, timeout=0)) as current:
            current.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise ClickException(_IN_USE) from None
    kept = None
    if database.stat().st_size:
        kept = database.with_name(f"before-restore-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}.sqlite3")
        os.link(database, kept)
        # A log left beside the restored file would be replayed into it.
        with suppress(FileNotFoundError):
            os.rename(f"{database}-wal", f"{kept}-wal")
    return kept


def _put_in_place(draft: Path, target: Path) -> None:
    """Renames the draft to the target, then syncs the folder so that the rename survives a power cut."""
    draft.replace(target)
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
