"""Running installed programs that speak lines of JSON, and never one that the checkout supplies."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from memory.client.checkout import root_of
from memory.client.deadline import Deadline
from memory.client.failures import Failure

CLIENT_INFO = {"name": "carryover-check", "version": "1"}
_WAIT_SECONDS = 30


def find(name: str) -> str:
    for folder in _safe_folders():
        # With its folder, since Windows would look in the current one first.
        if found := shutil.which(os.path.join(folder, name)):
            return found
    raise Failure(f"`{name}` is not on the PATH, outside this checkout: add its folder to the PATH.")


def ask(
    command: Sequence[str],
    messages: Sequence[Mapping[str, Any]],
    *,
    environment: Mapping[str, str] = os.environ,
    ends_input: bool = False,
) -> dict[str, Any]:
    """The reply with the last message's id. Empty if the program ends in silence."""
    name = command[0]
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                [find(name), *command[1:]],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env={**environment, "PATH": os.pathsep.join(_safe_folders())},
            )
        except OSError as error:
            raise Failure(f"`{name}` does not start ({error.strerror}): install it again.") from None
        stdin, stdout = process.stdin, process.stdout
        assert stdin, "it is a pipe"
        assert stdout, "it is a pipe"
        try:
            with contextlib.suppress(BrokenPipeError):
                stdin.write("".join(f"{json.dumps(message)}\n" for message in messages).encode())
                stdin.close() if ends_input else stdin.flush()
            reply = Deadline(_WAIT_SECONDS).run(
                lambda: _reply(stdout, messages[-1].get("id")),
                f"`{name}` did not answer within {_WAIT_SECONDS} s: check the server.",
            )
        finally:
            with contextlib.suppress(BrokenPipeError):
                stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(2)
            process.kill()
            process.wait()
        stdout.close()
        errors.seek(0)
        if not reply and (said := errors.read().decode(errors="replace").strip()):
            raise Failure(f"`{name}` stopped: {said.splitlines()[-1]}")
    return reply


def _reply(lines: Iterable[bytes], request_id: object) -> dict[str, Any]:
    for line in lines:
        with contextlib.suppress(ValueError):
            if isinstance(reply := json.loads(line), dict) and reply.get("id") == request_id:
                return reply
    return {}


def _safe_folders() -> list[str]:
    """The PATH outside the checkout. The installation that is running counts, wherever it is."""
    root = root_of(os.getcwd())
    own = {Path(sysconfig.get_path("scripts")).resolve(), Path(sys.argv[0]).parent}
    folders = [folder for folder in map(Path, os.get_exec_path()) if folder.is_absolute()]
    return [
        str(folder)
        for folder in folders
        if own & {folder, folder.resolve()} or not folder.resolve().is_relative_to(root)
    ]
