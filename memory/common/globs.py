"""Matches the path patterns that say which files a memory applies to: .gitignore syntax, plus braces.

A path is matched one folder at a time, not by a regular expression, so no pattern can make matching slow.
Letter case is ignored, as it is by Claude Code.
"""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from memory.common import limits
from memory.common.inputs import clean_line, clean_pattern_list
from memory.common.refusals import Invalid

_INNERMOST_BRACES = re.compile(r"(?<!\\)\{([^{}]*,[^{}]*)\}")
_ESCAPED = re.compile(r"\\(.)")
_WILD = re.compile(r"[*?\[]")
_ROUTE_PARAMETER = re.compile(r"\[\[?(\.\.\.)?\w\w[\w=-]*+\]\]?(\.|$)")
_ANY_FOLDERS = "**"


class Glob(NamedTuple):
    steps: tuple[str, ...]
    only_folders: bool

    @property
    def folder(self) -> str:
        """The leading part of the pattern that has no wildcards."""
        plain = next((n for n, step in enumerate(self.steps) if _WILD.search(step)), len(self.steps))
        return "/".join(self.steps[:plain])

    @property
    def depth(self) -> int:
        """How specific the pattern is: the number of its steps that are more than just `*` or `**`."""
        return sum(step.strip("*") != "" for step in self.steps)

    def matches(self, names: Sequence[str]) -> bool:
        """Whether the pattern matches this path, given as its parts, or any folder that contains it."""
        reached = {0}
        for step in self.steps:
            if step == _ANY_FOLDERS:
                reached = set(range(min(reached), len(names) + 1))
            elif not (reached := {n + 1 for n in reached if n < len(names) and _fits(names[n], step)}):
                return False
        return not self.only_folders or min(reached) < len(names)


def _fits(name: str, step: str) -> bool:
    """Brackets match themselves. They are also a set of characters, except in a name such as `[locale]`."""
    if "[" in name and fnmatchcase(name, step.replace("[", "[[]")):
        return True
    return fnmatchcase(name, step) and not _ROUTE_PARAMETER.match(step)


def split_patterns(line: str) -> list[str]:
    """Splits a line at its commas, except those that are escaped or inside braces or brackets."""
    patterns, start, depth = [], 0, 0
    for sign in re.finditer(r"\\.|[][{},]", line):
        depth = max(0, depth + (sign[0] in "[{") - (sign[0] in "]}"))
        if sign[0] == "," and not depth:
            patterns.append(line[start : sign.start()])
            start = sign.end()
    return [*patterns, line[start:]]


def clean_patterns(patterns: Sequence[str], field: str = "paths") -> list[str]:
    """Validates a memory's path patterns, splits lists such as `a, b`, and drops blank and repeated ones."""
    return list(_cleaned_patterns(tuple(patterns), field))


# In an import, the sections of a file follow each other and have the same patterns.
@lru_cache(maxsize=1)
def _cleaned_patterns(lines: tuple[str, ...], field: str) -> list[str]:
    patterns = [pattern for line in lines for pattern in split_patterns(line)]
    cleaned = clean_pattern_list(patterns, field, lambda line: re.sub(r"^\./", "/", line))
    for number, pattern in enumerate(cleaned, 1):
        if re.search(r"\\[\w*.]|^[A-Za-z]:/|(^|/)\.\.(/|$)", pattern) or not pattern.strip("!/"):
            raise Invalid.about(
                field,
                f"must start at the checkout's root and have / between folders. Pattern {number} does not.",
            )
    if sum(len(_expanded(pattern)) for pattern in cleaned) > limits.EXPANDED_PATTERNS:
        raise Invalid.about(
            field, f"has braces that stand for more than {limits.EXPANDED_PATTERNS} patterns."
        )
    if cleaned and all(pattern.startswith("!") for pattern in cleaned):
        raise Invalid.about(field, "only leaves files out. Put a pattern such as ** before those with !.")
    return cleaned


# A run sends its earlier paths again with every call.
@lru_cache(maxsize=10_000)
def clean_path(path: str, field: str) -> str:
    """Validates a file's path and normalizes it for `covering`. The root becomes an empty string."""
    line = clean_line(path, field, limit=limits.PATH_CHARS, required=False)
    cleaned = PurePosixPath(line.replace("\\", "/"))
    if cleaned.is_absolute() or ".." in cleaned.parts or str(cleaned)[1:3] == ":/":
        raise Invalid.about(field, "must be relative to the checkout's root, and inside it.")
    return "/".join(cleaned.parts)


def covering(patterns: Sequence[str], path: str) -> tuple[int, int] | None:
    """The index and depth of the last pattern that matches. None if none does, or if it starts with `!`."""
    return _covering(tuple(patterns), path)


@lru_cache(maxsize=20_000)
def _covering(patterns: tuple[str, ...], path: str) -> tuple[int, int] | None:
    names = path.lower().split("/")
    for place in reversed(range(len(patterns))):
        for glob in globs(patterns[place]):
            if glob.matches(names):
                return None if patterns[place].startswith("!") else (place, glob.depth)
    return None


@lru_cache(maxsize=20_000)
def globs(pattern: str) -> list[Glob]:
    return [_glob(plain) for plain in _expanded(pattern.removeprefix("!").lower())]


def literal(path: str) -> str:
    """Escapes a path, so that as a pattern it matches only itself."""
    return re.sub(r"[][*?{},]|^!", r"\\\g<0>", path)


def _expanded(pattern: str) -> list[str]:
    """Expands `{a,b}` into separate patterns. It stops early once there are more than the limit allows."""
    done: dict[str, bool] = {}
    waiting = [pattern]
    for _ in range(limits.EXPANDED_PATTERNS * 20):
        if not waiting or len(done) > limits.EXPANDED_PATTERNS:
            return list(done)
        text = waiting.pop()
        if braces := _INNERMOST_BRACES.search(text):
            waiting += [text[: braces.start()] + part + text[braces.end() :] for part in braces[1].split(",")]
        else:
            done[text] = True
    return [pattern] * (limits.EXPANDED_PATTERNS + 1)


def _glob(pattern: str) -> Glob:
    pattern = _ESCAPED.sub(
        lambda sign: f"[{sign[1]}]" if sign[1] in "*?[" else sign[1], pattern.replace("[^", "[!")
    )
    steps = [step for step in pattern.split("/") if step]
    if "/" not in pattern.rstrip("/"):
        steps.insert(0, _ANY_FOLDERS)
    # `a/**` matches what is inside the folder `a`, but not a file called `a`.
    if steps[-1:] == [_ANY_FOLDERS]:
        steps[-1] = "*"
    return Glob(tuple(steps), pattern.endswith("/"))
