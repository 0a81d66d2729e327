"""`carryover export --checkout` writes a project's memories back into a checkout's instruction files.

A memory's text is looked for in its file, in each version since its import. Only text that Carryover knows
in this way is ever replaced or removed, so newer work in a file is safe.
"""

import contextlib
import json
import os
import posixpath
import re
import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from memory.client.commands.picked_files import pick_checkout
from memory.client.commands.terminal import counted, say, warn
from memory.client.disk import read_if_there, replace_file
from memory.client.failures import Failure
from memory.client.git import Git
from memory.common.expiry import clean_expiry, has_passed, written
from memory.common.knowledge_paths import EXPORTED_HEADINGS
from memory.common.origins import Origin, are_several, is_same_repository, repository_name
from memory.common.text import digest, paths_key, repeat_key
from memory.common.vocabulary import ArchiveReason
from memory.formats.decoding import decode
from memory.formats.imports.scoping import Applies, scope_fields
from memory.formats.instruction_files import TEXT_SUFFIXES, is_instruction_file, link_target
from memory.formats.markdown import front_matter
from memory.formats.markdown.editing import EditableFile
from memory.formats.markdown.ignored import find_ignored
from memory.formats.markdown.markup import Span, blanked
from memory.formats.markdown.titles import heading_title

Record = dict[str, Any]


@dataclass
class Rule:
    """A memory, or the project's context or instructions. `versions` ends with the current one."""

    versions: list[Record]
    is_active: bool
    # This is empty unless the rule came from a Markdown or text file.
    origin: Origin


def export_checkout(export: Record, folder: Path) -> None:
    root = folder.resolve()
    rules = _of_this_repository([*_always_loaded(export), *_memories(export)], root, export["notSecrets"])
    plan = _Plan(root, rules, export["notSecrets"], {})
    if plan.conflicts:
        raise Failure(
            f"Nothing was written. These changed both in Carryover and in their files: "
            f"{', '.join(plan.conflicts)}. Give each the same text in both places, or archive the memory."
        )
    if unstable := _Plan(root, rules, export["notSecrets"], plan.changed).changed:
        raise Failure(
            f"Nothing was written, because {next(iter(unstable))} would not read back as it was written. "
            "Look for a code block or comment that is not closed, in that file and in its memories."
        )
    _write_all(plan.changed)
    warn(plan.warnings)
    for path in plan.changed:
        say(f"Wrote {path.relative_to(root)}.")
    say(f"Changed {counted(len(plan.changed), 'file')}.")


def _always_loaded(export: Record) -> list[Rule]:
    rules = []
    for file in (file for file in export["files"] if file["path"] in EXPORTED_HEADINGS):
        versions, text = [], ""
        for version in [*file["revisions"], file]:
            # A piece is new text, or a range of the version before.
            pieces = version.get("pieces") or [version.get("content", "")]
            text = "".join(piece if isinstance(piece, str) else text[slice(*piece)] for piece in pieces)
            versions.append({"title": EXPORTED_HEADINGS[file["path"]], "content": text.strip(), "paths": []})
        rules.append(Rule(versions, bool(text.strip()), Origin()))
    return rules


def _memories(export: Record) -> list[Rule]:
    """Returns the team's memories in the order of their files. Unreviewed notes are left out."""
    # The rows of one import are saved together, and the first row is dated as the newest.
    memories = [memory for memory in reversed(export["memories"]) if memory["source"] == "manual"]
    # Git itself removed these sections. If a file has one again, that is newer work.
    memories = [memory for memory in memories if memory["archiveReason"] != ArchiveReason.REMOVED]
    rules = []
    for memory in sorted(memories, key=lambda memory: [*memory["revisions"], memory][0]["updatedAt"]):
        versions = [*memory["revisions"], memory]
        stored = {re.sub("([A-Z])", r"_\1", key).lower(): v for key, v in (memory["origin"] or {}).items()}
        origin = Origin(**stored)
        keys = [repeat_key(v["title"], v["content"], v["paths"], v["commands"]) for v in versions]
        imported = max((index for index, key in enumerate(keys) if key == origin.repeat_key), default=0)
        if not origin.file.lower().endswith(TEXT_SUFFIXES) and not is_instruction_file(origin.file):
            origin, imported = Origin(), 0
        has_expired = has_passed(clean_expiry(memory["expiresAt"] or ""), datetime.now(UTC))
        rules.append(Rule(versions[imported:], memory["status"] == "active" and not has_expired, origin))
    return rules


def _of_this_repository(rules: list[Rule], root: Path, allowed: list[str]) -> list[Rule]:
    """Leaves out other repositories' rules. A folder that is no checkout is known by its name."""
    repository, is_subfolder = repository_name(root.name), False
    with contextlib.suppress(Failure):
        git = Git(root, "")
        is_subfolder = git.root != root and bool(git.fields("ls-files", "--", f":(literal){root}"))
        repository = git.repository() if git.root == root else repository
    if is_subfolder:
        raise Failure(f"{root} is only a part of a checkout: name its root, {git.root}.")
    own = [rule for rule in rules if any(is_same_repository(r, repository) for r in rule.origin.repositories)]
    if shared := [rule for rule in own if not rule.origin.may_be_from(repository)]:
        # A section that several repositories have may be in a different file in each.
        with contextlib.suppress(Failure):
            files = {name: EditableFile(name, data, allowed) for name, data in pick_checkout(root).files}
            for rule in shared:
                homes = (
                    n for v in rule.versions for n, file in files.items() if any(file.find(v["content"]))
                )
                rule.origin = rule.origin._replace(file=next(homes, rule.origin.file))
    if any(rule.origin.repository for rule in own):
        return own
    if are_several(origins := {rule.origin.repository for rule in rules} - {""}):
        names = ", ".join(sorted({name.partition("@")[0] for name in origins}))
        raise Failure(f"This project has several repositories ({names}): name a checkout of one of them.")
    return rules


class _Plan:
    """Works out each file's new bytes without writing any. `planned` stands in for files on the disk."""

    def __init__(self, root: Path, rules: list[Rule], allowed: list[str], planned: dict[Path, bytes]) -> None:
        self._root, self._allowed, self._planned = root, allowed, planned
        self._files: dict[Path, EditableFile] = {}
        self._taken: dict[EditableFile, list[Span]] = {}
        self._last_headings: dict[EditableFile, list[str]] = {}
        self.conflicts: list[str] = []
        self.warnings: list[str] = []
        self._placed = [(rule, self._name_for(rule, rule.versions[-1])) for rule in rules if rule.is_active]
        # Active rules go first, so that an archived copy of one cannot remove its text.
        for rule, name in self._placed:
            self._put(rule, name)
        for rule in rules:
            self._remove_from_other_files(rule)
        result = {path: file.to_bytes() for path, file in self._files.items()}
        self.changed = {path: data for path, data in result.items() if data != self._read(path)}
        for rule, name in self._placed:
            if limits := _limits(rule.versions[-1]):
                text = decode(name, result[self._path(name)])
                front = text[: front_matter.end_of(text)]
                self.warnings += [
                    f"“{rule.versions[-1]['title']}” in {name} is written without its “{key}”, "
                    "since front matter would apply to the whole file."
                    for key in limits
                    if not front_matter.value(front, key)
                ]

    def _read(self, path: Path) -> bytes:
        return self._planned[path] if path in self._planned else read_if_there(path) or b""

    def _path(self, name: str) -> Path:
        path = Path(os.path.realpath(self._root / name))
        if path.is_relative_to(self._root) and (target := link_target(self._read(path).decode("latin-1"))):
            path = Path(os.path.realpath(path.parent / target))
        if not path.is_relative_to(self._root) or ".git" in str(path.relative_to(self._root)).lower().split(
            os.sep
        ):
            raise Failure(f"Nothing was written, because {name} leads outside the files of {self._root}.")
        return path

    def _open(self, name: str) -> EditableFile:
        if (path := self._path(name)) not in self._files:
            self._files[path] = EditableFile(name, self._read(path), self._allowed)
        return self._files[path]

    def _name_for(self, rule: Rule, version: Record) -> str:
        """Returns the file that the rule came from, unless that version has other paths."""
        if rule.origin.file and paths_key(version["paths"]) == paths_key(rule.versions[0]["paths"]):
            return rule.origin.file
        return self._new_name(version["paths"], _limits(version))

    def _new_name(self, paths: list[str], limits: Record) -> str:
        """Returns a folder's own file, or a rule file if front matter has to say when the rule applies."""
        folder = " ".join(paths).removesuffix("**")
        if limits or (paths and not re.fullmatch(r"(\w[\w.-]*/)+\*\*", " ".join(paths))):
            words = "-".join(re.findall("[a-z0-9]+", f"{folder} {limits or ''}".lower())[:4]) or "files"
            return f".claude/rules/{words[:60]}-{digest(paths_key(paths) + str(limits or ''))[:6]}.md"
        names = [f"{folder}AGENTS.md", f"{folder}CLAUDE.md"]
        return next((name for name in names if (self._root / name).exists()), names[0])

    def _find(self, rule: Rule, file: EditableFile, *, anywhere: bool = False) -> tuple[Span, str] | None:
        """Finds the longest version that the file has, since one version may be a part of another."""
        taken = self._taken.setdefault(file, [])
        for text in sorted(
            (version["content"] for version in reversed(rule.versions)), key=len, reverse=True
        ):
            for start, end in [*file.find(text)] or file.find(blanked(text, find_ignored(text), "")):
                is_free = all(end <= other[0] or other[1] <= start for other in taken)
                names = file.section_names((start, end))
                if is_free and (
                    anywhere or _has_own_heading(text) or any(_is_called(rule, n) for n in names)
                ):
                    taken.append((start, end))
                    return (start, end), text
        return None

    def _put(self, rule: Rule, name: str) -> None:
        file, first, current = self._open(name), rule.versions[0], rule.versions[-1]
        is_home, label = name == rule.origin.file, f"“{current['title']}” in {name}"
        has_heading = any(_is_called(rule, heading_title(line[0])) for line in file.headings)
        if found := self._find(rule, file) or (is_home and self._find(rule, file, anywhere=True)):
            if found[1] != current["content"]:
                file.replace(found[0], current["content"])
            if any(version["title"] != first["title"] for version in rule.versions):
                self._rename(rule, file, found[0], label)
        elif not (is_home and file.text.strip() and (has_heading or rule.origin.is_tracked)):
            self._append(rule, name)
        elif current["content"] != first["content"]:
            self.conflicts.append(label)
        else:
            self.warnings.append(f"{label} was changed or removed there, so the file keeps its own text.")

    def _rename(self, rule: Rule, file: EditableFile, span: Span, label: str) -> None:
        """Renames the heading right above the text, unless it also stands for other bullets."""
        above = [line for line in file.headings if line.end() == len(file.text[: span[0]].rstrip())]
        rest, name = file.text[span[1] :].lstrip(), heading_title(above[0][0]) if above else ""
        if name and _is_called(rule, name) and (rest[:1] in "#" or rule.versions[0]["title"].endswith(name)):
            file.replace(above[0].span(), f"{above[0][1]} {_headings(rule)[-1]}")
        else:
            self.warnings.append(f"{label} has no heading of its own, so its new title is not written.")

    def _append(self, rule: Rule, name: str) -> None:
        file, current = self._open(name), rule.versions[-1]
        if file not in self._last_headings and not self._read(self._path(name)):
            self._start_file(name, current["paths"], rule.origin.description)
        is_first = file not in self._last_headings and not file.text.strip()
        before, names = self._last_headings.get(file, []), []
        if name == rule.origin.file and (
            rule.origin.heading or is_first or self._last_headings.get(file) == []
        ):
            names = _headings(rule) if rule.origin.heading else []
            for depth, heading in enumerate(names, 1):
                is_new = names[:depth] != before[:depth] or depth == len(names) < len(before)
                if is_new and heading not in map(
                    heading_title, re.findall("(?m)^#.*", current["content"])[:1]
                ):
                    file.append(f"{'#' * depth} {heading}")
        elif not _has_own_heading(current["content"]):
            file.append(f"## {current['title']}")
        file.append(current["content"])
        self._last_headings[file] = names

    def _start_file(self, name: str, paths: list[str], description: str) -> None:
        """Gives a new file its scope: by front matter, or by an include if no client loads it by itself."""
        limits = [_limits(rule.versions[-1]) for rule, home in self._placed if home == name]
        fields = limits[0] if limits and all(other == limits[0] for other in limits) else {}
        if not is_instruction_file(name) and (parent := self._new_name(paths, {})) != name:
            include = "@" + posixpath.relpath(name, posixpath.dirname(parent) or ".").replace(" ", "\\ ")
            if not (data := self._read(self._path(parent))) and self._path(parent) not in self._files:
                self._start_file(parent, paths, "")
            if include.encode() not in data:
                self._open(parent).append(include)
        else:
            fields = scope_fields(name, Applies(tuple(paths), description)) | fields
        if fields:
            lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items())
            self._open(name).append("\n".join(["---", *lines, "---"]))

    def _remove_from_other_files(self, rule: Rule) -> None:
        names = [self._name_for(rule, version) for version in rule.versions]
        for name in sorted(set(names) - {names[-1] if rule.is_active else ""}):
            file = self._open(name)
            while found := self._find(rule, file):
                file.remove(*found[0])


def _limits(version: Record) -> Record:
    """Returns a memory's commands and expiry, under their keys in front matter."""
    expiry = clean_expiry(version.get("expiresAt") or "")
    fields = {"commands": version.get("commands"), "expires": expiry and written(expiry)}
    return {key: value for key, value in fields.items() if value}


def _has_own_heading(text: str) -> bool:
    return text.startswith(("# ", "## "))


def _is_called(rule: Rule, heading: str) -> bool:
    """Whether this is the heading that the rule came from, or one that an export has given it."""
    if rule.origin.file and heading == rule.origin.heading.rpartition(" › ")[2]:
        return True
    return any(
        heading_title(v["title"]) == heading or v["title"].endswith(f" › {heading}") for v in rule.versions
    )


def _headings(rule: Rule) -> list[str]:
    """Returns the headings above the rule, outermost first. A new title replaces the last one."""
    *outer, last = rule.origin.heading.split(" › ")
    old, new = rule.versions[0]["title"], rule.versions[-1]["title"]
    if last and new == old:
        return [*outer, last]
    return [*outer, new.removeprefix(old[: old.rfind(" › ") + 3]) if last and " › " in old else new]


def _write_all(files: dict[Path, bytes]) -> None:
    """Writes every file. If one fails, it puts the others back and removes the folders that it made."""
    with contextlib.ExitStack() as undo:
        for path, data in files.items():
            for folder in (folder for folder in path.parents if not os.path.lexists(folder)):
                undo.callback(shutil.rmtree, folder, ignore_errors=True)
            old = read_if_there(path)
            replace_file(path, data)
            undo.callback(path.unlink if old is None else partial(replace_file, path, old))
        undo.pop_all()
