"""The kinds of file that clients read. Each can add Carryover's settings to its text, or remove them."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from memory.common.refusals import Invalid
from memory.formats.clients import json_text
from memory.formats.clients.parts import ABSENT, SERVER, Bridge, ConfigPart, Place, Setting, value_at


@dataclass(frozen=True)
class ClientFile(ABC):
    """`merge` and `remove` take the file's text and return its new text. Empty text means no file."""

    path: str

    @abstractmethod
    def merge(self, text: str) -> str: ...

    @abstractmethod
    def remove(self, text: str) -> str: ...

    def has_own_command(self, text: str) -> bool:
        """Whether the user has put a launcher, such as `uv run`, or other commands around Carryover's."""
        return False

    def _refusal(self, fault: str) -> Invalid:
        return Invalid(f"{self.path} {fault}, so nothing was changed: fix it and try again.")

    def _lookup(self, document: Any, place: Place) -> Any:
        """Works like `value_at`, but refuses the file if a parent of the value has the wrong type."""
        for depth, step in enumerate(place):
            named = isinstance(step, str)
            if not isinstance(document, dict if named else list):
                where = ".".join(map(str, place[:depth])) or "its top level"
                raise self._refusal(f"should have {'named values' if named else 'a list'} at {where}")
            if (document := value_at(document, (step,))) is ABSENT:
                break
        return document


@dataclass(frozen=True)
class JsonFile(ClientFile):
    parts: Sequence[ConfigPart]
    allows_comments: bool = True

    def merge(self, text: str) -> str:
        if not self._plain(text).strip():
            text += "{}\n" if text[-1:] in ("", "\n") else "\n{}\n"
        for part in self.parts:
            text = self._apply(text, part.settings(self._parse(text)))
        return text

    def remove(self, text: str) -> str:
        left = self._without_parts(text)
        if left == text or json_text.comments(left):
            return left
        # Delete the file if all that is left is what `merge` itself adds, such as `"version": 1`.
        bare = self._without_parts(self.merge(""))
        return "" if self._parse(left) in ({}, self._parse(bare)) else left

    def _without_parts(self, text: str) -> str:
        for part in self.parts:
            text = self._apply(text, part.removals(self._parse(text)))
        return text

    def has_own_command(self, text: str) -> bool:
        return any(part.has_own_command(self._parse(text)) for part in self.parts)

    def _parse(self, text: str) -> Any:
        try:
            return json.loads(self._plain(text).rstrip() or "{}")
        except json.JSONDecodeError as error:
            raise self._refusal(f"is not valid JSON at line {error.lineno}, column {error.colno}") from None
        except (RecursionError, ValueError):
            raise self._refusal("has a value that is too long or too deeply nested") from None

    def _apply(self, text: str, settings: Iterable[Setting]) -> str:
        document = self._parse(text)
        changes = [(place, value) for place, value in settings if self._lookup(document, place) != value]
        for place, value in changes:
            if value is not ABSENT:
                text = json_text.put(text, place, value)
        # Remove from the end, so that the indexes of earlier list items stay valid.
        for place in reversed([place for place, value in changes if value is ABSENT]):
            text = self._drop(text, place)
        return text

    def _drop(self, text: str, place: Place) -> str:
        """Removes a value, and then any parent that is left empty and holds no comment."""
        text = json_text.drop(text, place)
        if len(place) == 1 or value_at(self._parse(text), place[:-1]):
            return text
        pruned = self._drop(text, place[:-1])
        return pruned if json_text.comments(pruned) == json_text.comments(text) else text

    def _plain(self, text: str) -> str:
        return json_text.masked(text) if self.allows_comments else text


@dataclass(frozen=True)
class TomlFile(ClientFile):
    bridge: Bridge

    def merge(self, text: str) -> str:
        document = self._parse(text)
        existing, section = document.unwrap(), self.bridge.section
        settings = self.bridge.settings(existing)
        changes = [(place, value) for place, value in settings if self._lookup(existing, place) != value]
        if not changes:
            return text
        values = {str(place[-1]): _inline(value) for place, value in changes if value is not ABSENT}
        if value_at(existing, (section, SERVER)) is not ABSENT:
            document[section][SERVER].update(values)
            for place in (place for place, value in changes if value is ABSENT):
                # Read again each time: tomlkit loses track of a table that is spread over the file.
                document = self._parse(tomlkit.dumps(document))
                del value_at(document, place[:-1])[place[-1]]
            merged = tomlkit.dumps(document)
        elif isinstance(document.get(section), InlineTable):
            document[section][SERVER] = values
            merged = tomlkit.dumps(document)
        else:
            # Append as text, since tomlkit may insert the table above dotted keys, which would then join it.
            merged = text + ("\n" if text else "") + tomlkit.dumps({section: {SERVER: values}})
        return re.sub(r"\r?\n", "\r\n", merged) if "\r\n" in text else merged

    def remove(self, text: str) -> str:
        document, section = self._parse(text), self.bridge.section
        if value_at(document.unwrap(), (section, SERVER)) is ABSENT:
            return text
        del document[section][SERVER]
        by_tomlkit = tomlkit.dumps(document)
        # tomlkit also deletes the comments above the next table, so prefer a text cut that parses the same.
        table = rf"(?:\A|\r?\n)\[{section}\.{SERVER}\](?:\s*+^\w.*+)*+\n?"
        cut = re.sub(table, "", text, count=1, flags=re.MULTILINE)
        try:
            is_same = tomlkit.parse(cut).unwrap() == tomlkit.parse(by_tomlkit).unwrap()
        except TOMLKitError:
            is_same = False
        return cut if is_same else by_tomlkit

    def has_own_command(self, text: str) -> bool:
        return self.bridge.has_own_command(self._parse(text).unwrap())

    def _parse(self, text: str) -> Any:
        try:
            document = tomlkit.parse(text)
            document.unwrap()
        except TOMLKitError as error:
            raise self._refusal(f"is not valid TOML ({error})") from None
        return document


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({name: _inline(inner) for name, inner in value.items()})
    return table


@dataclass(frozen=True)
class OwnFile(ClientFile):
    """A file that Carryover writes whole. It is recognized by the comment on its first line."""

    content: str

    def merge(self, text: str) -> str:
        if text and not self._is_ours(text):
            raise self._refusal("already exists and was not written by Carryover")
        return text if text.replace("\r\n", "\n") == self.content else self.content

    def remove(self, text: str) -> str:
        return "" if self._is_ours(text) else text

    def _is_ours(self, text: str) -> bool:
        return "`carryover connect`" in text.partition("\n")[0]
