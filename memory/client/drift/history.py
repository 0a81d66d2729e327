"""Asks git which files and commands a checkout has, which it used to have, and what was renamed."""

import functools
import json
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from memory.client.drift.lost_names import Tree
from memory.client.failures import Failure
from memory.client.git import Git
from memory.common.checkout_names import NameKind

_MAKEFILE = re.compile(r"(?:^|/)(?:GNUm|[Mm])akefile(?:\.\w+)?$|\.mk$")
_RULE = re.compile(r"^([^\s:=#][^:=#\n]*)::?(?![:=])", re.MULTILINE)


def kind_defined_in(path: str) -> NameKind | None:
    if path.rpartition("/")[2] == "package.json":
        return NameKind.SCRIPT
    return NameKind.TARGET if _MAKEFILE.search(path) else None


def commands_in(kind: NameKind, data: bytes) -> set[str]:
    """The make targets or package scripts in a file. In a target, `%` stands for a pattern or a variable."""
    text = data.decode("utf-8-sig", errors="replace")
    if kind == NameKind.TARGET:
        rules = _RULE.findall(re.sub(r"\$[({][^(){}\n]*[)}]", "%", text.replace("\\\n", " ")))
        return {target for targets in rules for target in targets.split() if target.strip("%/.")}
    try:
        return set(json.loads(text)["scripts"].keys())
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return set()


# Used instead of a commit id for changes that are not committed yet.
_STAGED = "staged"
_MAX_RENAMES = 20
_UNSHALLOW = "run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`"


class History:
    """A checkout's `current` and `deleted` files. With `since`, only deletions after that commit count."""

    def __init__(self, folder: Path, since: str | None) -> None:
        self._git = git = Git(folder, "use `carryover map --check`")
        self.root = git.root
        self._base = self._find_base(since)
        missing = git.fields("ls-files", "--deleted")
        listed = git.fields("ls-files", "--cached", "--others", "--exclude-standard")
        self.current = Tree({path.rstrip("/") for path in listed} - set(missing))
        # The commit that deleted each file, newest first.
        self._deleted_in = dict.fromkeys(missing, _STAGED)
        self._times: dict[str, float] = {}
        self._added_in: dict[str, str] = {}
        self._is_partial = since is not None
        # Each version of each Makefile and package.json, as its path and its name in git.
        self._command_files: set[tuple[str, str]] = set()
        self._commands = functools.cache(self._find_commands)
        self._renames: dict[str, dict[str, str]] = {}
        raw = ["--raw", "--no-abbrev", "--no-renames", "--diff-filter=ADM"]
        # With `since`, merge commits are not diffed: they would add the other branch's deletions.
        commits = [self._base + "..HEAD"] if since else ["--diff-merges=first-parent", "HEAD"]
        self._read(git.fields("log", *raw, "--format=%H %ct %P", *commits, "--"))
        self._read([f"{_STAGED} inf", *git.fields("diff-index", "--cached", *raw, self._base, "--")])
        self._command_files |= {(path, f"HEAD:{path}") for path in listed if kind_defined_in(path)}
        self.deleted = Tree(path for path in self._deleted_in if path not in self.current.files)

    def _find_base(self, since: str | None) -> str:
        """The commit to compare uncommitted changes with: HEAD, or where the branch left `since`."""
        git = self._git
        if not (head := git.commit("HEAD")):
            raise Failure(f"{self.root} has no commits yet, so there is no history to check against.")
        shallow = git.is_shallow()
        if since is None:
            base = "" if shallow else head
        else:
            commit = git.commit(since)
            base = commit and git.text("merge-base", commit, head, may_find_nothing=True)
        if not base and shallow:
            raise Failure(f"This clone is shallow, and lacks the history to check against: {_UNSHALLOW}.")
        if not base:
            raise Failure(f'--since "{since}" names no commit that shares history with HEAD: fetch it first.')
        return base

    def _read(self, output: Sequence[str]) -> None:
        """Reads `git log --raw`: each commit's header, then a status and a path for each changed file."""
        fields, commit, is_merge, by_merge = iter(output), "", False, set()
        for field in fields:
            if ":" not in field[:2]:
                commit, time, *parents = field.split()
                self._times[commit], is_merge = float(time), len(parents) > 1
                continue
            path = next(fields)
            if field[-1] == "A":
                self._added_in[path] = commit
                continue
            # A merge repeats its branch's deletions. A rename is easier to detect in the original commit.
            if field[-1] == "D" and (path not in self._deleted_in or (path in by_merge and not is_merge)):
                self._deleted_in[path] = commit
                by_merge.add(path) if is_merge else by_merge.discard(path)
            if ("akefile" in path or path.endswith((".json", ".mk"))) and kind_defined_in(path):
                self._command_files.add((path, field.split()[2]))

    def predates(self, origin_file: str | None, stored_at: float, path: str) -> bool:
        """Whether a text was written before `path` was deleted. An imported text dates from its file."""
        if self._is_partial:
            return True
        added_in = self._added_in.get(origin_file or "")
        written_at = min(stored_at, self._times[added_in]) if added_in else stored_at
        inside = (file for file in self.deleted.files if file.startswith(f"{path}/"))
        last = path if path in self.deleted.files else next(inside)
        return self._times[self._deleted_in[last]] > written_at

    def identity(self) -> str:
        """The first commit, which every full clone shares whatever its folder is called."""
        if first := self._git.first_commit():
            return first
        raise Failure(f"This clone is shallow, and --report needs its first commit: {_UNSHALLOW}.")

    def ignored(self, paths: Collection[str]) -> set[str]:
        if not paths:
            return set()
        given = "".join(f"./{path}\0" for path in paths)
        found = self._git.fields("check-ignore", "--no-index", "--stdin", stdin=given, may_find_nothing=True)
        return {path.removeprefix("./") for path in found}

    def lost_command(self, kind: NameKind, name: str, folder: str) -> bool:
        """Whether a command was once defined and no longer is, for a text that belongs to `folder`."""
        defined = self._commands(kind, earlier=False)
        defined_in = defined.get(name) or {
            where
            for rule in defined
            if "%" in rule and fnmatchcase(name, rule.replace("%", "*"))
            for where in defined[rule]
        }
        if defined_in and (not folder or defined_in & {folder, ""}):
            return False
        used_to_be_in = self._commands(kind, earlier=True).get(name, set())
        return folder in used_to_be_in if defined_in else bool(used_to_be_in)

    def _find_commands(self, kind: NameKind, *, earlier: bool) -> dict[str, set[str]]:
        """Maps each command to the folders that define it at present, or with `earlier` at any time."""
        found = defaultdict(set)
        for path, data in self._earlier_versions(kind) if earlier else self._present_versions(kind):
            for name in commands_in(kind, data):
                found[name].add(posixpath.dirname(path))
        return found

    def _present_versions(self, kind: NameKind) -> Iterator[tuple[str, bytes]]:
        for path in self.current.files:
            if kind_defined_in(path) == kind:
                file = self.root / path
                # In a sparse checkout, the file may exist only in git's index.
                yield path, file.read_bytes() if file.is_file() else self._blobs([f":./{path}"])[0]

    def _earlier_versions(self, kind: NameKind) -> Iterator[tuple[str, bytes]]:
        wanted = {path: kind_defined_in(path) == kind and "\n" not in path for path, _ in self._command_files}
        versions = [version for version in self._command_files if wanted[version[0]]]
        return zip((path for path, _ in versions), self._blobs([blob for _, blob in versions]), strict=True)

    def _blobs(self, names: Sequence[str]) -> list[bytes]:
        """The contents of these git objects, read in one run of git. A missing object is empty."""
        output = self._git.run("cat-file", "--batch=%(objectsize)", stdin="".join(f"{n}\n" for n in names))
        blobs, start = [], 0
        for _ in names:
            end = output.index(b"\n", start) + 1
            size = int(header) + 1 if (header := output[start : end - 1]).isdigit() else 0
            blobs.append(output[end : end + size])
            start = end + size
        return blobs

    def renamed(self, paths: Collection[str]) -> dict[str, str]:
        """Where git says that these files and folders are now, through any number of renames."""
        # Maps each path to the latest name that it is known to have had.
        following = {path: path for path in paths}
        arrived: dict[str, str] = {}
        for _ in range(_MAX_RENAMES):
            last = self._last_deleted_files(set(following.values()))
            self._load_renames({self._deleted_in[file] for files in last.values() for file in files})
            following = {
                start: new for start, old in following.items() if (new := self._moved(old, last.get(old, [])))
            }
            arrived |= {start: new for start, new in following.items() if new in self.current}
            if not (following := {start: new for start, new in following.items() if new not in self.current}):
                break
        return arrived

    def _last_deleted_files(self, paths: Collection[str]) -> dict[str, list[str]]:
        """For each path, the files under it that were removed by the latest commit to remove any."""
        last: dict[str, list[str]] = defaultdict(list)
        emptied_in: dict[str, str] = {}
        for file in self.deleted.files:
            path, commit = file, self._deleted_in[file]
            while path:
                if path in paths and emptied_in.setdefault(path, commit) == commit:
                    last[path].append(file)
                path = path.rpartition("/")[0]
        return last

    def _load_renames(self, commits: set[str]) -> None:
        """Detects renames in these commits only, because comparing contents is slow for a whole history."""
        commits -= self._renames.keys()
        self._renames |= {commit: {} for commit in commits}
        try:
            output = self._list_renames(commits, "-M")
        except Failure:
            # A partial clone may lack old contents. Without them git still finds what moved unchanged.
            output = self._list_renames(commits, "-M100%")
        fields, commit = iter(output), ""
        for field in fields:
            if field in commits:
                commit = field
            else:
                old, new = next(fields), next(fields)
                self._renames[commit][old] = new

    def _list_renames(self, commits: set[str], similarity: str) -> list[str]:
        options, output = [similarity, "--name-status", "--diff-filter=R"], []
        if given := "".join(f"{commit}\n" for commit in commits - {_STAGED}):
            log = ["--no-walk", "--stdin", "--diff-merges=first-parent", "--format=%H"]
            output += self._git.fields("log", *options, *log, stdin=given)
        if _STAGED in commits:
            output += [_STAGED, *self._git.fields("diff-index", "--cached", *options, self._base, "--")]
        return output

    def _moved(self, path: str, files: Sequence[str]) -> str | None:
        """Where a file was moved to, or for a folder, where most of its files were moved to."""
        votes: Counter[str] = Counter()
        for file in files:
            new, inside = self._renames[self._deleted_in[file]].get(file), file.removeprefix(path)
            if new and new.endswith(inside):
                votes[new.removesuffix(inside)] += 1
        return next((new for new, count in votes.items() if count * 2 > len(files)), None)
