"""Runs git in a checkout, and turns its errors into messages for the user."""

import contextlib
import json
import os
import subprocess
from pathlib import Path
from typing import Any

from memory.client.failures import Failure
from memory.common.origins import repository_name

_REMOTE = "refs/remotes/origin/"
_MOST_COMMITS = 20_000


def _default_branch_in_ci() -> str:
    """GitHub Actions gives the name in its event, and GitLab in a variable."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        return str(event["repository"]["default_branch"])
    return os.environ.get("CI_DEFAULT_BRANCH", "")


class Git:
    """`instead` ends the error messages, and says what a user without git or a checkout can do instead."""

    def __init__(self, folder: Path, instead: str = "") -> None:
        self.root, self._instead = folder, instead
        self.root = Path(self.text("rev-parse", "--show-toplevel")).resolve()

    def run(self, *arguments: str, stdin: str = "", may_find_nothing: bool = False) -> bytes:
        """Returns git's output. `may_find_nothing` allows exit code 1, with which git says "no match"."""
        # With these settings on, a checkout's own git config could make git run any program.
        settings = ["-c", "core.fsmonitor=false", "-c", "log.showSignature=false"]
        command = ["git", "-C", str(self.root), *settings, *arguments]
        # Inside a git hook, these variables would make git use the hook's repository for any folder.
        env = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
        # By default git flushes a pipe after every commit, which slows down long logs.
        env["GIT_FLUSH"] = "0"
        try:
            done = subprocess.run(command, input=os.fsencode(stdin), capture_output=True, env=env)
        except OSError:
            raise Failure(f"This needs git: install it, or {self._instead}.") from None
        if done.returncode not in ((0, 1) if may_find_nothing else (0,)):
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            raise Failure(
                f"Git cannot read {self.root.absolute()} ({cause}): name a checkout, or {self._instead}."
            )
        return done.stdout

    def text(self, *arguments: str, may_find_nothing: bool = False) -> str:
        return os.fsdecode(self.run(*arguments, may_find_nothing=may_find_nothing)).removesuffix("\n")

    def fields(self, command: str, *arguments: str, **options: Any) -> list[str]:
        """Runs a command with `-z` and splits its output at the NUL bytes. `options` go to `run`."""
        output = os.fsdecode(self.run(command, "-z", *arguments, **options))
        return list(filter(None, output.split("\0")))

    def commit(self, ref: str) -> str:
        """Returns the id of the commit that `ref` names, or an empty string if there is no such commit."""
        name = f"{ref}^{{commit}}"
        return self.text("rev-parse", "-q", "--verify", "--end-of-options", name, may_find_nothing=True)

    def is_shallow(self) -> bool:
        return self.text("rev-parse", "--is-shallow-repository") == "true"

    def first_commit(self) -> str:
        """Returns an empty string if the clone is shallow, or has no commits."""
        roots = ["--first-parent", "--max-parents=0", "--ignore-missing", "HEAD", "--"]
        return "" if self.is_shallow() else self.text("rev-list", *roots)

    def repository(self) -> str:
        """Returns `name@first commit`, the same in every clone. A shallow clone gives only the name."""
        remote = self.text("config", "--get", "remote.origin.url", may_find_nothing=True).partition("?")[0]
        place = remote or str((self.root / self.text("rev-parse", "--git-common-dir")).resolve())
        name, first = repository_name(place), self.first_commit()
        return f"{name}@{first[:12]}" if first else name

    def position(self) -> dict[str, str]:
        """Returns the form fields that tell an import the branch and commit. It never contacts the remote."""
        refs = self.text("for-each-ref", "--format=%(refname)", _REMOTE).replace(_REMOTE, "").split()
        default = self.text("symbolic-ref", "--quiet", f"{_REMOTE}HEAD", may_find_nothing=True)
        # Only `git clone` records the remote's default branch. CI often fetches just the branch it builds.
        default = default.removeprefix(_REMOTE) or _default_branch_in_ci()
        guess = default or next((name for name in ("main", "master") if name in refs), "")
        branch = self.text("branch", "--show-current") or self._branch_of_detached_head(guess)
        # If there is a `develop` branch, that may be the default, so no guess is sent for either of the two.
        # The server then compares the branch with that of earlier imports.
        default = default or ("" if "develop" in refs and branch in ("develop", guess) else guess)
        position = {"branch": branch, "defaultBranch": default}
        if commits := self.text("rev-list", f"--max-count={_MOST_COMMITS}", "--ignore-missing", "HEAD", "--"):
            # The commit itself names its parents, even where a shallow clone lacks them.
            header = self.text("cat-file", "commit", "HEAD").partition("\n\n")[0].split("\n")
            parents = [line.split()[1] for line in header if line.startswith("parent ")]
            position["history"] = " ".join(commit[:12] for commit in [*commits.split(), *parents])
            position["committedAt"] = self.text("log", "-1", "--format=%ct")
        return position

    def _branch_of_detached_head(self, default: str) -> str:
        """Returns the default branch if it holds the commit, or else the branch that CI or a ref names."""
        refs = self.text("for-each-ref", "--format=%(refname)", "--contains=HEAD", "refs/heads/", _REMOTE)
        names = [ref.removeprefix(_REMOTE).removeprefix("refs/heads/") for ref in refs.split()]
        in_ci = os.environ.get("GITHUB_REF_NAME") or os.environ.get("CI_COMMIT_REF_NAME")
        return default if default in names else in_ci or min(names, default="HEAD")
