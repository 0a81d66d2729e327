"""Finds the words in a text that may name a path, a make target or a package script.

Whether such a thing exists is decided in `memory.client.drift`, which has the checkout.
"""

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from memory.common.text import UNSPACED

_NAME = r"(?P<name>[^\s#`:,]{1,200})"
# In a folder diagram: a line such as `├── app.py`, and the heading above the first such line.
_BRANCH = re.compile(rf"[\s│|]{{0,200}}(?:[├└]─+|[|`+]--) {_NAME}")
_TOP = re.compile(rf"\s{{0,200}}{_NAME}(?:(?<=/)\s.*|\s*)")


class TreeLine(NamedTuple):
    """One line of a folder diagram, of the kind that the `tree` command prints.

    `top` is the diagram's heading, if it has one: a folder or the checkout's name. `path` is relative to it.
    """

    written: str
    start: int
    top: str
    path: str


def _tree_lines(text: str) -> Iterator[TreeLine]:
    if "─" not in text and "-- " not in text:
        return
    # The column and name of each folder that the current line is nested in.
    above: list[tuple[int, str]] = []
    top, start = "", 0
    for line in text.splitlines(keepends=True):
        if branch := _BRANCH.match(line):
            column, name = branch.start("name"), branch["name"]
            above = [*(step for step in above if step[0] < column), (column, name.strip("/"))]
            yield TreeLine(name, start + column, top, "/".join(step for _, step in above))
        elif "│" not in line and line.strip() != "|":
            heading = _TOP.fullmatch(line.rstrip())
            above, top = [], heading["name"].strip("/") if heading else ""
        start += len(line)


class NameKind(StrEnum):
    FILE = "file"
    FOLDER = "folder"
    GLOB = "glob"
    TARGET = "make target"
    SCRIPT = "package script"


class Mention(NamedTuple):
    """A name at offset `start` of a text. `command` is None for a path. `quoted` means it is in backticks."""

    written: str
    start: int
    command: NameKind | None = None
    quoted: bool = False
    tree_line: TreeLine | None = None


_LETTER = rf"[^\W{UNSPACED}]"
# The brackets that a path may have, as in `[id]`, `{a,b}` and `/(shop)/`.
_GROUP = r"\[{1,2}[\w.-]{1,60}\]{1,2}(?!\()|\{[\w.,*/-]{1,200}\}|(?<=/)\([\w.-]{1,60}\)(?=/)"
# A word that could be a path. URLs and routes are matched as an `address`, so that they can be skipped.
_WORD = re.compile(
    rf"(?P<address>(?:://|\b(?:GET|POST|PUT|PATCH|DELETE) +/)[^\s`)\"']*)|(?:{_LETTER}|[./*@$~+-]|{_GROUP})+"
)
_QUOTED = re.compile(r"`([^`\n]{1,500})`")
_EXTENSION = re.compile(r"\.[A-Za-z][\w-]*$")
# Node.js and Next.js are not files.
_PRODUCT = re.compile(r"[A-Z][a-z]+\.js")
_SENTENCE_END = re.compile(r"\n|(?<!e\.g)\. ")
_NAMING = re.compile(r"\bnaming(?: conventions?\b|:)", re.I)
_COMMAND_NAME = r"(?P<name>\w(?:[\w:./-]{0,200}\w)?)(?![\w=*<{-]|:[\w*<{])"
_MAKE = re.compile(
    rf"\bmake(?: +(?:-[Cf] +\S{{1,200}}|-[\w=-]{{1,50}}|\w{{1,50}}=\S{{0,200}})){{0,5}} +{_COMMAND_NAME}"
)
# "make" is also an English word, so a plain word after it counts only if one of these comes before it.
_BEFORE_A_COMMAND = re.compile(
    r"(?:^|[`$:;&|(\"']|\b(?:runs?|running|with|use|using|via|by|call|is)|=\S+) *$", re.I
)
_RUN = re.compile(
    r"\b(?:npm(?= +(?:test|start)\b)|pnpm|yarn|(?:npm|bun)(?= .{0,100}?\brun))"
    r"(?: +(?:(?:--filter|-F|-C|--dir|--prefix|--cwd|workspace) +\S{1,200}|-[\w=@/.-]{1,200})){0,5}"
    rf"(?P<run> +run(?:-script)?)? +{_COMMAND_NAME}"
)
# Without `run`, these are the package manager's own commands and not scripts.
_BUILT_IN = {"add", "audit", "exec", "init", "install", "link", "pack", "publish", "update", "version"}


def has_extension(written: str) -> bool:
    return bool(_EXTENSION.search(written))


def names_in(text: str) -> Iterator[Mention]:
    yield from _paths(text)
    for found in _MAKE.finditer(text):
        before = text[max(0, found.start() - 40) : found.start()].rpartition("\n")[2]
        if not found["name"].isalpha() or _BEFORE_A_COMMAND.search(before):
            yield Mention(found["name"], found.start("name"), NameKind.TARGET)
    for found in _RUN.finditer(text):
        if found["run"] or found["name"] not in _BUILT_IN:
            yield Mention(found["name"], found.start("name"), NameKind.SCRIPT)


def _paths(text: str) -> Iterator[Mention]:
    taken: set[int] = set()
    for tree_line in _tree_lines(text):
        taken.update(range(tree_line.start, tree_line.start + len(tree_line.written)))
        if tree_line.written.strip("./*…"):
            yield Mention(tree_line.written, tree_line.start, tree_line=tree_line)
    yield from (mention for mention in _paths_in_prose(text) if mention.start not in taken)


def _paths_in_prose(text: str) -> Iterator[Mention]:
    quoted = {found.start(1): found[1] for found in _QUOTED.finditer(text)}
    for start, written in quoted.items():
        # Backticks can hold a path that `_WORD` misses: one with spaces, or in a script such as Chinese.
        if not _WORD.fullmatch(written) and (has_extension(written) or written.endswith("/")):
            yield Mention(written, start, quoted=True)
    for found in _WORD.finditer(text):
        word = found[0]
        if found["address"] or text.startswith("(", found.end()):
            continue
        if word.isalpha() and found.start() not in quoted and not word.endswith("file"):
            continue
        written = _bare(word)
        start = found.start() + word.index(written)
        is_quoted = quoted.get(start) == written
        is_path = written.strip("./*") and (is_quoted or _looks_like_a_path(written))
        if is_path and ("/" in written or not _shows_a_convention(text, start)):
            yield Mention(written, start, quoted=is_quoted)


def _shows_a_convention(text: str, start: int) -> bool:
    """Whether the sentence is about naming conventions, where a file name is only an example."""
    sentence = _SENTENCE_END.split(text[max(0, start - 120) : start])[-1]
    return bool(_NAMING.search(sentence))


def _bare(word: str) -> str:
    """Strips a sentence's full stop, Markdown's emphasis and brackets, and the @ of an include."""
    word = word.rstrip(".")
    if word.startswith("[") and word.endswith("]"):
        return word.strip("[]")
    if word.startswith("*") and not word.lstrip("*").startswith(("/", ".")):
        word = word.lstrip("*")
    if word.endswith("*") and has_extension(word.rstrip("*.")):
        word = word.rstrip("*.")
    return word.removeprefix("@") if has_extension(word) else word


def _looks_like_a_path(written: str) -> bool:
    if "/" in written:
        return True
    if has_extension(written):
        return not _PRODUCT.fullmatch(written)
    return written.endswith("file") and written[0].isupper()


def with_paths_replaced(text: str, replacements: Mapping[str, str]) -> str:
    """Replaces whole paths only: `lib/a.py` is left alone inside `vendor/lib/a.py` or a URL."""
    pieces, done = [], 0
    for mention in sorted(_paths(text), key=lambda mention: mention.start):
        if mention.written in replacements and not mention.tree_line and mention.start >= done:
            pieces += [text[done : mention.start], replacements[mention.written]]
            done = mention.start + len(mention.written)
    return "".join([*pieces, text[done:]])
