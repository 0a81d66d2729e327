"""Where a text may name a path, a make target or a package script. Only a checkout can tell if it does."""

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from memory.common.drawn_trees import Drawn, drawn_in
from memory.common.text import UNSPACED


class NameKind(StrEnum):
    FILE = "file"
    FOLDER = "folder"
    GLOB = "glob"
    TARGET = "make target"
    SCRIPT = "package script"


class Named(NamedTuple):
    """`command` is None for a path. `quoted` is for a name that has backticks to itself."""

    written: str
    start: int
    command: NameKind | None = None
    quoted: bool = False
    drawn: Drawn | None = None


_LETTER = rf"[^\W{UNSPACED}]"
_GROUP = r"\[{1,2}[\w.-]{1,60}\]{1,2}(?!\()|\{[\w.,*/-]{1,200}\}|(?<=/)\([\w.-]{1,60}\)(?=/)"
_WORD = re.compile(
    rf"(?P<address>(?:://|\b(?:GET|POST|PUT|PATCH|DELETE) +/)[^\s`)\"']*)|(?:{_LETTER}|[./*@$~+-]|{_GROUP})+"
)
_QUOTED = re.compile(r"`([^`\n]{1,500})`")
_EXTENSION = re.compile(r"\.[A-Za-z][\w-]*$")
_PRODUCT = re.compile(r"[A-Z][a-z]+\.js")
_SENTENCE_END = re.compile(r"\n|(?<!e\.g)\. ")
_NAMING = re.compile(r"\bnaming(?: conventions?\b|:)", re.I)
_COMMAND_NAME = r"(?P<name>\w(?:[\w:./-]{0,200}\w)?)(?![\w=*<{-]|:[\w*<{])"
_MAKE = re.compile(
    rf"\bmake(?: +(?:-[Cf] +\S{{1,200}}|-[\w=-]{{1,50}}|\w{{1,50}}=\S{{0,200}})){{0,5}} +{_COMMAND_NAME}"
)
# "make" is an English word too.
_BEFORE_A_COMMAND = re.compile(
    r"(?:^|[`$:;&|(\"']|\b(?:runs?|running|with|use|using|via|by|call|is)|=\S+) *$", re.I
)
_RUN = re.compile(
    r"\b(?:npm(?= +(?:test|start)\b)|pnpm|yarn|(?:npm|bun)(?= .{0,100}?\brun))"
    r"(?: +(?:(?:--filter|-F|-C|--dir|--prefix|--cwd|workspace) +\S{1,200}|-[\w=@/.-]{1,200})){0,5}"
    rf"(?P<run> +run(?:-script)?)? +{_COMMAND_NAME}"
)
_BUILT_IN = {"add", "audit", "exec", "init", "install", "link", "pack", "publish", "update", "version"}


def has_extension(written: str) -> bool:
    return bool(_EXTENSION.search(written))


def names_in(text: str) -> Iterator[Named]:
    yield from _paths(text)
    for found in _MAKE.finditer(text):
        before = text[max(0, found.start() - 40) : found.start()].rpartition("\n")[2]
        if not found["name"].isalpha() or _BEFORE_A_COMMAND.search(before):
            yield Named(found["name"], found.start("name"), NameKind.TARGET)
    for found in _RUN.finditer(text):
        if found["run"] or found["name"] not in _BUILT_IN:
            yield Named(found["name"], found.start("name"), NameKind.SCRIPT)


def _paths(text: str) -> Iterator[Named]:
    taken: set[int] = set()
    for drawn in drawn_in(text):
        taken.update(range(drawn.start, drawn.start + len(drawn.written)))
        if drawn.written.strip("./*…"):
            yield Named(drawn.written, drawn.start, drawn=drawn)
    yield from (named for named in _paths_in_prose(text) if named.start not in taken)


def _paths_in_prose(text: str) -> Iterator[Named]:
    quoted = {found.start(1): found[1] for found in _QUOTED.finditer(text)}
    for start, written in quoted.items():
        # With spaces, or in a script that has none between its words.
        if not _WORD.fullmatch(written) and (has_extension(written) or written.endswith("/")):
            yield Named(written, start, quoted=True)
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
            yield Named(written, start, quoted=is_quoted)


def _shows_a_convention(text: str, start: int) -> bool:
    """In a sentence on naming, a file's name is a sample, whether or not there is such a file."""
    sentence = _SENTENCE_END.split(text[max(0, start - 120) : start])[-1]
    return bool(_NAMING.search(sentence))


def _bare(word: str) -> str:
    """Without the sentence's full stop, Markdown's emphasis and brackets, or an include's @."""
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
    """Whole names only: `lib/a.py` is left alone in `vendor/lib/a.py`, and in a URL."""
    pieces, done = [], 0
    for named in sorted(_paths(text), key=lambda named: named.start):
        if named.written in replacements and not named.drawn and named.start >= done:
            pieces += [text[done : named.start], replacements[named.written]]
            done = named.start + len(named.written)
    return "".join([*pieces, text[done:]])
