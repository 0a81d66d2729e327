"""Finds names in a text that the code no longer has, using code maps and `carryover check` reports."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memory.common.checkout_names import NameKind, names_in
from memory.common.code_maps import EntryKind, MapData, Vanished, entry_key, route_key
from memory.common.text import UNSPACED

# The `version` of a mention that `carryover check` reported, since that comes from no code map.
REPORTED = 0

_PARAMETER = "{}"
# A route's path stands alone or after a host. After a plain word, as in `src/login`, it is a file path.
_PATH = re.compile(
    r"(?<![A-Za-z0-9_/.~>}\]-])(?:https?://[\w.:-]+|[\w-]{1,63}(?:(?:\.[\w-]{1,63}){1,5}(?::\d+)?|:\d+))?"
    rf"(/[^\s\"'`,;?#|“”‘’，。、（）{UNSPACED}]{{1,500}})"
)
_NAME = re.compile(rf"[^\W{UNSPACED}]+")


class RepoMap(NamedTuple):
    repo: str
    data: MapData
    vanished: Sequence[Vanished]


class Mention(NamedTuple):
    """A place where a text names something that the code no longer has.

    `written` is the text's spelling. `version` is the first map version without the name, or `REPORTED` if
    `carryover check` found it.
    """

    kind: EntryKind | NameKind
    name: str
    written: str
    repo: str
    file: str
    version: int
    resembles: str | None
    # What `written` becomes after git's rename, and whether it is one of the memory's `paths`.
    rewritten: str = ""
    in_paths: bool = False

    @property
    def outcome(self) -> str:
        if not self.resembles:
            return ""
        if self.version == REPORTED:
            return f"Git renamed it to {self.resembles}."
        return f"{self.resembles} appeared in its place."


def still_named(reported: Sequence[Mention], text: str, patterns: Sequence[str]) -> list[Mention]:
    """The reported names that the text or its patterns still contain. An edit may have removed some."""
    named = {(found.command, found.written) for found in names_in(text)} if reported else set()
    return [
        gone
        for gone in reported
        if (gone.written in patterns if gone.in_paths else (_command(gone), gone.written) in named)
    ]


def _command(gone: Mention) -> str | None:
    return gone.kind if gone.kind in (NameKind.TARGET, NameKind.SCRIPT) else None


class Drift:
    """Finds names in a text that the code maps have lost. A name that another map still has is not lost."""

    def __init__(self, maps: Sequence[RepoMap]) -> None:
        names = {model["name"] for found in maps for model in found.data["models"]}
        names |= {component["name"] for found in maps for component in found.data["components"]}
        self._gone: dict[str, tuple[str, Vanished]] = {
            entry_key(entry["kind"], entry["name"]): (found.repo, entry)
            for found in maps
            for entry in found.vanished
            if entry["name"] not in names
        }
        routes = {route_key(route["path"]) for found in maps for route in found.data["routes"]}
        self._gone = {key: gone for key, gone in self._gone.items() if key not in routes}
        self._routes: dict[tuple[int, str], list[str]] = defaultdict(list)
        for key in routes | {key for key in self._gone if key.startswith("/")}:
            segments = key.split("/")
            # A route of parameters alone would match paths that no map ever had.
            if first_literal := next((part for part in segments if part and _PARAMETER not in part), None):
                self._routes[len(segments), first_literal].append(key)

    def __bool__(self) -> bool:
        return bool(self._gone)

    def mentions(self, text: str) -> list[Mention]:
        found: dict[str, Mention] = {}
        for key, written in self._named(text):
            if key in self._gone and key not in found:
                repo, gone = self._gone[key]
                found[key] = Mention(written=written, repo=repo, **gone)
        return list(found.values())

    def _named(self, text: str) -> Iterator[tuple[str, str]]:
        """The key of each route or lost name that the text has, with the text's own spelling of it."""
        for path in _PATH.findall(text) if "/" in text else ():
            written = path.rstrip(".:!*)")
            # A Markdown link or an autolink closes with a bracket that the path never opened.
            written = written.removesuffix(">") if "<" not in written else written.split("](")[0]
            yield self._route_for(route_key(written).split("/")), written
        for name in sorted(self._gone.keys() & _NAME.findall(text)):
            yield name, name

    def _route_for(self, segments: list[str]) -> str:
        """The most specific route, present or gone, that the path fits."""
        candidates = [key for part in set(segments) for key in self._routes.get((len(segments), part), ())]
        fitting = [key for key in candidates if all(map(_fits, key.split("/"), segments))]
        return min(fitting, key=lambda key: (key.count(_PARAMETER), key in self._gone, key), default="")


def _fits(pattern: str, segment: str) -> bool:
    if _PARAMETER not in pattern:
        return pattern == segment
    before, *_, after = pattern.split(_PARAMETER)
    return len(segment) > len(before + after) and segment.startswith(before) and segment.endswith(after)
