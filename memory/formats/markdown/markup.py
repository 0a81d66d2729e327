"""Finds code, comments and includes in Markdown. The hook loads it, so it uses only the standard library."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

Span = tuple[int, int]
Number = TypeVar("Number", int, float)

HIDDEN = "\0"

# Matches before a mark that Markdown would take for markup at the start of a line. Converters escape it.
BLOCK_MARK = re.compile(r"^(?=#{1,6}(?!\S)|\+ |>|```|~~~|[-=]++ *$)", re.MULTILINE)

_FENCE = re.compile(r"^([ \t]*+(?:(?:[-*+]|\d{1,9}[.)]) ++)?)(`{3,}+(?!.*`)|~{3,}+)(.*+)", re.MULTILINE)
_CODE_SPAN = r"(?<!`)(?P<ticks>`{1,3}+)(?!`)[^\n]{1,500}?(?<!`)(?P=ticks)(?!`)"
# Only a comment that starts its line may run past a blank one.
_OPENING = re.compile(rf"{_FENCE.pattern}|{_CODE_SPAN}|(?P<block>^[ \t]*+)?(?P<comment><!--)", re.MULTILINE)
# Searching for these literals first is many times faster than searching for the patterns above.
_FENCE_MARK = re.compile("````*|~~~~*")
_OPENING_MARK = re.compile("``*|~~~~*|<!--")

_INCLUDE = re.compile(r"@(?<!\S@)((?=[\w.~/-])(?:[^\s\\\0#]|\\ )++)")


def _search(pattern: re.Pattern[str], marks: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    """Finds the first match of `pattern`, trying it only at each of `marks` and at the start of its line."""
    while mark := marks.search(text, start):
        line = text.rfind("\n", start, mark.start()) + 1 or start
        if found := pattern.match(text, line) or pattern.match(text, mark.start()):
            return found
        start = mark.end()
    return None


def _fence_end(text: str, opening: re.Match[str]) -> int:
    indent, mark, start = len(opening[1]), opening[2], opening.end()
    while fence := _search(_FENCE, _FENCE_MARK, text, start):
        start = fence.end()
        if fence[2].startswith(mark) and len(fence[1]) <= indent + 3 and not (fence[1] + fence[3]).strip():
            return start
    return len(text)


def fenced(text: str, start: int = 0) -> Iterator[Span]:
    while opening := _search(_FENCE, _FENCE_MARK, text, start):
        start = _fence_end(text, opening)
        yield opening.start(2), start


def code_and_comments(text: str, start: int = 0) -> tuple[list[Span], list[Span]]:
    """Returns the spans of code and of HTML comments. Neither is looked for inside the other."""
    code, comments = [], []
    # Remember the next "-->" and the next blank line. Searching anew for each "<!--" would be quadratic.
    close = blank = 0
    while found := _search(_OPENING, _OPENING_MARK, text, start):
        start = found.end()
        if found[2]:
            start = _fence_end(text, found)
            code.append((found.start(2), start))
        elif found["ticks"]:
            code.append(found.span())
        else:
            if 0 <= close < start:
                close = text.find("-->", start - 2)
            if 0 <= blank < start:
                blank = text.find("\n\n", start)
            if close >= 0 and (found["block"] is not None or not 0 <= blank < close):
                start = close + len("-->")
                comments.append((found.start("comment"), start))
    return code, comments


def blanked(text: str, spans: Iterable[Span], filler: str = HIDDEN) -> str:
    """Overwrites the sorted spans with `filler`, keeping all offsets. An empty `filler` removes them."""
    parts: list[str] = []
    position = 0
    for start, end in spans:
        parts += text[position:start], filler * (end - start)
        position = max(position, end)
    return "".join([*parts, text[position:]])


def lines_for_includes(text: str) -> str:
    """Drops the lines that can neither hold an include nor hide one, since parsing all of them is slow."""
    if "@" not in text:
        return ""
    if "<!--" in text:
        return text
    return "\n".join(line for line in text.split("\n") if "@" in line or "```" in line or "~~~" in line)


def included_paths(text: str) -> list[str]:
    """Returns the `@path` includes as Claude Code reads them: after a space, not in code or comments.

    They are relative to the file. A mention such as `@alice` is returned too, although it names no file.
    """
    text = lines_for_includes(text)
    code, comments = code_and_comments(text)
    prose = blanked(text, sorted(code + comments), " ")
    return list(dict.fromkeys(path.replace("\\ ", " ") for path in _INCLUDE.findall(prose)))


def code_block(code: str) -> str:
    """Wraps text in a fence that is longer than any run of backticks in it, so it cannot break out."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"


def merge_spans(spans: Iterable[tuple[Number, Number]], slack: float = 0) -> list[tuple[Number, Number]]:
    """Sorts the spans, and joins those that overlap or lie within `slack` of each other."""
    merged: list[tuple[Number, Number]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + slack:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
