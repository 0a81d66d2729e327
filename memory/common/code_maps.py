"""The format of a code map, and how a new map is compared with the one before it."""

import re
from typing import Literal, NamedTuple, NotRequired

from rapidfuzz import fuzz, process
from typing_extensions import TypedDict

from memory.common.limits import VANISHED_PER_MAP


class Located(TypedDict):
    file: str
    line: int | None


class MappedRoute(Located):
    methods: list[str]
    path: str
    auth: str


class MappedModel(Located):
    name: str
    fields: list[str]


class MappedComponent(Located):
    name: str


class MapData(TypedDict):
    commit: NotRequired[str]
    # What was mapped: `name/folder@first commit`. The folder and the commit may be missing.
    repository: NotRequired[str]
    routes: list[MappedRoute]
    models: list[MappedModel]
    components: list[MappedComponent]
    warnings: list[str]


EntryKind = Literal["route", "model", "component"]

_SMALL_MAP_ENTRIES = 5
# How similar, out of 100, a new name must be to be suggested for one that is gone.
_MIN_SIMILARITY = 60
# Only the end of a name is compared: fuzzy matching is slow on long texts, and long paths differ at the end.
_COMPARED_CHARS = 100

_PARAMETER = "{}"
_CLOSERS = {"(": ")", "<": ">", "{": "}", "[": "]"}
_TOKENS = re.compile(r"\\.|.", re.DOTALL)
# Parameters such as `:id` and `*rest`.
_UNBRACKETED = re.compile(r"(?<![^/.-])(?::\w+|\*\w*)")
# A parameter followed by a pattern or a quantifier, as `:id(\d+)?` is once its parts have become `{}`.
_WITH_CONSTRAINTS = re.compile(r"\{\}(?:\{\}|[?*+])*")


class Vanished(TypedDict):
    """A route, model or component that an earlier map had and the latest map lacks.

    `version` is the first map without it. `resembles` is the most similar entry that was added in that map.
    """

    kind: EntryKind
    name: str
    file: str
    version: int
    resembles: str | None


class _Entry(NamedTuple):
    name: str
    file: str
    fields: frozenset[str] = frozenset()


def route_key(path: str) -> str:
    """Normalizes a route's path, so that `/users/:id/` and `^users/<int:pk>$` compare as equal."""
    plain = _without_brackets(path).replace("^", "").removesuffix("$")
    plain = _WITH_CONSTRAINTS.sub(_PARAMETER, _UNBRACKETED.sub(_PARAMETER, plain))
    return "/" + plain.removesuffix("/?").strip("/")


def _without_brackets(path: str) -> str:
    """Replaces each outermost pair of brackets, of any kind, with `{}`, and removes escaping backslashes."""
    kept: list[str] = []
    opener, depth, start = "", 0, 0
    for token in _TOKENS.findall(path):
        if not depth and token in _CLOSERS:
            opener, start = token, len(kept)
        kept.append(token[-1])
        if token == opener:
            depth += 1
        elif depth and token == _CLOSERS[opener]:
            depth -= 1
            if not depth:
                kept[start:] = [_PARAMETER]
    return "".join(kept)


def entry_key(kind: EntryKind, name: str) -> str:
    return route_key(name) if kind == "route" else name


def _entries(data: MapData) -> dict[EntryKind, dict[str, _Entry]]:
    return {
        "route": {route_key(r["path"]): _Entry(r["path"], r["file"]) for r in data["routes"]},
        "model": {m["name"]: _Entry(m["name"], m["file"], frozenset(m["fields"])) for m in data["models"]},
        "component": {c["name"]: _Entry(c["name"], c["file"]) for c in data["components"]},
    }


def is_empty(data: MapData) -> bool:
    return not (data["routes"] or data["models"] or data["components"])


def is_of_same_code(earlier: MapData, latest: MapData) -> bool:
    """Whether `latest` maps the same repository and folder as `earlier`.

    Different first commits mean different repositories. If a map has no first commit, as from a shallow
    clone, at least one earlier entry must still be in the same file. If the repository's name has changed,
    most of them must.
    """
    earlier_name, _, earlier_commit = earlier.get("repository", "").partition("@")
    latest_name, _, latest_commit = latest.get("repository", "").partition("@")
    if earlier_commit and latest_commit and earlier_commit != latest_commit:
        return False
    before, after = _entries_with_files(earlier), _entries_with_files(latest)
    if earlier_name == latest_name:
        # A small map need not share any entry, because one ordinary commit could replace them all.
        return bool((earlier_commit and latest_commit) or before & after) or len(before) < _SMALL_MAP_ENTRIES
    return not before or len(before & after) > len(before) / 2


def _entries_with_files(data: MapData) -> set[tuple[EntryKind, str, str]]:
    return {(kind, key, entry.file) for kind, found in _entries(data).items() for key, entry in found.items()}


def vanished_after(known: list[Vanished], earlier: MapData, latest: MapData, version: int) -> list[Vanished]:
    """Returns the entries that `latest` has just lost, then those in `known` that it still lacks."""
    before, after = _entries(earlier), _entries(latest)
    vanished: list[Vanished] = []
    for kind in before:
        gone = [(key, entry) for key, entry in before[kind].items() if key not in after[kind]]
        added = _NewEntries({key: entry for key, entry in after[kind].items() if key not in before[kind]})
        vanished += [
            Vanished(kind=kind, name=e.name, file=e.file, version=version, resembles=added.closest_to(key, e))
            for key, e in gone[: VANISHED_PER_MAP - len(vanished)]
        ]
    for old in known:
        kind, successor = old["kind"], old["resembles"]
        if entry_key(kind, old["name"]) not in after[kind]:
            still_there = successor is not None and entry_key(kind, successor) in after[kind]
            vanished.append({**old, "resembles": successor if still_there else None})
    return vanished[:VANISHED_PER_MAP]


class _NewEntries:
    """The entries of one kind that are new in a map."""

    def __init__(self, entries: dict[str, _Entry]) -> None:
        self._spellings = {entry.name: _spelling(key) for key, entry in entries.items()}
        self._by_fields: dict[frozenset[str], dict[str, str]] = {}
        for entry in entries.values():
            if len(entry.fields) > 1:
                self._by_fields.setdefault(entry.fields, {})[entry.name] = self._spellings[entry.name]

    def closest_to(self, key: str, gone: _Entry) -> str | None:
        """The name of the likeliest successor. A model with the same fields counts whatever its name."""
        same_fields = self._by_fields.get(gone.fields)
        match = process.extractOne(
            _spelling(key),
            same_fields or self._spellings,
            scorer=fuzz.ratio,
            score_cutoff=0 if same_fields else _MIN_SIMILARITY,
        )
        return match[2] if match else None


def _spelling(key: str) -> str:
    return key[-_COMPARED_CHARS:].casefold()
