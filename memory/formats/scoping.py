"""Where each file of an import applies: by its front matter, its folder, or the files that pull it in."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from memory.common.globs import clean_patterns, literal
from memory.common.limits import PATTERN_CHARS, PATTERNS
from memory.common.refusals import Invalid
from memory.formats import front_matter
from memory.formats.instruction_files import (
    governed_folder,
    is_instruction_file,
    loads_by_description,
)
from memory.formats.titles import shorten

_PATH_KEYS = ("paths", "globs", "applyTo")
_EVERYTHING = {"*", "**", "**/*", "**/**"}
_DESCRIPTION_CHARS = 500


class Applies(NamedTuple):
    """With neither, everywhere and always."""

    paths: tuple[str, ...] = ()
    description: str = ""


def own_scope(name: str, front: str, warnings: list[str]) -> Applies | None:
    """None for a file that does not say."""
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
    """A file with no scope of its own applies wherever any file that pulls it in does."""
    named = {name for names in pulls_in.values() for name in names}
    given: dict[str, list[Applies]] = defaultdict(list)
    for start, applies in own.items():
        if applies is None and start in named:
            continue
        applies = applies or Applies()
        reached = [start]
        for name in reached:
            given[name].append(applies)
            # A folder's own file is also for another folder that links to it, but is never for all.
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
    """One bad pattern must not hold up a whole checkout."""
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
    groups: list[str] = []
    for pattern in patterns:
        if groups and len(f"{{{groups[-1]},{pattern}}}") <= PATTERN_CHARS:
            groups[-1] += f",{pattern}"
        else:
            groups.append(pattern)
    return [group if group in patterns else f"{{{group}}}" for group in groups]
