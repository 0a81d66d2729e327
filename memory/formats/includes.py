"""The files that an instruction file pulls in by `@path`. Standard library only, since the hook loads it."""

import re

from memory.formats.markup import blanked, code_and_comments

_INCLUDE = re.compile(r"(?<!\S)@((?=[\w.~/-])(?:[^\s\\\0#]|\\ )++)")


def included_paths(text: str) -> list[str]:
    """As Claude Code reads them: after a space, outside code and comments, and relative to the file.

    A mention such as `@alice` is among them, and names no file.
    """
    if "@" not in text:
        return []
    code, comments = code_and_comments(text)
    prose = blanked(text, sorted(code + comments), " ")
    return list(dict.fromkeys(path.replace("\\ ", " ") for path in _INCLUDE.findall(prose)))
