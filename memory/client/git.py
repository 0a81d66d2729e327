"""Runs git in a checkout, and turns its errors into messages for the user."""

import os
import subprocess
from collections.abc import Collection
from pathlib import Path

from memory.client.failures import Failure
from memory.common.origins import repository_name


class Git:
    """`instead` is the advice that error messages give to someone who has no git or no checkout."""

    def __init__(self, folder: Path, instead: str) -> None:
        self.root, self._instead = folder, instead
        self.root = Path(self.text("rev-parse", "--show-toplevel")).resolve()

    def run(self, *arguments: str, given: str = "", fine: Collection[int] = (0,)) -> bytes:
        """Returns git's output. `given` is its stdin, and `fine` lists the exit codes that mean success."""
        # With these settings on, a checkout's own git config could make git run any program.
        settings = ["-c", "core.fsmonitor=false", "-c", "log.showSignature=false"]
        command = ["git", "-C", str(self.root), *settings, *arguments]
        try:
            # By default git flushes a pipe after every commit, which slows down long logs.
            env = {**os.environ, "GIT_FLUSH": "0"}
            done = subprocess.run(
                command, input=os.fsencode(given), capture_output=True, env=env, check=False
            )
        except OSError:
            raise Failure(f"This needs git: install it, or {self._instead}.") from None
        if done.returncode not in fine:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            raise Failure(
                f"Git cannot read {self.root.absolute()} ({cause}): name a checkout, or {self._instead}."
            )
        return done.stdout

    def text(self, *arguments: str, fine: Collection[int] = (0,)) -> str:
        return os.fsdecode(self.run(*arguments, fine=fine)).removesuffix("\n")

    def repository(self) -> str:
        """Returns `name@first commit`, the same in every clone. A shallow clone gives only the name."""
        remote = self.text("config", "--get", "remote.origin.url", fine=(0, 1)).partition("?")[0]
        place = remote or str((self.root / self.text("rev-parse", "--git-common-dir")).resolve())
        name = repository_name(place)
        if self.text("rev-parse", "--is-shallow-repository") == "true":
            return name
        first = self.text("rev-list", "--first-parent", "--max-parents=0", "--ignore-missing", "HEAD", "--")
        return f"{name}@{first[:12]}" if first else name

    def fields(
        self, command: str, *arguments: str, given: str = "", fine: Collection[int] = (0,)
    ) -> list[str]:
        output = os.fsdecode(self.run(command, "-z", *arguments, given=given, fine=fine))
        return list(filter(None, output.split("\0")))
