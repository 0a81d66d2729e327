"""The names of knowledge files, and what each kind of file may hold."""

import re
from datetime import date
from enum import StrEnum
from pathlib import PurePosixPath
from typing import NamedTuple

from memory.common import limits
from memory.common.text import printable

CONTEXT = "business.md"
RULES = "rules.md"
# The headings under which `export --checkout` writes those two files.
EXPORTED_HEADINGS = {CONTEXT: "Project context", RULES: "Project instructions"}
CODE_PAGES = ("routes", "auth", "models", "components")

NAME_CHARS = 100
NAME_RULE = f"A name has up to {NAME_CHARS} letters, digits, dots, hyphens and underscores, and no '..'."
_NOT_IN_A_NAME = r"\x00-\x2c/:-@\[-^`{-\x7f"
_NAME = rf"[^.{_NOT_IN_A_NAME}][^{_NOT_IN_A_NAME}]{{0,{NAME_CHARS - 1}}}"


class Allowance(NamedTuple):
    """The most bytes that a file of some kind may have, and the most files of that kind."""

    size: int
    files: int


class Kind(StrEnum):
    """The kinds of knowledge file, in the order in which they are listed."""

    ALWAYS_LOADED = "Always loaded"
    NOTES = "Notes"
    CODE = "Code map"
    DOCUMENT = "Documents"
    ARCHIVE = "Archive"


# Always-loaded files are not listed here, because their limit is in characters and not in bytes.
ALLOWANCES = {
    Kind.NOTES: Allowance(limits.NOTES_BYTES, limits.NOTES_FILES),
    Kind.CODE: Allowance(limits.CODE_PAGE_BYTES, limits.CODE_MAPS * len(CODE_PAGES)),
    Kind.DOCUMENT: Allowance(limits.DOCUMENT_BYTES, limits.DOCUMENT_FILES),
    Kind.ARCHIVE: Allowance(limits.ARCHIVE_BYTES, limits.ARCHIVE_FILES),
}

_PATTERNS = {
    Kind.ALWAYS_LOADED: re.compile(r"(business|rules)\.md"),
    Kind.NOTES: re.compile(rf"(api|ui|notes/{_NAME})\.md"),
    Kind.CODE: re.compile(rf"code/{_NAME}/({'|'.join(CODE_PAGES)})\.md"),
    Kind.DOCUMENT: re.compile(rf"imported/{_NAME}\.md"),
    Kind.ARCHIVE: re.compile(rf"archive/{_NAME}(-\d+)?-\d{{4}}-\d\d-\d\d\.md"),
}


def always_loaded_path(kind: str) -> str:
    """The path of the always-loaded file that has this `DocumentKind`."""
    return CONTEXT if kind == "context" else RULES


def is_name(name: str) -> bool:
    return _is_plain(name) and re.fullmatch(_NAME, name) is not None


def kind_of(path: str) -> Kind | None:
    """The kind of file at this path, or None if the path is not allowed."""
    kinds = (kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(path))
    return next(kinds, None) if _is_plain(path) else None


def has_drafts(path: str) -> bool:
    """Whether agent keys can write to this file. Their writes go to a draft, not to the team's version."""
    return kind_of(path) in (Kind.NOTES, Kind.ARCHIVE)


def _is_plain(text: str) -> bool:
    return text.isprintable() and ".." not in text


def document_path(upload_name: str, number: int = 1) -> str:
    """The path for an uploaded document: its name without folders, extension or forbidden characters."""
    stem = PurePosixPath(upload_name.replace("\\", "/")).stem
    ending = f"-{number}" if number > 1 else ""
    name = re.sub(rf"[{_NOT_IN_A_NAME}]+|\.\.+", "-", printable(stem))[: NAME_CHARS - len(ending)].strip(".-")
    return f"imported/{name or 'document'}{ending}.md"


def archive_path(notes_path: str, day: date, part: int = 1) -> str:
    """The path of a day's archive of a notes file. A further `part` is started when one is full."""
    number = f"-{part}" if part > 1 else ""
    return f"archive/{PurePosixPath(notes_path).stem}{number}-{day.isoformat()}.md"


def code_path(repo: str, page: str) -> str:
    return f"code/{repo}/{page}.md"


def map_of(path: str) -> str:
    """The name of the code map that has this page, or an empty string for any other file."""
    return path.split("/")[1] if kind_of(path) == Kind.CODE else ""


def order(path: str) -> tuple[int, str]:
    """Sorts paths by kind, then by name, the same on every database."""
    return [*Kind, None].index(kind_of(path)), path
