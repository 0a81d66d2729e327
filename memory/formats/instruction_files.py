"""Recognizes the files that agent clients load as instructions, by their paths from a checkout's root."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator

from memory.formats.markdown.markup import blanked, code_and_comments, included_paths, lines_for_includes

AGENT_FOLDERS = (".claude", ".cursor", ".github", ".clinerules", ".windsurf", ".kiro", ".junie")
# Each folder in here is another copy of the checkout, so its files must not be imported.
WORKTREES = ".claude/worktrees"
TEXT_SUFFIXES = (".md", ".markdown", ".mdc", ".txt")

_AT_ANY_DEPTH = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_AT_THE_ROOT = (
    ".cursorrules",
    ".clinerules",
    ".windsurfrules",
    ".github/copilot-instructions.md",
    ".junie/guidelines.md",
)
_RULE_FOLDERS = (
    ".claude/rules",
    ".cursor/rules",
    ".github/instructions",
    ".clinerules",
    ".windsurf/rules",
    ".kiro/steering",
)
# An AGENTS.md in one of these folders applies to the folder above it.
_CLIENT_FOLDER = re.compile(
    r"(?:^|/)\.(?:agents?|ai|claude|codex|cursor|gemini|junie|kiro|opencode|windsurf)$"
)
_ON_DEMAND = re.compile(r"(?:^|/)\.[^/]+/(?:skills|commands|agents|prompts)/|(?:^|/)SKILL\.md$")
_IN_A_RULE_FOLDER = re.compile(rf"(?:^|/)(?:{'|'.join(map(re.escape, _RULE_FOLDERS))})/")

_DOCUMENT = rf"(?:{'|'.join(map(re.escape, TEXT_SUFFIXES))})"
# This allows only a few spaces in a path, so that a sentence which starts with "@" does not match.
_WITH_SPACES = r"(?:(?>[^\s@]*/)(?:[^\s.@]++ ){1,5}|[^\s.@]++ )[^\s@]+"
# This matches a line that holds only an include, such as `@docs/style.md`.
POINTER_LINE = re.compile(
    # Leading spaces may be a blanked-out comment. The length limit bounds the backtracking.
    r"^ *+(?:[-*+] )?@(?=.{1,200}+$)"
    rf"((?:(?:\S|(?<=\\) )+|{_WITH_SPACES}){_DOCUMENT})(?:#\S*+)?[^\S\n]*+$",
    re.MULTILINE | re.IGNORECASE,
)
_LINK = re.compile(
    rf"(?:[^\s:@`]+|[\w.-]+/[\w ./-]+){_DOCUMENT}|(?:\.\./)*\.(?:cursor|cline|windsurf)rules", re.I
)
_LONGEST_LINK = 500


def is_instruction_file(path: str) -> bool:
    if f"/{WORKTREES}/" in f"/{path}" or loads_on_demand(path):
        return False
    return (
        posixpath.basename(path) in _AT_ANY_DEPTH
        or path in _AT_THE_ROOT
        # Below the root, a file such as docs/agents.md is usually an ordinary page.
        or path.lower() in map(str.lower, _AT_ANY_DEPTH)
        or (bool(_IN_A_RULE_FOLDER.search(path)) and path.lower().endswith(TEXT_SUFFIXES))
    )


def in_import_order(paths: Iterable[str], follow: Callable[[str], Iterable[str]]) -> list[str]:
    """Returns the instruction files, each with the files that `follow` leads to from it.

    Files for the whole checkout come first, since a short briefing takes memories in import order.
    """
    names = filter(is_instruction_file, paths)
    waiting = sorted(names, key=lambda n: (bool(governed_folder(n)), n.count("/"), n[0] == ".", n))
    taken: dict[str, None] = {}
    while waiting:
        if (name := waiting.pop(0)) not in taken:
            taken[name] = None
            waiting[:0] = follow(name)
    return list(taken)


def is_text(path: str) -> bool:
    """Whether a file may be imported when an instruction file includes it or links to it."""
    return (
        path.lower().endswith(TEXT_SUFFIXES) or is_instruction_file(path) or not posixpath.splitext(path)[1]
    )


def resembles_instruction_file(path: str) -> bool:
    """Whether the file has an instruction file's name, perhaps in another folder or letter case."""
    names = (*_AT_ANY_DEPTH, *_AT_THE_ROOT, "AGENT.md", "AGENTS.override.md", "CLAUDE.local.md")
    return f"/{path}".lower().endswith(tuple(f"/{name.lower()}" for name in names))


def loads_on_demand(path: str) -> bool:
    """Whether the file belongs to a skill, command or subagent, which clients load only when needed."""
    return bool(_ON_DEMAND.search(path)) and not _IN_A_RULE_FOLDER.search(path)


def may_hold_rules(folder: str) -> bool:
    """Whether the folder is a client's folder of rules, is inside one, or is directly above one."""
    return any(
        _IN_A_RULE_FOLDER.search(f"{folder}/{below}")
        for below in ("", "rules/", "instructions/", "steering/")
    )


def governed_folder(path: str) -> str:
    """Returns the folder that a file applies to because of its location, or "" for the whole checkout."""
    if rule_folder := _IN_A_RULE_FOLDER.search(path):
        return path[: rule_folder.start()]
    folder, name = posixpath.split(path)
    return _CLIENT_FOLDER.sub("", folder) if name in _AT_ANY_DEPTH else ""


def subject_of(path: str) -> str:
    """Returns what a file is about by its location: a rule's name or a folder. "" means the whole project."""
    if _IN_A_RULE_FOLDER.search(path):
        return posixpath.basename(path).partition(".")[0]
    return governed_folder(path)


def loads_by_description(path: str) -> bool:
    """Whether the file's client loads it only on request, unless it names paths to apply to."""
    return path.endswith((".mdc", ".instructions.md")) or bool(re.search(r"\.(cursor|windsurf)/rules/", path))


def link_target(text: str) -> str:
    """Returns the target if the text is a symbolic link that git wrote as a file, as on Windows."""
    target = text.strip()
    return target if len(target) <= _LONGEST_LINK and _LINK.fullmatch(target) else ""


def pulled_in(path: str, text: str, exists: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Yields each file that this one links to or includes: as written, and its path or "" if missing."""
    if target := link_target(text):
        written = [target]
    else:
        text = lines_for_includes(text)
        # An include normally ends at a space. If it fills its line, escape the spaces to keep them.
        shown = blanked(text, code_and_comments(text)[1], " ") if "<!--" in text else text
        whole = POINTER_LINE.sub(lambda line: "@" + re.sub(r"\\? ", r"\\ ", line[1]), shown)
        written = [name.rstrip(".,;:!?)]*\"'") for name in included_paths(whole)]
    for name in dict.fromkeys(written):
        # Cursor resolves includes from the checkout's root, and people write them so for other clients too.
        folders = [posixpath.dirname(path), *([] if target else [governed_folder(path), ""])]
        places = (posixpath.normpath(posixpath.join(folder, name)).removeprefix("/") for folder in folders)
        found = next(filter(exists, places), "")
        if found or name.lower().endswith(TEXT_SUFFIXES) or name.startswith(("./", "../", "~/")):
            yield name, found
