"""Reads all the files of an import, and works out the paths to which each file's memories apply."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from memory.common import limits
from memory.common.expiry import read_expiry
from memory.common.inputs import clean_commands, clean_line
from memory.common.origins import file_hash
from memory.common.refusals import ChooseUser, Invalid, TooLarge
from memory.common.secrets import redact
from memory.common.text import content_key, tokens
from memory.formats.decoding import ENCODINGS, WrongEncoding, decode
from memory.formats.imports.drafts import Draft, Reading, Split
from memory.formats.imports.reading import holds_records, least_drafts, read_drafts, read_front_matter
from memory.formats.imports.scoping import Applies, inherited_scopes, own_scope
from memory.formats.instruction_files import is_instruction_file, link_target, pulled_in
from memory.formats.markdown import front_matter
from memory.formats.markdown.titles import shorten

_LISTED_INCLUDES = 10


class Upload(NamedTuple):
    # The file's path from the root of its checkout, or else its name.
    name: str
    data: bytes


@dataclass(eq=False)
class SourceFile:
    name: str
    hash: str
    tokens: int
    text: str
    front_matter: str
    # The files of this import that it includes or links to, and a warning if it names any others.
    includes: list[str]
    include_warnings: list[str]
    applies: Applies = field(default_factory=Applies)
    # `read_sources` sets the rest.
    reading: Reading = field(default_factory=lambda: Reading([], []))
    row_count: int = 0
    warnings: list[str] = field(default_factory=list)


class StoredTexts:
    """The texts of a scope's memories, which show how each file was split before."""

    def __init__(self) -> None:
        # For each file's name, the texts of the active memories that came from it.
        self.by_file: dict[str, list[str]] = defaultdict(list)
        # The first words of each text's first line.
        self.openings: set[str] = set()
        # Hashing every text is slow, so they wait here, by their first words, until a draft starts like them.
        self._unhashed: dict[str, list[str]] = defaultdict(list)
        self._keys: set[str] = set()

    def add(self, text: str) -> None:
        self.openings.add(_first_words(text.partition("\n")[0]))
        self._unhashed[_first_words(text)].append(text)

    def holds(self, draft: Draft) -> bool:
        """Whether one of the texts is the draft's, apart from its spacing and line breaks."""
        self._keys.update(map(content_key, self._unhashed.pop(_first_words(draft.content), ())))
        return draft.text_key in self._keys


def _first_words(text: str) -> str:
    return " ".join(text.split(maxsplit=3)[:3])


def named(uploads: Sequence[Upload], names: str) -> list[Upload]:
    """Renames the uploads to the paths in `names`, one per line. An upload's own name has no folder."""
    paths = names.replace("\r\n", "\n").removesuffix("\n").split("\n") if names else []
    if paths and len(paths) != len(uploads):
        raise Invalid.about(
            "names", f"must have one line for each file: {len(uploads):,}, not {len(paths):,}."
        )
    renamed = [Upload(_clean_path(path), data) for path, (_, data) in zip(paths, uploads, strict=False)]
    return renamed or [*uploads]


def _clean_path(given: str) -> str:
    path = posixpath.normpath(clean_line(given, "names", limit=limits.PATH_CHARS).replace("\\", "/"))
    if path.split("/")[0] in ("", ".", "..") or path[1:3] == ":/":
        raise Invalid.about("names", "must be paths from the checkout's root, such as api/AGENTS.md.")
    return path


def open_sources(
    uploads: Sequence[Upload],
    split: Split | None,
    allowed: Container[str],
    encoding: str = "",
    known_hashes: Container[str] = (),
) -> list[SourceFile]:
    """Decodes the uploads and finds where each applies.

    Files in `known_hashes` were imported before, so their size is not checked again.
    """
    # Redact file names too, since they are stored as the origin of the memories.
    uploads = [Upload(redact(name, allowed)[0], data) for name, data in uploads]
    texts = [(upload, file_hash(upload.data), _text(upload, encoding)) for upload in uploads]
    unknown = [(name, text) for (name, _), hashed, text in texts if hashed not in known_hashes]
    _check_count(sum(least_drafts(name, text, split or Split.SECTION) for name, text in unknown))
    names = {upload.name for upload in uploads}
    files = []
    for (name, data), hashed, text in texts:
        front, includes = read_front_matter(name, text, allowed), _includes(name, text, names, allowed)
        files.append(SourceFile(name, hashed, tokens(len(data)), text, front, *includes))
    _set_paths(files)
    return files


def read_sources(
    files: Sequence[SourceFile],
    split: Split | None,
    allowed: Container[str],
    stored: StoredTexts,
    user: str,
    other_rows: int = 0,
) -> None:
    """Reads each file's drafts.

    `other_rows` is the number of rows in the import's other files, which count towards its limit too.
    """
    row_count = other_rows
    for file in files:
        read = partial(read_drafts, file.name, file.text, allowed_secrets=allowed, user=user)
        reading = read(split=split or Split.SECTION)
        if not split and not holds_records(file.name):
            reading = _split_as_before(file.name, reading, read, stored)
        file.reading, file.row_count = reading, len(reading.drafts)
        row_count += file.row_count
        _check_count(row_count)
        needless = reading.pointer_warning if file.includes else None
        file.warnings = [warning for warning in reading.warnings if warning != needless]
        _apply_front_matter(file)
    _check_user(files, user)


def _set_paths(files: Sequence[SourceFile]) -> None:
    """Sets `applies` on each file, from its own front matter and folder and from the files that name it."""
    fronts = {file.name: file.front_matter for file in files}
    links = {file.name: file.includes[0] for file in files if file.includes and link_target(file.text)}
    # An agent client reads a symbolic link as a copy of its target, so a link has its target's front matter.
    own = [
        own_scope(file.name, fronts[links[file.name]] if file.name in links else file.front_matter)
        if is_instruction_file(file.name) or file.name not in links.values()
        else None
        for file in files
    ]
    by_name = {file.name: applies for file, applies in zip(files, own, strict=True)}
    scopes = inherited_scopes(by_name, {file.name: file.includes for file in files}, links)
    for file, applies in zip(files, own, strict=True):
        # Files that were sent without their folders can share a name.
        file.applies = scopes[file.name] if applies == by_name[file.name] else applies or Applies()


def _apply_front_matter(file: SourceFile) -> None:
    """Gives each draft the file's paths, commands and expiry, unless it has its own."""
    commands = []
    try:
        commands = clean_commands(front_matter.values(file.front_matter, "commands"))
    except Invalid as refusal:
        problem = f"{file.name}: {refusal.message}"
        file.warnings.append(f"{problem} Until that is put right, it guards no command.")
    expires = front_matter.value(file.front_matter, "expires")
    expiry = read_expiry(expires, f"{file.name}: expires") if expires else None
    for draft in file.reading.drafts:
        draft.paths = draft.paths or file.applies.paths
        draft.commands = draft.commands or tuple(commands)
        draft.expires_at = draft.expires_at or expiry


def _text(upload: Upload, encoding: str) -> str:
    if encoding and encoding.lower() not in ENCODINGS:
        raise Invalid.about("encoding", f"must be one of {', '.join(ENCODINGS)}.")
    try:
        return decode(upload.name, upload.data, encoding.lower())
    except WrongEncoding as refusal:
        # A sample lets the person see whether the most common encoding is the right one.
        sample = re.search(rb"[A-Za-z]{0,12}[\x80-\xff][A-Za-z\x80-\xff]{0,12}", upload.data)
        word = sample[0].decode("windows-1252", "replace") if sample else ""
        raise Invalid(
            f"{refusal.message} Or choose its encoding. Excel saves Western languages as windows-1252, "
            f"which gives “{word}” here. If that is right, choose it (`--encoding windows-1252`).",
            field="encoding",
        ) from None


def users_in(files: Sequence[SourceFile]) -> list[str]:
    return sorted({user for file in files for user in file.reading.users})


def _check_user(files: Sequence[SourceFile], chosen: str) -> None:
    """Requires a choice among several mem0 users, since their private memories become the team's."""
    users = users_in(files)
    names = shorten(", ".join(users), 400)
    if chosen and chosen not in users:
        present = f"Its users are: {names}." if users else "It has no records that name a user."
        raise ChooseUser(f"This import has no memories of the chosen user. {present}", users)
    if not chosen and len(users) > 1:
        raise ChooseUser(
            f"This import has the memories of {len(users):,} users: {names}. The whole team and its agents "
            "will see what is imported, so choose one user.",
            users,
        )


def _check_count(drafts: int) -> None:
    if drafts > limits.MOST_SLOTS:
        raise TooLarge(f"These files hold more than {limits.MOST_SLOTS:,} memories.", field="file")


def _split_as_before(
    name: str, by_section: Reading, read: Callable[..., Reading], stored: StoredTexts
) -> Reading:
    """Returns the file split by bullet if that is how its memories are stored, and otherwise by section."""
    if not stored.openings:
        return by_section
    own = set(map(content_key, stored.by_file[name]))

    def matches(reading: Reading) -> tuple[int, int]:
        """Returns how many drafts match this file's memories, and how many match any memory.

        The first number counts for more, since another file may have the same text and be split differently.
        """
        keys = {draft.text_key for draft in reading.drafts}
        return len(own & keys), sum(map(stored.holds, reading.drafts))

    own_sections, stored_sections = matches(by_section)
    if stored_sections == len(by_section.drafts) and own_sections in (len(own), stored_sections):
        return by_section
    # A second reading is slow, and cannot match better if no stored memory starts like a line of the file.
    lines = (line for draft in by_section.drafts for line in draft.content.split("\n"))
    if stored.openings.isdisjoint(map(_first_words, lines)):
        return by_section
    try:
        by_bullet = read(split=Split.BULLET)
    except TooLarge:
        return by_section
    # Most bullets must be stored, since somebody may have typed a few of them in as memories.
    is_mostly_stored = matches(by_bullet)[1] > len(by_bullet.drafts) / 2
    return by_bullet if is_mostly_stored and matches(by_bullet) > matches(by_section) else by_section


def _includes(
    name: str, text: str, names: Container[str], allowed: Container[str]
) -> tuple[list[str], list[str]]:
    """Returns the files of this import that the file includes, and a warning if it names others."""
    if holds_records(name):
        return [], []
    found, warnings = dict(pulled_in(name, text, names.__contains__)), []
    if missing := [written for written, path in found.items() if not path]:
        shown = (shorten(redact(written, allowed)[0], 100) for written in missing[:_LISTED_INCLUDES])
        more = ", …" if missing[_LISTED_INCLUDES:] else ""
        warnings.append(f"{name} names what is not in this import: {', '.join(shown)}{more}.")
    return [path for path in found.values() if path not in ("", name)], warnings
