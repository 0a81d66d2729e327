"""Lists and parses a folder's source files, except tests, libraries and ignored files. No code is run."""

import os
import re
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath

import tree_sitter_javascript
import tree_sitter_python
import tree_sitter_typescript
from pathspec import GitIgnoreSpec
from tree_sitter import Language, Node, Parser

from memory.client.codemap.builder import MapBuilder
from memory.client.codemap.syntax import line

DOES_NOT_PARSE = "does not parse, so the map may miss some of it"
MAX_FILE_BYTES = 1024 * 1024
# Recovering from a long run of errors can take the parser hours.
MAX_PARSE_CPU_SECONDS = 1
_CHUNK_BYTES = 512
# Matching a .gitignore rule takes time exponential in its wildcards.
MAX_WILDCARDS = 7

_GRAMMARS = {
    ".py": tree_sitter_python.language,
    **dict.fromkeys([".js", ".jsx", ".mjs", ".cjs"], tree_sitter_javascript.language),
    **dict.fromkeys([".ts", ".mts", ".cts"], tree_sitter_typescript.language_typescript),
    ".tsx": tree_sitter_typescript.language_tsx,
}
_SKIPPED_FOLDER = re.compile(r"node_modules|bower_components|site-packages|__\w+__|\.(?!well-known$).*")
_USUALLY_SKIPPED_FOLDER = re.compile(r"_?vendor(ed)?|third_party|dist|build|tests?|e2e|cypress")
# A folder called "vendor" or "build" is still read if one of these files makes it an app or a route.
_OWN_CODE = re.compile(r"apps\.py|(page|route)\.[jt]sx?")
_SKIPPED_FILE = re.compile(
    r"(test_.*|.*_test|tests|conftest)\.py|.*\.(test|spec|stories|min|d)\.[cm]?[jt]sx?"
)

_Ignores = list[tuple[str, GitIgnoreSpec]]


class Checkout:
    """The files to read, named by their path from the root, and the `map` that readers add to."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.map = MapBuilder()
        # Each file is read and parsed at most once.
        self.source, self.tree = cache(self._read), cache(self._parse)
        self.paths = sorted(self._walk())

    def files(self, *suffixes: str) -> list[str]:
        return [path for path in self.paths if path.endswith(suffixes)]

    def _read(self, path: str) -> bytes:
        """Returns a file's bytes. If it is too large or unreadable, adds a warning and returns no bytes."""
        try:
            with (self.root / path).open("rb") as file:
                source = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            self.map.warn(path, f"skipped: {error.strerror}")
            return b""
        if len(source) > MAX_FILE_BYTES:
            self.map.warn(path, f"skipped: larger than {MAX_FILE_BYTES // 2**20} MiB")
            return b""
        return source

    def _parse(self, path: str) -> Node | None:
        """Returns a file's syntax tree, or None if it is skipped. A broken file is parsed in part."""
        grammar = _GRAMMARS.get(PurePosixPath(path).suffix)
        if grammar is None:
            return None
        root = _parse_in_time(Parser(Language(grammar())), self.source(path))
        if root is None:
            self.map.warn(path, "skipped: too much of it does not parse")
            return None
        if root.has_error:
            broken = root
            while child := next((child for child in broken.children if child.has_error), None):
                broken = child
            self.map.warn_at((path, line(broken)), DOES_NOT_PARSE)
        return root

    def _walk(self) -> Iterator[str]:
        pending: list[tuple[str, _Ignores]] = [("", [])]
        while pending:
            folder, ignores = pending.pop()
            entries = self._entries(folder)
            if folder and _is_skipped(PurePosixPath(folder).name, [entry.name for entry in entries]):
                continue
            if any(entry.name == ".gitignore" and entry.is_file() for entry in entries):
                ignores = [(folder, self._ignore_rules(f"{folder}.gitignore")), *ignores]
            for entry in entries:
                path = folder + entry.name
                if entry.is_dir():
                    if not _SKIPPED_FOLDER.fullmatch(entry.name) and not _is_ignored(f"{path}/", ignores):
                        pending.append((f"{path}/", ignores))
                elif entry.is_file() and not (
                    _SKIPPED_FILE.fullmatch(entry.name) or _is_ignored(path, ignores)
                ):
                    yield path

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        """Lists a folder. Symbolic links are left out: they lead outside, or to files already listed."""
        try:
            with os.scandir(self.root / folder) as entries:
                return [entry for entry in entries if not entry.is_symlink() and entry.name.isprintable()]
        except OSError as error:
            self.map.warn(folder or ".", f"skipped: {error.strerror}")
            return []

    def _ignore_rules(self, path: str) -> GitIgnoreSpec:
        rules = self.source(path).decode("utf-8-sig", errors="replace").splitlines()
        usable = [rule for rule in rules if rule.startswith("#") or rule.count("*") <= MAX_WILDCARDS]
        if len(usable) < len(rules):
            self.map.warn(path, f"rules with more than {MAX_WILDCARDS} asterisks are not applied")
        return GitIgnoreSpec.from_lines(filter(_is_pattern, usable))


def _parse_in_time(parser: Parser, source: bytes) -> Node | None:
    deadline = time.thread_time() + MAX_PARSE_CPU_SECONDS

    def read(offset: int, _: object) -> bytes:
        """Feeds the parser in chunks. After the deadline it returns nothing, which ends the parse."""
        return source[offset : offset + _CHUNK_BYTES] if time.thread_time() < deadline else b""

    tree = parser.parse(read)
    # A tree that was read in chunks cannot give its nodes' text. Parsing again reuses it, so is quick.
    return parser.parse(source, tree).root_node if time.thread_time() < deadline else None


def _is_pattern(rule: str) -> bool:
    """Whether a .gitignore rule is well formed. Git ignores a malformed one, but pathspec would raise."""
    try:
        GitIgnoreSpec.from_lines([rule])
    except (ValueError, re.error):
        return False
    return True


def _is_skipped(folder: str, names: list[str]) -> bool:
    if "pyvenv.cfg" in names or "conda-meta" in names:
        return True
    return bool(_USUALLY_SKIPPED_FOLDER.fullmatch(folder)) and not any(map(_OWN_CODE.fullmatch, names))


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    """The nearest .gitignore with a matching rule decides."""
    verdicts = (spec.check_file(path.removeprefix(folder)).include for folder, spec in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)
