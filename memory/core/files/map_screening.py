"""What a code map is checked for before it is stored: its limits, and secrets."""

from collections.abc import Container, Iterator, Sequence
from typing import TypeVar

from memory.common.code_maps import NO_AUTH, Located, MapData
from memory.common.inputs import clean_text
from memory.common.limits import MAP_ENTRIES, MAP_TEXT_CHARS
from memory.common.refusals import Invalid
from memory.common.secrets import redact
from memory.common.text import squeeze

Item = TypeVar("Item")

_NAMED_REDACTIONS = 20


def screen_map(given: MapData, allowed_secrets: Container[str]) -> tuple[MapData, list[str]]:
    """The map as it will be stored, and warnings that say what was redacted."""
    screen = _Screen(allowed_secrets)
    data: MapData = {
        "routes": [
            {
                "methods": [method.upper() for method in screen.texts(route["methods"], f"{at}.methods")],
                "path": screen.text(route["path"], f"{at}.path"),
                "auth": screen.text(route["auth"], f"{at}.auth", required=False) or NO_AUTH,
                **screen.place(route, at),
            }
            for at, route in _numbered(given["routes"], "routes")
        ],
        "models": [
            {
                "name": screen.text(model["name"], f"{at}.name"),
                "fields": screen.texts(model["fields"], f"{at}.fields"),
                **screen.place(model, at),
            }
            for at, model in _numbered(given["models"], "models")
        ],
        "components": [
            {"name": screen.text(component["name"], f"{at}.name"), **screen.place(component, at)}
            for at, component in _numbered(given["components"], "components")
        ],
        "warnings": screen.texts(given["warnings"], "warnings"),
    }
    if commit := screen.text(given.get("commit", ""), "commit", required=False):
        data["commit"] = commit
    if repository := screen.text(given.get("repository", ""), "repository", required=False):
        data["repository"] = repository
    warnings = screen.redactions[:_NAMED_REDACTIONS]
    if more := len(screen.redactions) - len(warnings):
        warnings.append(f"Redacted from the map: {more:,} more.")
    return data, warnings


def _invalid(at: str, problem: str) -> Invalid:
    return Invalid(f"{at} {problem}", field=at.partition(".")[0])


def _numbered(items: Sequence[Item], at: str) -> Iterator[tuple[str, Item]]:
    if len(items) > MAP_ENTRIES:
        raise _invalid(at, f"has {len(items):,} entries; the limit is {MAP_ENTRIES:,}.")
    return ((f"{at}.{index}", item) for index, item in enumerate(items))


class _Screen:
    """`at` is a value's place in the map, such as `routes.3.path`."""

    def __init__(self, allowed_secrets: Container[str]) -> None:
        self.redactions: list[str] = []
        self._allowed = allowed_secrets
        # Methods, files and fields repeat many times over.
        self._screened: dict[str, str] = {}

    def text(self, value: str, at: str, *, required: bool = True) -> str:
        try:
            text = squeeze(clean_text(value, "text", limit=MAP_TEXT_CHARS, required=required))
        except Invalid as refusal:
            raise _invalid(at, refusal.problem) from None
        if text not in self._screened:
            self._screened[text], secrets = redact(text, self._allowed)
            self.redactions += [f"Redacted from the map: {secret.kind} in {at}." for secret in secrets]
        # The mark can be longer than the value that it replaces.
        return self._screened[text][:MAP_TEXT_CHARS]

    def texts(self, values: Sequence[str], at: str) -> list[str]:
        return [self.text(value, place) for place, value in _numbered(values, at)]

    def place(self, entry: Located, at: str) -> Located:
        return {"file": self.text(entry["file"], f"{at}.file", required=False), "line": entry["line"]}
