"""The kinds of file that a client reads. Each merges its part into the text that is there."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from accounts.refusals import Invalid
from memory.formats.clients import json_text
from memory.formats.clients.json_text import Step
from memory.formats.synced_block import RULE_MARKER, find_rules

# A value, and the names and indexes that lead to it.
Setting = tuple[tuple[Step, ...], Any]

_ABSENT = object()


@dataclass(frozen=True)
class ClientFile(ABC):
    path: str

    @abstractmethod
    def merge(self, text: str) -> str:
        """The file's new text. A missing file is the empty text."""

    def _refusal(self, fault: str) -> Invalid:
        return Invalid(f"{self.path} {fault}, so nothing was changed: fix it and try again.")

    def _lookup(self, document: Any, path: tuple[Step, ...]) -> Any:
        for depth, step in enumerate(path):
            named = isinstance(step, str)
            fits = isinstance(document, dict if named else list)
            if not fits:
                place = ".".join(map(str, path[:depth])) or "its top level"
                raise self._refusal(f"should have {'named values' if named else 'a list'} at {place}")
            try:
                document = document[step]
            except LookupError:
                return _ABSENT
        return document


@dataclass(frozen=True)
class JsonFile(ClientFile):
    # Given what the file holds now, since a place in a list depends on it.
    settings: Callable[[Any], Iterator[Setting]]
    allows_comments: bool = True

    def merge(self, text: str) -> str:
        if not self._plain(text).strip():
            text += "{}\n" if text[-1:] in ("", "\n") else "\n{}\n"
        try:
            document = json.loads(self._plain(text))
            for path, value in self.settings(document):
                if self._lookup(document, path) != value:
                    text = json_text.put(text, path, value)
        except json.JSONDecodeError as error:
            raise self._refusal(f"is not valid JSON at line {error.lineno}, column {error.colno}") from None
        except (RecursionError, ValueError):
            raise self._refusal("has a value that is too long or too deeply nested") from None
        return text

    def _plain(self, text: str) -> str:
        return json_text.masked(text) if self.allows_comments else text


@dataclass(frozen=True)
class TomlFile(ClientFile):
    section: str
    name: str
    values: Mapping[str, str]

    def merge(self, text: str) -> str:
        try:
            document: Any = tomlkit.parse(text)
            held = document.unwrap()
        except TOMLKitError as error:
            raise self._refusal(f"is not valid TOML ({error})") from None
        table = (self.section, self.name)
        if all(self._lookup(held, (*table, key)) == value for key, value in self.values.items()):
            return text
        if self._lookup(held, table) is not _ABSENT:
            document[self.section][self.name].update(self.values)
            merged = tomlkit.dumps(document)
        elif isinstance(document.get(self.section), InlineTable):
            document[self.section][self.name] = self.values
            merged = tomlkit.dumps(document)
        else:
            # Added as text: among dotted keys, tomlkit puts a table where it takes in the keys that follow.
            merged = _after_blank_line(text, "\n") + tomlkit.dumps({self.section: {self.name: self.values}})
        return re.sub(r"\r?\n", "\r\n", merged) if "\r\n" in text else merged


@dataclass(frozen=True)
class RuleFile(ClientFile):
    """Markdown that gets one line, under a marker by which it is found again."""

    rule: str
    front_matter: str = ""
    # The client ignores what lies past this, so in a long file the rule goes first.
    read_bytes: int | None = None

    def merge(self, text: str) -> str:
        newline = "\r\n" if "\r\n" in text else "\n"
        marked = RULE_MARKER + newline + self.rule
        if found := next(find_rules(text), None):
            return text[: found[0]] + marked + text[found[1] :]
        if not text:
            return self.front_matter + marked + newline
        merged = _after_blank_line(text, newline) + marked + newline
        if self.read_bytes and len(merged.encode()) > self.read_bytes:
            return marked + newline * 2 + text
        return merged


def _after_blank_line(text: str, newline: str) -> str:
    return text and text + newline * (1 if text.endswith("\n") else 2)
