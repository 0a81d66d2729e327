"""The files that agent clients load as instructions, by their paths from a checkout's root."""

import posixpath
import re
from collections.abc import Callable, Iterator

from memory.formats.markdown.markup import blanked, code_and_comments, included_paths

AGENT_FOLDERS = (".claude", ".cursor", ".github", ".clinerules", ".windsurf")
# Each holds another copy of the checkout.
WORKTREES = ".claude/worktrees"
TEXT_SUFFIXES = (".md", ".markdown", ".mdc", ".txt")

_AT_ANY_DEPTH = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_AT_THE_ROOT = (".cursorrules", ".clinerules", ".github/copilot-instructions.md")
_RULE_FOLDERS = (".claude/rules", ".cursor/rules", ".github/instructions", ".clinerules", ".windsurf/rules")
_CLIENTS_OWN = re.compile(r"(?:^|/)\.(?:claude|gemini|codex)$")
_IN_A_RULE_FOLDER = re.compile(rf"(?:^|/)(?:{'|'.join(map(re.escape, _RULE_FOLDERS))})/")

_DOCUMENT = rf"(?:{'|'.join(map(re.escape, TEXT_SUFFIXES))})"
# A space counts as part of the path only where the rest can be no sentence.
_WITH_SPACES = r"(?:(?>[^\s@]*/)(?:[^\s.@]++ ){1,5}|[^\s.@]++ )[^\s@]+"
POINTER_LINE = re.compile(
    # A blanked comment may stand before it. The bound on its length keeps the backtracking short.
    r"^ *+(?:[-*+] )?@(?=.{1,200}+$)"
    rf"((?:(?:\S|(?<=\\) )+|{_WITH_SPACES}){_DOCUMENT})(?:#\S*+)?[^\S\n]*+$",
    re.MULTILINE | re.IGNORECASE,
)
_LINK = re.compile(rf"(?:[^\s:@`]+|[\w.-]+/[\w ./-]+){_DOCUMENT}|(?:\.\./)*\.(?:cursor|cline)rules", re.I)
_LONGEST_LINK = 500


def is_instruction_file(path: str) -> bool:
    if f"/{WORKTREES}/" in f"/{path}":
        return False
    in_rule_folder = path.startswith(tuple(f"{folder}/" for folder in _RULE_FOLDERS))
    return (
        posixpath.basename(path) in _AT_ANY_DEPTH
        or path in _AT_THE_ROOT
        or (in_rule_folder and path.lower().endswith(TEXT_SUFFIXES))
    )


def may_hold_rules(folder: str) -> bool:
    return any(
        f"{rules}/".startswith(f"{folder}/") or folder.startswith(f"{rules}/") for rules in _RULE_FOLDERS
    )


def governed_folder(path: str) -> str:
    """The folder that a file's place makes it apply to. Empty for the whole checkout."""
    if rule_folder := _IN_A_RULE_FOLDER.search(path):
        return path[: rule_folder.start()]
    folder, name = posixpath.split(path)
    return _CLIENTS_OWN.sub("", folder) if name in _AT_ANY_DEPTH else ""


def loads_by_description(path: str) -> bool:
    """Whether its client leaves it to the agent to ask for a rule that names no files."""
    return path.endswith((".mdc", ".instructions.md")) or bool(re.search(r"\.(cursor|windsurf)/rules/", path))


def link_target(text: str) -> str:
    """Where git cannot make a link, as on Windows, it writes a file that holds the target."""
    target = text.strip()
    return target if len(target) <= _LONGEST_LINK and _LINK.fullmatch(target) else ""


def pulled_in(path: str, text: str, exists: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Each file that it links to or includes: as written, and its path if there is such a file."""
    if target := link_target(text):
        written = [target]
    else:
        # An include ends at a space, but a line that holds nothing else means its whole path.
        shown = blanked(text, code_and_comments(text)[1], " ")
        whole = POINTER_LINE.sub(lambda line: "@" + re.sub(r"\\? ", r"\\ ", line[1]), shown)
        written = [name.rstrip(".,;:!?)") for name in included_paths(whole)]
    for name in dict.fromkeys(written):
        # Cursor's are from the root.
        folders = [posixpath.dirname(path), *([""] if path.endswith(".mdc") else [])]
        places = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)
        found = next(filter(exists, places), "")
        if found or name.lower().endswith(TEXT_SUFFIXES) or name.startswith(("./", "../", "~/")):
            yield name, found
