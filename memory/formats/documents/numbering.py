"""Works out the labels of numbered list items, such as 3., (b), iv. or 2.1."""

import re
from collections.abc import Callable
from typing import Any

_ROMAN = [
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
]
_MAX_SPELLED = 4_000
_LEVELS = 9
_LABEL_CHARS = 100
# The bullets that are check boxes, in Unicode and in the Wingdings font.
_BOXES = dict.fromkeys("☐□❏❑\uf06f\uf071\uf072\uf0a8", "[ ]") | dict.fromkeys("☑☒\uf0fd\uf0fe", "[x]")


def as_int(value: object, default: int) -> int:
    """Parses an integer attribute, or returns `default` if it is not one."""
    return int(str(value)) if re.fullmatch(r"-?[0-9]{1,9}", str(value)) else default


def roman(number: int) -> str:
    if not 0 < number < _MAX_SPELLED:
        return str(number)
    text = ""
    for worth, letters in _ROMAN:
        count, number = divmod(number, worth)
        text += letters * count
    return text


def html_letters(number: int) -> str:
    """Spells a list number in letters as HTML does, where aa and ab follow z."""
    if number < 1:
        return str(number)
    before, last = divmod(number - 1, 26)
    return (html_letters(before) if before else "") + chr(ord("a") + last)


def _word_letters(number: int) -> str:
    """Spells a list number in letters as Word does, where aa and bb follow z."""
    rounds, last = divmod(number - 1, 26)
    return chr(ord("a") + last) * (rounds + 1) if 0 < number < _MAX_SPELLED else str(number)


_FORMATS: dict[str, Callable[[int], str]] = {
    "decimal": str,
    "decimalZero": "{:02}".format,
    "lowerLetter": _word_letters,
    "upperLetter": lambda number: _word_letters(number).upper(),
    "lowerRoman": roman,
    "upperRoman": lambda number: roman(number).upper(),
    "none": lambda number: "",
}


class WordNumbering:
    """Computes the labels of list items. A DOCX does not store them, so items must be counted."""

    def __init__(self, root: Any, w: str) -> None:
        self.unknown_formats: set[str] = set()
        self._w = w
        # For each list: the id of its definition, which lists may share, and the format of each level.
        self._lists: dict[str, tuple[str, dict[int, Any]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, dict[int, int]] = {}
        definitions = {
            definition.get(f"{w}abstractNumId"): definition for definition in root.iterfind(f"{w}abstractNum")
        }
        by_style = {self._value(definition, "styleLink"): key for key, definition in definitions.items()}
        levels_of = {key: self._levels(definition) for key, definition in definitions.items()}
        links = {key: self._value(definition, "numStyleLink") for key, definition in definitions.items()}
        for entry in root.iterfind(f"{w}num"):
            list_id, key = entry.get(f"{w}numId"), self._value(entry, "abstractNumId")
            if links.get(key):
                key = by_style.get(links[key], key)
            self._lists[list_id] = key, levels_of.get(key, {}) | self._levels(entry)
            for override in entry.iterfind(f"{w}lvlOverride"):
                if start := self._value(override, "startOverride"):
                    self._restarts[list_id, as_int(override.get(f"{w}ilvl"), 0)] = as_int(start, 1)

    def _levels(self, parent: Any) -> dict[int, Any]:
        found = {as_int(level.get(f"{self._w}ilvl"), 0): level for level in parent.iter(f"{self._w}lvl")}
        return {depth: found[depth] for depth in range(_LEVELS) if depth in found}

    def _value(self, parent: Any, name: str) -> str:
        found = None if parent is None else next(parent.iter(self._w + name), None)
        return "" if found is None else str(found.get(f"{self._w}val", ""))

    def next_label(self, list_id: str, given_depth: str, style: str) -> str:
        """Counts one more item of a list, and returns its label. An ordinary bullet has none."""
        key, levels = self._lists.get(list_id, ("", {}))
        of_style = (depth for depth in levels if style and self._value(levels[depth], "pStyle") == style)
        depth = as_int(given_depth, 0) if given_depth else next(of_style, 0)
        if depth not in levels:
            return ""
        # Lists with the same abstract definition share a counter, unless one overrides its start.
        counts = self._counts.setdefault(key, {})
        for above in range(depth):
            counts.setdefault(above, as_int(self._value(levels.get(above), "start"), 0))
        following = counts[depth] + 1 if depth in counts else as_int(self._value(levels[depth], "start"), 0)
        counts[depth] = self._restarts.pop((list_id, depth), following)
        for below in [below for below in counts if below > depth]:
            if depth < as_int(self._value(levels.get(below), "lvlRestart"), _LEVELS):
                del counts[below]
        pattern = self._value(levels[depth], "lvlText")[:_LABEL_CHARS]
        if self._value(levels[depth], "numFmt") == "bullet":
            return _BOXES.get(pattern, "")
        all_digits = levels[depth].find(f"{self._w}isLgl") is not None

        def spell(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            number_format = "decimal" if all_digits else self._value(levels.get(at), "numFmt") or "decimal"
            if number_format not in _FORMATS:
                self.unknown_formats.add(number_format)
            return _FORMATS.get(number_format, str)(counts.get(at, 1))

        return re.sub(r"%([1-9])", spell, pattern).strip()
