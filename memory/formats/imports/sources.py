"""Reads all the files of an import, and works out the paths to which each file's memories apply."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from memory.common import limits
from memory.common.globs import clean_patterns, literal
from memory.common.inputs import clean_line
from memory.common.limits import PATTERN_CHARS, PATTERNS
from memory.common.origins import file_hash
from memory.common.refusals import ChooseUser, Invalid, TooLarge
from memory.common.secrets import redact
from memory.common.text import content_key, tokens
from memory.formats.decoding import ENCODINGS, WrongEncoding, decode
from memory.formats.imports.drafts import Reading, Split
from memory.formats.imports.reading import holds_records, least_drafts, read_drafts
from memory.formats.instruction_files import (
    governed_folder,
    is_instruction_file,
    loads_by_description,
    pulled_in,
)
from memory.formats.markdown import front_matter
from memory.formats.markdown.titles import shorten

_LISTED_INCLUDES = 10

_PATH_KEYS = ("paths", "globs", "applyTo")
_EVERYTHING = {"*", "**", "**/*", "**/**"}
_DESCRIPTION_CHARS = 500


class Upload(NamedTuple):
    # The file's path from the root of its checkout, or else its name.
    name: str
    data: bytes


class Applies(NamedTuple):
    """Where a file's memories apply. With no paths and no description, they apply everywhere."""

    paths: tuple[str, ...] = ()
    description: str = ""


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
    return [Upload(_clean_path(path), data) for path, (_, data) in zip(paths, uploads, strict=False)] or [
        *uploads
    ]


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
) -> tuple[list[SourceFile], list[str]]:
    """Returns the files and the warnings. `stored` has the content keys of the scope's memories."""
    # Redact file names too, since they are stored as the origin of the memories.
    uploads = [Upload(redact(name, allowed)[0], data) for name, data in uploads]
    texts = [(upload, _text(upload, encoding)) for upload in uploads]
    _check_count(sum(least_drafts(name, text, split or Split.SECTION) for (name, _), text in texts))
    files: list[SourceFile] = []
    warnings: list[str] = []
    for upload, text in texts:
        files.append(_read(upload, text, split, allowed, stored, user))
        warnings += files[-1].reading.warnings
        _check_count(sum(len(file.reading.drafts) for file in files))
    _check_user(files, user)
    own = [own_scope(file.name, file.reading.front_matter, warnings) for file in files]
    by_name = {file.name: applies for file, applies in zip(files, own, strict=True)}
    pulls_in = {name: _pulls_in(name, text, by_name, allowed, warnings) for (name, _), text in texts}
    scopes = inherited_scopes(by_name, pulls_in, warnings)
    for file, applies in zip(files, own, strict=True):
        # Files that were sent without their folders can share a name.
        file.applies = scopes[file.name] if applies == by_name[file.name] else applies or Applies()
    return files, warnings


def _text(upload: Upload, encoding: str) -> str:
    if encoding and encoding.lower() not in ENCODINGS:
        raise Invalid.about("encoding", f"must be one of {', '.join(ENCODINGS)}.")
    try:
        return decode(upload.name, upload.data, encoding.lower())
    except WrongEncoding as refusal:
        raise Invalid(
            f"{refusal.message} Or choose its encoding (`carryover import --encoding`). "
            "Excel saves Western languages as windows-1252.",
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
) -> SourceFile:
    """Reads one file. If no `split` is given, it uses the one whose drafts best match stored memories."""
    name, data = upload
    may_be_known = bool(stored) and not holds_records(name)

    def split_by(split: Split) -> SourceFile:
        reading = read_drafts(name, text, split=split, allowed_secrets=allowed, user=user)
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
    name: str, text: str, names: Container[str], allowed: Container[str], warnings: list[str]
) -> list[str]:
    if holds_records(name):
        return []
    found = dict(pulled_in(name, text, names.__contains__))
    if missing := [written for written, path in found.items() if not path]:
        shown = (shorten(redact(written, allowed)[0], 100) for written in missing[:_LISTED_INCLUDES])
        more = ", …" if missing[_LISTED_INCLUDES:] else ""
        warnings.append(f"{name} names what is not in this import: {', '.join(shown)}{more}.")
    return [path for path in found.values() if path]


def own_scope(name: str, front: str, warnings: list[str]) -> Applies | None:
    """Returns where a file applies by its front matter or its folder, or None if neither says."""
    folder = governed_folder(name)
    always, trigger = (front_matter.values(front, key) for key in ("alwaysApply", "trigger"))
    is_always = "true" in map(str.lower, always) or "always_on" in trigger
    stated = [] if is_always else [item for key in _PATH_KEYS for item in front_matter.values(front, key)]
    if patterns := stated or ([f"{literal(folder)}/**"] if folder else []):
        return Applies(_usable(name, patterns, warnings))
    if not is_always and loads_by_description(name):
        description = front_matter.value(front, "description")
        if not description and (always or trigger):
            # Its client loads it only when asked for by name.
            description = PurePosixPath(name).stem
        return Applies(description=shorten(description, _DESCRIPTION_CHARS))
    return Applies() if is_always or is_instruction_file(name) else None


def inherited_scopes(
    own: Mapping[str, Applies | None], pulls_in: Mapping[str, Sequence[str]], warnings: list[str]
) -> dict[str, Applies]:
    """Returns where each file applies, adding the paths of the files that include or link to it."""
    named = {name for names in pulls_in.values() for name in names}
    given: dict[str, list[Applies]] = defaultdict(list)
    for start, applies in own.items():
        if applies is None and start in named:
            continue
        applies = applies or Applies()
        reached = [start]
        for name in reached:
            given[name].append(applies)
            # A file with a scope of its own can gain more paths, but is never widened to everywhere.
            reached += [
                other
                for other in pulls_in.get(name, ())
                if other not in reached and (own[other] is None or applies.paths)
            ]
    return {name: _widest(name, given[name], warnings) for name in own}


def _widest(name: str, scopes: Sequence[Applies], warnings: list[str]) -> Applies:
    if not scopes or Applies() in scopes:
        return Applies()
    if patterns := [pattern for applies in dict.fromkeys(scopes) for pattern in applies.paths]:
        return Applies(_usable(name, patterns, warnings))
    return scopes[0]


def _usable(name: str, patterns: Sequence[str], warnings: list[str]) -> tuple[str, ...]:
    """Cleans the patterns. If they are invalid, it warns and returns none, so that the import goes on."""
    patterns = list(dict.fromkeys(patterns))
    if not any(pattern.startswith("!") for pattern in patterns):
        if _EVERYTHING.intersection(patterns):
            return ()
        if len(patterns) > PATTERNS:
            patterns = _in_braces(patterns)
    elif all(pattern.startswith("!") for pattern in patterns):
        patterns.insert(0, "**")
    try:
        return tuple(clean_patterns(patterns))
    except Invalid as refusal:
        warnings.append(f"{name}: {refusal.message} Its memories apply everywhere until that is put right.")
        return ()


def _in_braces(patterns: Sequence[str]) -> list[str]:
    """Packs the patterns into `{a,b}` groups, to stay within the limit on their number."""
    groups: list[str] = []
    for pattern in patterns:
        if groups and len(f"{{{groups[-1]},{pattern}}}") <= PATTERN_CHARS:
            groups[-1] += f",{pattern}"
        else:
            groups.append(pattern)
    return [group if group in patterns else f"{{{group}}}" for group in groups]
