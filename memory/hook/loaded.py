"""The instruction files that a client loads by itself, whose memories the server need not send again."""

import contextlib
import subprocess
from pathlib import Path

from memory.formats.clients.hooks import Hooks
from memory.hook.checkout import root_of
from memory.rules.limits import LOADED_FILES
from memory.rules.origins import file_hash

_GIT_SECONDS = 0.5


def loaded_hashes(hooks: Hooks, started_in: str) -> list[str]:
    hashes = []
    with contextlib.suppress(OSError, ValueError, subprocess.SubprocessError):
        root = Path(root_of(started_in))
        command = ["git", "ls-files", "-z", "--", *(f":(glob){pattern}" for pattern in hooks.loads)]
        listed = subprocess.run(command, cwd=root, capture_output=True, timeout=_GIT_SECONDS).stdout
        for name in listed.decode().split("\0"):
            with contextlib.suppress(OSError):
                hashes.append(file_hash((root / name).read_bytes()))
    return hashes[:LOADED_FILES]
