"""Works out the paths to which a file's memories apply.

Each agent client reads path patterns in its own way. They are translated here to keep their meaning.
"""

import re
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from memory.common.globs import clean_patterns, literal
from memory.common.limits import PATTERN_CHARS, PATTERNS
from memory.common.refusals import Invalid
from memory.formats.instruction_files import governed_folder, is_instruction_file, loads_by_description
from memory.formats.markdown import front_matter
from memory.formats.markdown.outline import Outline
from memory.formats.markdown.titles import shorten

_PATH_KEYS = ("paths", "globs", "applyTo", "fileMatchPattern")
_STRAY_FRONT_MATTER = re.compile(rf"^---+ *\n(?:.+\n){{0,9}}?({'|'.join(_PATH_KEYS)}):", re.MULTILINE)
# For each client's folder: the front matter key for patterns, and the other keys that it needs to use them.
_WRITTEN_AS: dict[str, tuple[str, dict[str, str]]] = {
    ".cursor/": ("globs", {}),
    ".windsurf/": ("globs", {"trigger": "glob"}),
    ".kiro/": ("fileMatchPattern", {"inclusion": "fileMatch"}),
}
_OPENING_CHARS = 1_000
_EVERYTHING = {"*", "**", "**/*", "**/**"}
_DESCRIPTION_CHARS = 500


class Applies(NamedTuple):
    """Where a file's memories apply. With no paths and no description, they apply everywhere."""

    paths: tuple[str, ...] = ()
    description: str = ""


def refuse_unread_scope(name: str, text: str) -> None:
    """Refuses a file whose front matter is misplaced or never closed, or its rules would apply everywhere."""
    if stray := _STRAY_FRONT_MATTER.search(Outline(text[:_OPENING_CHARS]).masked):
        raise Invalid(
            f"{name}: its “{stray[1]}” cannot be read. Put it at the top of the file, between two --- lines.",
            field="file",
        )


def _from_root(name: str, key: str, pattern: str) -> str:
    """Translates a pattern in this file's front matter into one that is relative to the checkout's root."""
    if pattern.startswith("!"):
        return "!" + _from_root(name, key, pattern.lstrip("!"))
    folder = literal(governed_folder(name))
    is_claudes = key == "paths" and ".clinerules/" not in name
    # Other clients' nested rules are often written from the root already.
    if folder and not is_claudes and pattern.startswith(f"{folder}/"):
        return pattern
    if is_claudes and not folder and re.fullmatch(r"/[^/]+/\*\*", pattern):
        return pattern[1:]
    # Claude Code finds `docs/**` at any depth, and VS Code does so with every relative pattern.
    at_any_depth = key == "applyTo" or (is_claudes and re.fullmatch(r"[^/]+/\*\*", pattern))
    is_anchored = "/" in pattern.rstrip("/")
    if (at_any_depth if is_anchored else folder) and not re.match(r"\.?/|\*\*(/|$)", pattern):
        pattern = f"**/{pattern}"
    return f"{folder}/{pattern.removeprefix('./').removeprefix('/')}" if folder else pattern


def scope_fields(name: str, applies: Applies) -> dict[str, object]:
    """Returns the front matter that gives a new file of this name that scope. `own_scope` reads it back."""
    paths, folder = applies.paths, literal(governed_folder(name))
    if name.endswith(".instructions.md") and (paths or not applies.description):
        return {"applyTo": ",".join(_as_written(name, "applyTo", path) for path in paths) or "**"}
    if paths and paths != (f"{folder}/**",):
        key, fields = next((how for place, how in _WRITTEN_AS.items() if place in name), ("paths", {}))
        return {**fields, key: [_as_written(name, key, path) for path in paths]}
    if applies.description:
        return {"description": applies.description}
    return {"alwaysApply": True} if name.endswith(".mdc") else {}


def _as_written(name: str, key: str, pattern: str) -> str:
    """Reverses `_from_root`: makes a pattern relative to its file's folder, anchored if it has to be."""
    sign, folder = "!" * pattern.startswith("!"), literal(governed_folder(name))
    rest = pattern.lstrip("!").removeprefix(f"{folder}/" if folder else "")
    is_same = rest.startswith("/") or _from_root(name, key, sign + rest) == pattern
    return sign + rest if is_same else f"{sign}/{rest}"


def own_scope(name: str, front: str) -> Applies | None:
    """Returns where a file applies by its front matter or its folder, or None if neither says."""
    folder = governed_folder(name)
    # These are Cursor's, Windsurf's and Kiro's keys for when a rule is loaded.
    always, trigger, inclusion = (
        front_matter.values(front, key) for key in ("alwaysApply", "trigger", "inclusion")
    )
    is_always = "true" in map(str.lower, always) or "always_on" in trigger or "always" in inclusion
    keys = () if is_always else _PATH_KEYS
    stated = [_from_root(name, key, item) for key in keys for item in front_matter.values(front, key)]
    if stated and all(pattern.startswith("!") for pattern in stated):
        stated.insert(0, _from_root(name, "globs", "**"))
    if patterns := stated or ([f"{literal(folder)}/**"] if folder else []):
        return Applies(_cleaned(name, patterns))
    if not is_always and (inclusion or loads_by_description(name)):
        description = front_matter.value(front, "description")
        if not description and (always or trigger or inclusion):
            # Its client loads it only when asked for by name.
            description = PurePosixPath(name).stem
        return Applies(description=shorten(description, _DESCRIPTION_CHARS))
    return Applies() if is_always or is_instruction_file(name) else None


def inherited_scopes(
    own: Mapping[str, Applies | None], includes: Mapping[str, Sequence[str]], links: Container[str]
) -> dict[str, Applies]:
    """Returns where each file applies, adding the paths of the files that include or link to it."""
    named = {name for names in includes.values() for name in names}
    given: dict[str, list[Applies]] = defaultdict(list)
    for start, applies in own.items():
        if applies is None and start in named:
            continue
        applies = applies or Applies()
        reached = [start]
        for name in reached:
            given[name].append(applies)
            # An included file with its own paths gains more paths. Only a link makes it apply everywhere.
            reached += [
                other
                for other in includes.get(name, ())
                if other not in reached and (own[other] is None or applies.paths or name in links)
            ]
    return {name: _widest(name, given[name]) for name in own}


def _widest(name: str, scopes: Sequence[Applies]) -> Applies:
    if not scopes or Applies() in scopes:
        return Applies()
    if patterns := [pattern for applies in dict.fromkeys(scopes) for pattern in applies.paths]:
        return Applies(_cleaned(name, patterns))
    return scopes[0]


def _cleaned(name: str, patterns: Sequence[str]) -> tuple[str, ...]:
    """Cleans the patterns. Invalid ones refuse the file, since without them it would apply everywhere."""
    patterns = list(dict.fromkeys(patterns))
    if not any(pattern.startswith("!") for pattern in patterns):
        if _EVERYTHING.intersection(patterns):
            return ()
        if len(patterns) > PATTERNS:
            patterns = _in_braces(patterns)
    try:
        return tuple(clean_patterns(patterns))
    except Invalid as refusal:
        raise Invalid(f"{name}: {refusal.message}", field="file") from None


def _in_braces(patterns: Sequence[str]) -> list[str]:
    """Packs the patterns into `{a,b}` groups, to stay within the limit on their number."""
    groups: list[str] = []
    for pattern in patterns:
        if groups and len(f"{{{groups[-1]},{pattern}}}") <= PATTERN_CHARS:
            groups[-1] += f",{pattern}"
        else:
            groups.append(pattern)
    return [group if group in patterns else f"{{{group}}}" for group in groups]
