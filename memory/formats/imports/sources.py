"""Reads all the files of an import, and works out the paths to which each file's memories apply."""

import operator
import posixpath
import re
from collections.abc import Callable, Collection, Container, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from memory.common import limits
from memory.common.expiry import read_expiry
from memory.common.inputs import clean_commands, clean_line
from memory.common.origins import file_hash
from memory.common.refusals import ChooseUser, Invalid, TooLarge
from memory.common.secrets import redact
from memory.common.text import content_key, tokens
from memory.formats.decoding import ENCODINGS, WrongEncoding, decode
from memory.formats.imports.drafts import Reading, Split
from memory.formats.imports.reading import holds_records, least_drafts, read_drafts
from memory.formats.imports.scoping import Applies, inherited_scopes, own_scope
from memory.formats.instruction_files import is_instruction_file, link_target, pulled_in
from memory.formats.markdown import front_matter
from memory.formats.markdown.titles import shorten

_LISTED_INCLUDES = 10
# Calls a function with the given arguments, or returns what the same call gave in an earlier import.
Caller = Callable[..., Any]


class Upload(NamedTuple):
    # The file's path from the root of its checkout, or else its name.
    name: str
    data: bytes


@dataclass
class SourceFile:
    name: str
    hash: str
    tokens: int
    reading: Reading
    applies: Applies = field(default_factory=Applies)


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


def read_sources(
    uploads: Sequence[Upload],
    split: Split | None,
    allowed: Container[str],
    stored: Collection[str],
    user: str,
    encoding: str = "",
    call: Caller = operator.call,
) -> tuple[list[SourceFile], list[str]]:
    """Returns the files and the warnings. `stored` has the content keys of the scope's memories."""
    # Redact file names too, since they are stored as the origin of the memories.
    uploads = [Upload(redact(name, allowed)[0], data) for name, data in uploads]
    texts = [(upload, _text(upload, encoding)) for upload in uploads]
    _check_count(sum(call(least_drafts, name, text, split or Split.SECTION) for (name, _), text in texts))
    files: list[SourceFile] = []
    warnings: list[str] = []
    for upload, text in texts:
        files.append(_read(upload, text, split, allowed, stored, user, call))
        _check_count(sum(len(file.reading.drafts) for file in files))
    _check_user(files, user)
    fronts = {file.name: file.reading.front_matter for file in files}
    pulls_in: dict[str, list[str]] = {}
    links: dict[str, str] = {}
    for file, (_, text) in zip(files, texts, strict=True):
        found, missing = call(_pulls_in, file.name, text, dict.fromkeys(fronts), allowed)
        pulls_in[file.name] = found
        warnings += missing
        warnings += [
            one for one in file.reading.warnings if not (found and one == file.reading.pointer_warning)
        ]
        if found and link_target(text):
            links[file.name] = found[0]
    # A client reads a link as if its target's text, with the front matter, stood in the link's place.
    own = [
        own_scope(file.name, fronts[links[file.name]] if file.name in links else file.reading.front_matter)
        if is_instruction_file(file.name) or file.name not in links.values()
        else None
        for file in files
    ]
    by_name = {file.name: applies for file, applies in zip(files, own, strict=True)}
    scopes = inherited_scopes(by_name, pulls_in, links)
    for file, applies in zip(files, own, strict=True):
        # Files that were sent without their folders can share a name.
        file.applies = scopes[file.name] if applies == by_name[file.name] else applies or Applies()
        _apply_front_matter(file, warnings)
    return files, warnings


def _apply_front_matter(file: SourceFile, warnings: list[str]) -> None:
    """Gives each draft the file's paths, commands and expiry, unless it has its own."""
    front, commands = file.reading.front_matter, []
    try:
        commands = clean_commands(front_matter.values(front, "commands"))
    except Invalid as refusal:
        warnings.append(f"{file.name}: {refusal.message} Until that is put right, it guards no command.")
    expires = front_matter.value(front, "expires")
    expiry = read_expiry(expires, f"{file.name}: expires") if expires else None
    file.reading.drafts[:] = (
        replace(
            draft,
            paths=draft.paths or file.applies.paths,
            commands=draft.commands or tuple(commands),
            expires_at=draft.expires_at or expiry,
        )
        for draft in file.reading.drafts
    )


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


def _read(
    upload: Upload,
    text: str,
    split: Split | None,
    allowed: Container[str],
    stored: Collection[str],
    user: str,
    call: Caller,
) -> SourceFile:
    """Reads one file. If no `split` is given, it uses the one whose drafts best match stored memories."""
    name, data = upload
    may_be_known = bool(stored) and not holds_records(name)

    def split_by(split: Split) -> SourceFile:
        reading = call(read_drafts, name, text, split=split, allowed_secrets=allowed, user=user)
        return SourceFile(name, file_hash(data), tokens(len(data)), reading)

    def known(file: SourceFile) -> int:
        keys = [content_key(draft.content) for draft in file.reading.drafts]
        return sum(key in stored for key in keys)

    file = split_by(split or Split.SECTION)
    if split or not may_be_known or known(file) >= len(file.reading.drafts):
        return file
    try:
        bullets = split_by(Split.BULLET)
    except TooLarge:
        return file
    # Require most bullets to be known, since somebody may have typed a few in as memories.
    return bullets if known(bullets) > max(known(file), len(bullets.reading.drafts) / 2) else file


def _pulls_in(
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
