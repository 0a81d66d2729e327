"""Finds the names in a text that a checkout used to have and no longer has."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from memory.common import globs
from memory.common.checkout_names import Mention, NameKind, TreeLine, has_extension, names_in

# A function that says whether the text was written before the given file or folder was deleted.
Predates = Callable[[str], bool]
_MIN_LISTED_FOLDERS = 3


class Lost(NamedTuple):
    """A name that is gone.

    `written` is its spelling in the text, which is relative to the folder `base`. For a path, `name` is
    relative to the checkout's root.
    """

    kind: NameKind
    name: str
    written: str
    base: str = ""
    # True if it comes from a memory's `paths`, and not from its text.
    is_pattern: bool = False
    # True if no correction can be proposed: for a line of a folder diagram, or a path with a `[placeholder]`.
    needs_manual_fix: bool = False

    @property
    def git_path(self) -> str:
        """The file or folder to look up in git's renames. It is empty for a command."""
        if self.kind == NameKind.GLOB:
            return "/".join(re.split(r"[*?\[{]", self.name)[0].split("/")[:-1])
        return self.name if self.kind in (NameKind.FILE, NameKind.FOLDER) else ""

    def rewritten(self, renamed_to: str) -> str:
        """The new name, written in the same style as the old one: relative, absolute or as a pattern."""
        if self.needs_manual_fix:
            return ""
        end = "/" * self.written.endswith("/")
        if self.is_pattern:
            pattern = renamed_to if self.kind == NameKind.GLOB else globs.literal(renamed_to)
            return "/" * (self.written.startswith("/") or "/" not in pattern) + pattern + end
        if self.written.startswith("../") or (self.base and self.written.startswith("./")):
            relative = posixpath.relpath(f"/{renamed_to}", f"/{self.base}")
            return (relative if relative.startswith("../") else f"./{relative}") + end
        start = next((start for start in ("./", "/") if self.written.startswith(start)), "")
        return start + renamed_to.removeprefix(f"{self.base}/") + end


class Tree:
    """A set of files, and the folders that contain them."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = dict.fromkeys(files)
        self.folders: dict[str, None] = {}
        for path in self.files:
            while (path := path.rpartition("/")[0]) and path not in self.folders:
                self.folders[path] = None

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in (*self.files, *self.folders):
            paths[path.rpartition("/")[2]].append(path)
        return paths

    def ending_in(self, tail: str, folder: str = "") -> Iterator[str]:
        for path in self._by_name.get(tail.rpartition("/")[2], ()):
            if f"/{path}".endswith(f"/{tail}") and (not folder or path.startswith(f"{folder}/")):
                yield path

    def matches(self, pattern: str) -> bool:
        for glob in globs.globs(pattern):
            if (start := glob.folder) and start not in self:
                continue
            # Most files can be ruled out quickly, because they lack the pattern's longest literal part.
            literal = max(re.split(r"\[.*\]|[*?/]", "/".join(glob.steps)), key=len)
            if any(glob.matches(p.split("/")) for p in self.files if literal in p and p.startswith(start)):
                return True
        return False


class LostNameFinder:
    """`deleted` lists the newest deletions first. `lost_command` is `History.lost_command`."""

    def __init__(
        self, current: Tree, deleted: Tree, lost_command: Callable[[NameKind, str, str], bool]
    ) -> None:
        self._current, self._deleted, self._lost_command = current, deleted, lost_command

    def lost(
        self,
        text: str,
        patterns: Sequence[str] = (),
        folders: Sequence[str] = (),
        predates: Predates = lambda _: False,
    ) -> list[Lost]:
        """The lost names in a text and its `patterns`. Paths may be relative to the root or to `folders`."""
        bases = list(dict.fromkeys([*filter(None, folders), ""]))
        names = list(names_in(text))
        found = [
            *(self._lost_mention(mention, bases, predates) for mention in names),
            *self._listed_folders(names),
            *map(self._lost_pattern, patterns),
        ]
        return [lost for lost in dict.fromkeys(found) if lost and not self._is_in_link(lost.git_path)]

    def _listed_folders(self, names: Sequence[Mention]) -> Iterator[Lost]:
        """Finds lost folders that are written like routes, such as `/sync`.

        Such a name counts as a folder only if most of the text's other such names are folders with one
        parent.
        """
        slashed = (n.written for n in names if n.written.startswith("/") and not has_extension(n.written))
        tails = {written.strip("/"): written for written in slashed}
        parents = Counter(
            path.removesuffix(tail)
            for tail in tails
            for path in self._current.ending_in(tail)
            if path in self._current.folders
        )
        parent, count = parents.most_common(1)[0] if parents else ("", 0)
        if count >= _MIN_LISTED_FOLDERS and count > len(tails) / 2:
            for tail, written in tails.items():
                is_present = any(self._current.ending_in(tail, parent.rstrip("/")))
                if (name := parent + tail) in self._deleted.folders and not is_present:
                    yield Lost(NameKind.FOLDER, name, written, parent.rstrip("/"))

    def _lost_mention(self, mention: Mention, bases: Sequence[str], predates: Predates) -> Lost | None:
        written = mention.written
        if mention.command:
            is_lost = self._lost_command(mention.command, written, bases[0])
            return Lost(mention.command, written, written) if is_lost else None
        if mention.tree_line:
            return self._lost_tree_line(mention.tree_line, bases)
        if written.startswith("/"):
            # A name that starts with a slash is probably a route, unless it has a folder and an extension.
            if not (has_extension(written) and written.count("/") > 1):
                return None
            bases = [""]
        candidates = {posixpath.normpath(posixpath.join(base, written.lstrip("/"))): base for base in bases}
        if re.search(r"[*{]", written):
            return self._lost_glob(written, candidates)
        lost = self._lost_path(mention, candidates, predates)
        # In `api/users/[action]/`, only the part before the placeholder can be looked up.
        folder, placeholder, _ = written.partition("/[")
        if lost or not placeholder:
            return lost
        lost = self._lost_mention(mention._replace(written=f"{folder}/"), bases, predates)
        return lost and lost._replace(written=written, needs_manual_fix=True)

    def _lost_tree_line(self, tree_line: TreeLine, bases: Sequence[str]) -> Lost | None:
        whole = posixpath.normpath(posixpath.join(tree_line.top, tree_line.path))
        candidates = [posixpath.join(base, whole) for base in bases]
        if not any(posixpath.join(base, tree_line.top) in self._current for base in bases):
            # The diagram's heading may be the checkout's own name, which is not part of any path.
            candidates += [posixpath.join(base, tree_line.path) for base in bases]
        name = next((path for path in candidates if path in self._current or path in self._deleted), None)
        name = name or next(self._deleted.ending_in(whole), None)
        if not name or name in self._current or any(self._current.ending_in(whole)):
            return None
        kind = NameKind.FOLDER if name in self._deleted.folders else NameKind.FILE
        return Lost(kind, name, tree_line.written, needs_manual_fix=True)

    def _is_in_link(self, path: str) -> bool:
        """Whether git lists this path or a parent as a file, as it does a symbolic link or a submodule.

        We cannot know what is inside those, so nothing in them counts as lost.
        """
        while path and path not in self._current.files:
            path = path.rpartition("/")[0]
        return bool(path)

    def _lost_path(self, mention: Mention, candidates: dict[str, str], predates: Predates) -> Lost | None:
        """`candidates` maps each path that the mention could mean to the folder that it is relative to."""
        written, tail = mention.written, posixpath.normpath(mention.written)
        nearest_known = next(
            (path for path in candidates if path in self._current or path in self._deleted), ""
        )
        if nearest_known in self._current:
            return None
        is_word = "/" not in written and not has_extension(written)
        deleted = self._deleted.files if is_word else self._deleted
        if name := next((path for path in candidates if path in deleted), None):
            base = candidates[name]
        elif has_extension(written) or written.endswith("/") or (mention.quoted and not is_word):
            # Texts often leave out the first folders of a path.
            nearest = (path for base in candidates.values() for path in self._deleted.ending_in(tail, base))
            if not (name := next(nearest, None)):
                return None
            base = name.removesuffix(tail).rstrip("/")
        else:
            return None
        within = next(folder for folder in candidates.values() if not folder or name.startswith(f"{folder}/"))
        # If src/ has moved to app/src/, `src/a.py` is out of date in a text from before the move. In a later
        # text it is just an abbreviation.
        exists_elsewhere = any(self._current.ending_in(tail, within if "/" in written else ""))
        if exists_elsewhere and not ("/" in written and name in candidates and predates(name)):
            return None
        is_file = name in self._deleted.files and not written.endswith("/")
        if not is_file and name not in self._deleted.folders:
            return None
        return Lost(NameKind.FILE if is_file else NameKind.FOLDER, name, written, base)

    def _lost_glob(self, written: str, candidates: dict[str, str]) -> Lost | None:
        """A pattern with no folder, such as `*.js`, describes a kind of file, so it is never lost."""
        if "/" not in written.rstrip("/") or written.startswith("*"):
            return None
        name = next((path for path in candidates if self._deleted.matches(f"/{path}")), None)
        if name is None or any(self._current.matches(f"/{path}") for path in candidates):
            return None
        if self._current.matches(f"{candidates[name]}/**/{written.removeprefix('./')}"):
            return None
        return Lost(NameKind.GLOB, name, written, candidates[name])

    def _lost_pattern(self, pattern: str) -> Lost | None:
        if pattern.startswith("!") or not self._deleted.matches(pattern) or self._current.matches(pattern):
            return None
        name = re.sub(r"\\(.)", r"\1", pattern).strip("/")
        if "/" not in pattern.rstrip("/"):
            name = next(self._deleted.ending_in(name), name)
        kind = NameKind.FOLDER if name in self._deleted.folders else NameKind.GLOB
        return Lost(NameKind.FILE if name in self._deleted.files else kind, name, pattern, is_pattern=True)
