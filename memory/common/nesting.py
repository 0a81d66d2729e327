"""Checks that JSON is not nested too deeply and does not hold too many values."""

import re

from memory.common.limits import JSON_DEPTH

TOO_DEEP = f"nested too deeply: it may have {JSON_DEPTH} levels"
_STRING = r'"(?:[^"\\]++|\\.)*+"'


def has_more_values(text: str, most: int) -> bool:
    """Counts values without parsing, because parsed JSON can take thirty times the memory of its text."""
    # Every value but the outermost follows a comma or an opening bracket.
    return _has_more(",[{", text, most)


def has_more_brackets(text: str, most: int) -> bool:
    return _has_more("[{", text, most)


def _has_more(signs: str, text: str, most: int) -> bool:
    """Whether the characters in `signs` occur more than `most` times outside JSON strings."""
    if sum(map(text.count, signs)) <= most:
        return False
    signs = re.escape(signs)
    return bool(re.match(f'(?:(?:[^"{signs}]++|{_STRING})*+[{signs}]){{{most + 1}}}+', text))


def is_too_deep(value: object) -> bool:
    """Whether parsed JSON has more than `JSON_DEPTH` arrays and objects inside one another."""
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(JSON_DEPTH):
        if not level:
            break
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
    return bool(level)
