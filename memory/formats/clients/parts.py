"""The settings that Carryover adds to a client's file. Each can find itself, to be updated or removed."""

import json
import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from memory.formats.clients.hooks import PART_FLAG, PROGRAM, START_EVENTS
from memory.formats.clients.json_text import Step

KEY_VARIABLE = "CARRYOVER_API_KEY"
SERVER = "carryover"
BRIDGE = ("carryover", "mcp")
ABSENT: Any = object()

# The names and indexes that lead to a value.
Place = tuple[Step, ...]
# A place and the value to put there. The value ABSENT removes what is there.
Setting = tuple[Place, Any]

# The hook's command, up to any shell operator that the user put after it.
_HOOK_COMMAND = re.compile(
    rf"{PROGRAM} (?:{PART_FLAG} (?P<part>\d\d?) )?[\w-]+(?:[ \t]++(?!\d?[<>])[^\s;|&<>]++)*+"
)
# Some clients stop a prompt or a tool call when a hook fails, so each command ends in a way that succeeds.
# One line has to suit both sh and Windows PowerShell, which has no `||`.
_NEVER_FAIL = " ; exit 0"
# This ending prints a reply if the hook is missing. In sh, `''#` is one more argument, which the hook
# ignores. In PowerShell, the `#` starts a comment, which hides the `||`.
_OR_PRINT = " ''# || echo "
_ENDING = re.compile(rf"(?:{_NEVER_FAIL}|{re.escape(_OR_PRINT)}'.*')\Z")
_SEPARATOR = r"(?:;|&&|\|\||\n)"
# These are removed from Carryover's entry: settings for MCP over HTTP, and places that could hold the key.
_HTTP_SETTINGS = ("url", "httpUrl", "headers", "http_headers", "env_http_headers", "bearer_token_env_var")
_NOT_FOR_THE_BRIDGE = (
    *((name,) for name in _HTTP_SETTINGS),
    ("env", KEY_VARIABLE),
    ("environment", KEY_VARIABLE),
)


def value_at(document: Any, place: Place) -> Any:
    """Returns the value at this place, or ABSENT if it is missing or a parent has the wrong type."""
    for step in place:
        if isinstance(step, str):
            document = document.get(step, ABSENT) if isinstance(document, dict) else ABSENT
        else:
            document = document[step] if isinstance(document, list) and step < len(document) else ABSENT
    return document


def _items(document: Any, place: Place) -> list[Any]:
    found = value_at(document, place)
    return found if isinstance(found, list) else []


class ConfigPart(ABC):
    """One thing that Carryover adds to a file. Each method takes the file's parsed content."""

    @abstractmethod
    def settings(self, document: Any) -> Iterator[Setting]:
        """Yields the values to set, given what the file holds now."""

    def removals(self, document: Any) -> Iterator[Setting]:
        """Yields the changes that remove this part, in the order of the file."""
        yield from ()

    def has_own_command(self, document: Any) -> bool:
        """Whether the user has put a launcher or other commands around Carryover's."""
        return False


@dataclass(frozen=True)
class RequiredValue(ConfigPart):
    """A value that the client needs in its file. It is added if missing, and removed only with the file."""

    place: Place
    value: Any

    def settings(self, document: Any) -> Iterator[Setting]:
        if value_at(document, self.place) is ABSENT:
            yield self.place, self.value


@dataclass(frozen=True)
class ListItems(ConfigPart):
    """Items that Carryover adds to a list, beside any that the user has there."""

    place: Place
    items: Sequence[Any]

    def settings(self, document: Any) -> Iterator[Setting]:
        existing = _items(document, self.place)
        for index, item in enumerate((item for item in self.items if item not in existing), len(existing)):
            yield (*self.place, index), item

    def removals(self, document: Any) -> Iterator[Setting]:
        for index, item in enumerate(_items(document, self.place)):
            if item in self.items:
                yield (*self.place, index), ABSENT


@dataclass(frozen=True)
class Bridge(ConfigPart):
    """The MCP server entry. It is set value by value, so that the user's settings and launcher are kept."""

    section: str
    arguments: Sequence[str]
    type: str = ""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    # Whether `command` is one list, with no `args` beside it.
    as_list: bool = False

    def settings(self, document: Any) -> Iterator[Setting]:
        entry = (self.section, SERVER)
        existing = value_at(document, entry)
        words = self._command(existing)
        yield (*entry, "type"), self.type or ABSENT
        yield (*entry, "command"), words if self.as_list else words[0]
        if not self.as_list:
            yield (*entry, "args"), words[1:]
        for name, value in self.defaults.items():
            yield from RequiredValue((*entry, name), value).settings(document)
        for place in _NOT_FOR_THE_BRIDGE:
            if value_at(existing, place) is not ABSENT:
                yield (*entry, *place), ABSENT

    def removals(self, document: Any) -> Iterator[Setting]:
        if value_at(document, (self.section, SERVER)) is not ABSENT:
            yield (self.section, SERVER), ABSENT

    def has_own_command(self, document: Any) -> bool:
        return self._command(value_at(document, (self.section, SERVER)))[0] != BRIDGE[0]

    def _command(self, existing: Any) -> list[str]:
        """Returns the command with the new arguments, after any launcher that the existing entry has."""
        program = _items(existing, ("command",)) or [value_at(existing, ("command",))]
        words = [str(word) for word in (*program, *_items(existing, ("args",)))]
        for index, word in enumerate(words[:-1]):
            if word.removesuffix(".exe").endswith(BRIDGE[0]) and words[index + 1] == BRIDGE[1]:
                # The user may have added `--tools all`. A project called "all" must not be mistaken for it.
                wants_all = {"all", "--tools=all"} & {*words[index:]} - {*self.arguments}
                return [*words[: index + 2], *self.arguments, *(["--tools", "all"] if wants_all else [])]
        return [*BRIDGE, *self.arguments]


@dataclass(frozen=True)
class HookEntries(ConfigPart):
    """The hook's entry for each event. A new entry copies an existing one's launcher, such as `uv run`."""

    arguments: str
    # The client's name for each event, with the tools that it is limited to.
    events: Mapping[str, str]
    # The fields of an entry besides its command, such as the timeout.
    values: Mapping[str, Any]
    start_hooks: int = 1
    # By event, the reply that the shell prints if the hook cannot run.
    if_missing: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # Whether an event lists groups of entries, or the entries themselves.
    grouped: bool = True
    # The fields that hold the command. Copilot has one for each shell.
    command_names: Sequence[str] = ("command",)

    def settings(self, document: Any) -> Iterator[Setting]:
        launcher = ""
        for event, tools in self.events.items():
            # The numbers of the hooks that this event needs, and has no entry for yet.
            missing = set(range(1, self.start_hooks + 1)) if event in START_EVENTS else {1}
            matchers = []
            for place, match in self._find(document, event):
                before, after = match.string[: match.start()], match.string[match.end() :]
                launcher = re.split(r"[;|&\n]", before)[-1].lstrip()
                missing.discard(_part_of(match))
                matchers.append(value_at(document, (*place[:3], "matcher")))
                # The user's own commands on the same line keep their exit code.
                ending = "" if _other_commands(match) else self._ending(event, _part_of(match))
                yield place, before + self._command(_part_of(match)) + after + ending
            # Tools that the existing entries leave out get an entry of their own.
            if matcher := _unmatched(tools, matchers):
                missing.add(1)
            for index, part in enumerate(sorted(missing), len(_items(document, ("hooks", event)))):
                command = launcher + self._command(part) + self._ending(event, part)
                entry = {**self.values, **dict.fromkeys(self.command_names, command)}
                item = {"hooks": [entry]} if self.grouped else entry
                yield ("hooks", event, index), {"matcher": matcher, **item} if matcher else item

    def removals(self, document: Any) -> Iterator[Setting]:
        for event in self.events:
            gone: dict[Place, Any] = {}
            for place, match in self._find(document, event):
                if others := _other_commands(match):
                    gone[place] = others
                else:
                    is_alone = self.grouped and len(_items(document, place[:4])) == 1
                    gone[place[:3] if is_alone else place[:-1]] = ABSENT
            yield from gone.items()

    def has_own_command(self, document: Any) -> bool:
        found = (match for event in self.events for _, match in self._find(document, event))
        return any(match.string != self._command(_part_of(match)) for match in found)

    def _command(self, part: int) -> str:
        if part == 1:
            return f"{PROGRAM} {self.arguments}"
        return f"{PROGRAM} {PART_FLAG} {part} {self.arguments}"

    def _ending(self, event: str, part: int) -> str:
        if event in self.if_missing and part == 1:
            return _OR_PRINT + shlex.quote(json.dumps(self.if_missing[event]))
        # Only Cursor spells the event this way. It needs the hook's exit code 1 to let a call go ahead.
        return "" if event == "preToolUse" else _NEVER_FAIL

    def _find(self, document: Any, event: str) -> Iterator[tuple[Place, re.Match[str]]]:
        """Yields the place and the match of each command that runs Carryover's hook at this event."""
        entries: list[Place] = [("hooks", event, n) for n in range(len(_items(document, ("hooks", event))))]
        if self.grouped:
            groups = [(*group, "hooks") for group in entries]
            entries = [(*group, n) for group in groups for n in range(len(_items(document, group)))]
        for place in ((*entry, name) for entry in entries for name in self.command_names):
            if match := _HOOK_COMMAND.search(_ENDING.sub("", str(value_at(document, place)))):
                yield place, match


def _unmatched(tools: str, matchers: list[Any]) -> str:
    """Returns the tools that no matcher lists. A matcher with any other pattern is assumed to cover all."""
    if not all(isinstance(matcher, str) and re.fullmatch(r"[\w|]+", matcher) for matcher in matchers):
        return ""
    named = "|".join(matchers).split("|")
    return "|".join(tool for tool in tools.split("|") if tool not in named)


def _part_of(hook: re.Match[str]) -> int:
    return int(hook["part"] or 1)


def _other_commands(hook: re.Match[str]) -> str:
    """Returns the commands that the user has chained before or after the hook, apart from an `|| true`."""
    before = re.fullmatch(rf"(.*){_SEPARATOR}.*", hook.string[: hook.start()], re.DOTALL)
    after = re.search(r"(;|&&|\n)(.*)", hook.string[hook.end() :], re.DOTALL)
    if before:
        return before[1].rstrip() + (f" {after[0]}" if after else "")
    return after[2].strip() if after else ""
