"""Reads and writes the user's files. A write that fails leaves them as they were."""

import contextlib
import os
import stat
import sys
import time
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Literal

from memory.client.failures import Failure
from memory.common.limits import KIB, UPLOAD_BYTES

_CHUNK_BYTES = 64 * KIB


def user_folder(kind: Literal["config", "cache"]) -> Path:
    if sys.platform == "linux":
        # platformdirs gives the same answer, but importing it would slow the hook down.
        given = Path(os.environ.get(f"XDG_{kind.upper()}_HOME", ""))
        return (given if given.is_absolute() else Path(f"~/.{kind}").expanduser()) / "carryover"
    import platformdirs

    return (platformdirs.user_config_path if kind == "config" else platformdirs.user_cache_path)("carryover")


def read_if_there(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Failure(f"Cannot read {path} ({error.strerror}): check the path and its permissions.") from None


def read_upload(path: Path) -> bytes:
    """Reads only a little past the upload limit, which is enough to tell that the file is too large."""
    try:
        with path.open("rb") as file:
            # A single read would set aside memory for the whole limit, which is slow for hundreds of files.
            chunks = iter(lambda: file.read(_CHUNK_BYTES), b"")
            return b"".join(islice(chunks, UPLOAD_BYTES // _CHUNK_BYTES + 1))
    except OSError as error:
        raise Failure(f"Cannot read {path} ({error.strerror}): check its permissions.") from None


def replace_file(path: Path, content: bytes, *, private: bool = False, durable: bool = True) -> None:
    """Replaces a file atomically, following symbolic links.

    The file keeps its permissions, unless `private` limits it to this user. `durable` waits for the disk.
    """
    try:
        _replace(Path(os.path.realpath(path)), content, private, durable)
    except OSError as error:
        raise Failure(
            f"Cannot write {path} ({error.strerror}): check the path and its permissions."
        ) from None


def _replace(target: Path, content: bytes, private: bool, durable: bool) -> None:
    target.parent.mkdir(mode=0o700 if private else 0o777, parents=True, exist_ok=True)
    kept_mode = None if private or not target.exists() else stat.S_IMODE(target.stat().st_mode)
    first_mode = 0o600 if private or kept_mode is not None else 0o666
    temporary = target.with_name(f".carryover-{os.urandom(8).hex()}")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if kept_mode is not None:
            temporary.chmod(kept_mode)
        # Windows refuses while another program, such as a hook or a virus scanner, has either file open.
        for _ in range(20 if sys.platform == "win32" else 0):
            with contextlib.suppress(PermissionError):
                temporary.replace(target)
                return
            time.sleep(0.025)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def write_all(files: Mapping[Path, bytes | None]) -> None:
    """Replaces each file, or deletes it if its content is None. If one fails, the others are put back."""
    with contextlib.ExitStack() as undo:
        for path, content in files.items():
            for folder in reversed(path.parents):
                if not os.path.lexists(folder):
                    undo.callback(remove_if_empty, folder)
            old = read_if_there(path)
            _replace_or_delete(path, content)
            undo.callback(_replace_or_delete, path, old)
        undo.pop_all()


def _replace_or_delete(path: Path, content: bytes | None) -> None:
    if content is not None:
        replace_file(path, content)
        return
    try:
        os.unlink(os.path.realpath(path))
    except OSError as error:
        raise Failure(f"Cannot remove {path} ({error.strerror}): check its permissions.") from None


def remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()
