"""`carryover export --checkout` writes a project's memories back into a checkout's instruction files.

To find a memory in its file, it searches for the text of each version since the memory was imported. It
replaces or removes only text that it finds in this way, so it never overwrites newer edits to the file.
"""

import contextlib
import json
import os
import posixpath
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from memory.client.commands.picked_files import pick_checkout
from memory.client.commands.terminal import counted, say, warn
from memory.client.disk import read_if_there, write_all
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
    """A memory, or the project's context or instructions."""

    # The oldest comes first. For an imported memory, that is the version that the last import wrote.
    versions: list[Record]
    is_active: bool
    # This is empty unless the rule came from a Markdown or text file.
    origin: Origin


def export_checkout(export: Record, folder: Path) -> None:
    root = folder.resolve()
    rules = _of_this_repository(
        [*_context_and_instructions(export), *_memories(export)], root, export["notSecrets"]
    )
    plan = _Plan(root, rules, export["notSecrets"], {})
    if plan.conflicts:
        raise Failure(
            f"Nothing was written. These changed both in Carryover and in their files: "
            f"{', '.join(plan.conflicts)}. Give each the same text in both places, or archive the memory."
        )
    # As a safety check, a second export onto the planned files must change nothing.
    if unstable := _Plan(root, rules, export["notSecrets"], plan.changed).changed:
        raise Failure(
            f"Nothing was written, because {next(iter(unstable))} would not read back as it was written. "
            "Look for a code block or comment that is not closed, in that file and in its memories."
        )
    write_all(plan.changed)
    warn(plan.warnings)
    for path in plan.changed:
        say(f"Wrote {path.relative_to(root)}.")
    say(f"Changed {counted(len(plan.changed), 'file')}.")


def _context_and_instructions(export: Record) -> list[Rule]:
    rules = []
    for file in (file for file in export["files"] if file["path"] in EXPORTED_HEADINGS):
        versions, text = [], ""
        for version in [*file["revisions"], file]:
            # An export stores a version as pieces. Each is new text, or a range of the previous version.
            pieces = version.get("pieces") or [version.get("content", "")]
            text = "".join(piece if isinstance(piece, str) else text[slice(*piece)] for piece in pieces)
            versions.append({"title": EXPORTED_HEADINGS[file["path"]], "content": text.strip(), "paths": []})
        rules.append(Rule(versions, bool(text.strip()), Origin()))
    return rules


def _memories(export: Record) -> list[Rule]:
    """Returns the team's memories in the order of their files. Unreviewed notes are left out."""
    # An import dates its first row as the newest, so the reverse of the export's order is the file's order.
    memories = [memory for memory in reversed(export["memories"]) if memory["source"] == "manual"]
    # These sections were removed in git. If a file has one again, someone put it back, so leave it alone.
    memories = [memory for memory in memories if memory["archiveReason"] != ArchiveReason.REMOVED]
    rules = []
    for memory in sorted(memories, key=lambda memory: [*memory["revisions"], memory][0]["updatedAt"]):
        versions = [*memory["revisions"], memory]
        # The export's keys are in camel case.
        stored = {re.sub("([A-Z])", r"_\1", key).lower(): v for key, v in (memory["origin"] or {}).items()}
        origin = Origin(**stored)
        keys = [repeat_key(v["title"], v["content"], v["paths"], v["commands"]) for v in versions]
        imported = max((index for index, key in enumerate(keys) if key == origin.repeat_key), default=0)
        if not origin.file.lower().endswith(TEXT_SUFFIXES) and not is_instruction_file(origin.file):
            origin, imported = Origin(), 0
        has_expired = has_passed(clean_expiry(memory["expiresAt"] or ""), datetime.now(UTC))
        rules.append(Rule(versions[imported:], memory["status"] == "active" and not has_expired, origin))
    return rules


def _of_this_repository(rules: list[Rule], root: Path, not_secrets: list[str]) -> list[Rule]:
    """Leaves out other repositories' rules. Outside git, the folder's name counts as the repository's."""
    repository, is_subfolder = repository_name(root.name), False
    with contextlib.suppress(Failure):
        git = Git(root, "")
        is_subfolder = git.root != root and bool(git.fields("ls-files", "--", f":(literal){root}"))
        repository = git.repository() if git.root == root else repository
    if is_subfolder:
        raise Failure(f"{root} is only a part of a checkout: name its root, {git.root}.")
    own = [rule for rule in rules if any(is_same_repository(r, repository) for r in rule.origin.repositories)]
    if shared := [rule for rule in own if not rule.origin.may_be_from(repository)]:
        # These sections were first imported from another repository, where they may be in a different file.
        with contextlib.suppress(Failure):
            files = {name: EditableFile(name, data, not_secrets) for name, data in pick_checkout(root).files}
            for rule in shared:
                texts = [version["content"] for version in rule.versions]
                holders = (name for text in texts for name, file in files.items() if any(file.find(text)))
                rule.origin = rule.origin._replace(file=next(holders, rule.origin.file))
    if any(rule.origin.repository for rule in own):
        return own
    if are_several(origins := {rule.origin.repository for rule in rules} - {""}):
        names = ", ".join(sorted({name.partition("@")[0] for name in origins}))
        raise Failure(f"This project has several repositories ({names}): name a checkout of one of them.")
    return rules


class _Plan:
    """Works out the new content of each file, as `changed`, and writes nothing.

    A file that is in `planned` is read from there, and not from the disk.
    """

    def __init__(
        self, root: Path, rules: list[Rule], not_secrets: list[str], planned: dict[Path, bytes]
    ) -> None:
        self._root, self._not_secrets, self._planned = root, not_secrets, planned
        self._files: dict[Path, EditableFile] = {}
        # The text that belongs to a rule already, so that no other rule can claim it.
        self._taken: dict[EditableFile, list[Span]] = {}
        # For each file that has been appended to, the headings above the last appended rule.
        self._last_headings: dict[EditableFile, list[str]] = {}
        self.conflicts: list[str] = []
        self.warnings: list[str] = []
        # Each active rule, with the name of the file that it belongs in.
        self._placed = [(rule, self._name_for(rule, rule.versions[-1])) for rule in rules if rule.is_active]
        # Active rules go first, so that an archived copy of one cannot remove its text.
        for rule, name in self._placed:
            self._put(rule, name)
        for rule in rules:
            self._remove_from_other_files(rule)
        result = {path: file.to_bytes() for path, file in self._files.items()}
        self.changed = {path: data for path, data in result.items() if data != self._read(path)}
        for rule, name in self._placed:
            for key in _commands_and_expiry(rule.versions[-1]):
                text = decode(name, result[self._path(name)])
                if not front_matter.value(text[: front_matter.end_of(text)], key):
                    self.warnings.append(
                        f"“{rule.versions[-1]['title']}” in {name} is written without its “{key}”, "
                        "since front matter would apply to the whole file."
                    )

    def _read(self, path: Path) -> bytes:
        return self._planned[path] if path in self._planned else read_if_there(path) or b""

    def _path(self, name: str) -> Path:
        """Follows symbolic links, including those that git has checked out as plain files on Windows."""
        path = Path(os.path.realpath(self._root / name))
        if path.is_relative_to(self._root) and (target := link_target(self._read(path).decode("latin-1"))):
            path = Path(os.path.realpath(path.parent / target))
        is_inside = path.is_relative_to(self._root)
        if not is_inside or ".git" in map(str.lower, path.relative_to(self._root).parts):
            raise Failure(f"Nothing was written, because {name} leads outside the files of {self._root}.")
        return path

    def _open(self, name: str) -> EditableFile:
        if (path := self._path(name)) not in self._files:
            self._files[path] = EditableFile(name, self._read(path), self._not_secrets)
        return self._files[path]

    def _name_for(self, rule: Rule, version: Record) -> str:
        """Returns the file that the rule came from, unless that version has other paths."""
        if rule.origin.file and paths_key(version["paths"]) == paths_key(rule.versions[0]["paths"]):
            return rule.origin.file
        return self._new_name(version["paths"], _commands_and_expiry(version))

    def _new_name(self, paths: list[str], fields: Record) -> str:
        """Returns a folder's AGENTS.md or CLAUDE.md, or a file in .claude/rules if it needs front matter."""
        folder = " ".join(paths).removesuffix("**")
        if fields or (paths and not re.fullmatch(r"(\w[\w.-]*/)+\*\*", " ".join(paths))):
            words = "-".join(re.findall("[a-z0-9]+", f"{folder} {fields or ''}".lower())[:4]) or "files"
            return f".claude/rules/{words[:60]}-{digest(paths_key(paths) + str(fields or ''))[:6]}.md"
        names = [f"{folder}AGENTS.md", f"{folder}CLAUDE.md"]
        return next((name for name in names if (self._root / name).exists()), names[0])

    def _find(self, rule: Rule, file: EditableFile, *, anywhere: bool = False) -> tuple[Span, str] | None:
        """Returns the position and the text of the rule, under its own heading unless `anywhere` is set.

        It tries the longest version first, since one version may be a part of another.
        """
        taken = self._taken.setdefault(file, [])
        texts = [version["content"] for version in reversed(rule.versions)]
        for text in sorted(texts, key=len, reverse=True):
            for start, end in [*file.find(text)] or file.find(blanked(text, find_ignored(text), "")):
                is_free = all(end <= other[0] or other[1] <= start for other in taken)
                is_under_heading = any(_is_called(rule, name) for name in file.section_names((start, end)))
                if is_free and (anywhere or is_under_heading or _has_own_heading(text)):
                    taken.append((start, end))
                    return (start, end), text
        return None

    def _put(self, rule: Rule, name: str) -> None:
        """Updates the rule in its file, or appends it, unless its section has been edited in that file."""
        file, first, current = self._open(name), rule.versions[0], rule.versions[-1]
        came_from_here, label = name == rule.origin.file, f"“{current['title']}” in {name}"
        has_heading = any(_is_called(rule, heading_title(line[0])) for line in file.headings)
        if found := self._find(rule, file) or (came_from_here and self._find(rule, file, anywhere=True)):
            if found[1] != current["content"]:
                file.replace(found[0], current["content"])
            if any(version["title"] != first["title"] for version in rule.versions):
                self._rename(rule, file, found[0], label)
        elif not (came_from_here and file.text.strip() and (has_heading or rule.origin.is_tracked)):
            self._append(rule, name)
        elif current["content"] != first["content"]:
            self.conflicts.append(label)
        else:
            self.warnings.append(f"{label} was changed or removed there, so the file keeps its own text.")

    def _rename(self, rule: Rule, file: EditableFile, span: Span, label: str) -> None:
        """Renames the heading right above the text, unless other memories share that heading."""
        above = [line for line in file.headings if line.end() == len(file.text[: span[0]].rstrip())]
        rest, name = file.text[span[1] :].lstrip(), heading_title(above[0][0]) if above else ""
        if name and _is_called(rule, name) and (rest[:1] in "#" or rule.versions[0]["title"].endswith(name)):
            file.replace(above[0].span(), f"{above[0][1]} {_headings(rule)[-1]}")
        else:
            self.warnings.append(f"{label} has no heading of its own, so its new title is not written.")

    def _append(self, rule: Rule, name: str) -> None:
        file, current = self._open(name), rule.versions[-1]
        previous = self._last_headings.get(file)
        if previous is None and not self._read(self._path(name)):
            self._start_file(name, current["paths"], rule.origin.description)
        came_from_here, headings = name == rule.origin.file, []
        # Text that had no heading can stay without one only if no other heading comes before it.
        is_at_top = previous == [] or (previous is None and not file.text.strip())
        if came_from_here and rule.origin.heading:
            headings, previous = _headings(rule), previous or []
            own_heading = [heading_title(line) for line in re.findall("(?m)^#.*", current["content"])[:1]]
            # Write only the headings that the previous rule was not already under.
            for depth, heading in enumerate(headings, 1):
                is_new = headings[:depth] != previous[:depth] or depth == len(headings) < len(previous)
                if is_new and heading not in own_heading:
                    file.append(f"{'#' * depth} {heading}")
        elif not (came_from_here and is_at_top) and not _has_own_heading(current["content"]):
            file.append(f"## {current['title']}")
        file.append(current["content"])
        self._last_headings[file] = headings

    def _start_file(self, name: str, paths: list[str], description: str) -> None:
        """Makes a new file apply to the right paths, by writing its front matter.

        If no client would load a file of this name, an instruction file for those paths includes it instead.
        """
        wanted = [_commands_and_expiry(rule.versions[-1]) for rule, other in self._placed if other == name]
        # Front matter applies to the whole file, so all of its rules must agree.
        fields = wanted[0] if wanted and all(other == wanted[0] for other in wanted) else {}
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


def _commands_and_expiry(version: Record) -> Record:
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
