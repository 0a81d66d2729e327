"""Normalizes, compares and measures text."""

import hashlib
import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from memory.common.inputs import from_first_visible
from memory.common.limits import BYTES_PER_TOKEN, TITLE_CHARS

# Scripts written without spaces, and Korean, which joins particles to its words.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u1049\u1050-\u109f\u1780-\u17d3"
    "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003134f"
)
# `re` finds this twice as fast as the same set with a "+".
_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")
# Unicode does not decompose these letters, but people type them this way on keyboards that lack them.
_SPELLED = {"æ": "ae", "œ": "oe", "ð": "d", "þ": "th", "\u0131": "i"}
_MARKED_LETTER = re.compile(r"LATIN SMALL LETTER ([A-Z]) WITH .*")
# In South and Southeast Asian scripts, marks are part of the spelling, so only the optional nukta is dropped.
_SPELLING_MARK = re.compile("[\u0900-\u1aaf\u1b00-\u1c4f\ua800-\uabff]")
_NUKTAS = "\u093c\u09bc\u0a3c\u0abc\u0b3c\u0c3c\u0cbc"
# In Indic scripts a zero-width joiner only changes a letter's shape, so it is dropped.
_JOINER = re.compile("[\u200c\u200d](?<=[\u0900-\u0dff].)")


def fold(text: str) -> str:
    """Drop letter case and accents, so that `ecole` matches `École` on any database.

    `Memory.folded` stores the result, so a change here needs a migration.
    """
    if text.isascii():
        return text.lower()
    return _NOT_ASCII.sub(
        _without_accents, unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    )


def _without_accents(run: re.Match[str]) -> str:
    return "".join(map(_plain, _JOINER.sub("", run[0])))


@lru_cache(maxsize=10_000)
def _plain(char: str) -> str:
    if unicodedata.combining(char):
        return char if _SPELLING_MARK.match(char) and char not in _NUKTAS else ""
    if marked := _MARKED_LETTER.fullmatch(unicodedata.name(char, "")):
        return marked[1].lower()
    return _SPELLED.get(char, char)


def printable(text: str) -> str:
    """Turns control characters, such as those of a pasted terminal's colours, into spaces."""
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)


def squeeze(text: str) -> str:
    """Trims the text, and turns each run of whitespace into one space."""
    return " ".join(text.split())


def digest(text: str) -> str:
    return hashlib.sha256(unicodedata.normalize("NFC", text).encode()).hexdigest()


def paths_key(paths: Sequence[str], commands: Sequence[str] = ()) -> str:
    """A key for comparing pattern lists. Order matters only between an exclusion (`!`) and an inclusion."""
    runs = groupby(paths, key=lambda pattern: pattern.startswith("!"))
    key = "".join(f"\n{pattern}" for _, run in runs for pattern in sorted(run))
    # No path begins with a tab, so a command is never taken for one.
    return key + "".join(f"\n\t{pattern}" for pattern in sorted(commands))


def content_key(content: str, paths: Sequence[str] = (), commands: Sequence[str] = ()) -> str:
    """A hash of a memory's content and patterns that ignores spacing."""
    return digest(squeeze(content) + paths_key(paths, commands))


def repeat_key(title: str, content: str, paths: Sequence[str] = (), commands: Sequence[str] = ()) -> str:
    """A hash for finding duplicates. It ignores spacing and the title's letter case, but not patterns."""
    return digest(f"{squeeze(title).casefold()}\n{squeeze(content)}{paths_key(paths, commands)}")


def byte_size(text: str) -> int:
    return len(text.encode())


def tokens(size: int) -> int:
    """An estimate of the tokens in that many bytes of UTF-8."""
    return math.ceil(size / BYTES_PER_TOKEN)


def title_from(content: str) -> str:
    """Makes a title from the first non-blank line, shortened at a word boundary where possible."""
    line = squeeze("".join(from_first_visible(content).splitlines()[:1]))
    limit = TITLE_CHARS // 2
    return line if len(line) <= limit else line[:limit].rsplit(" ", 1)[0]


def with_ellipses(part: str, whole: str) -> str:
    """Adds "…" to each side of an excerpt on which the whole text continues."""
    return f"{'… ' * (not whole.startswith(part))}{part}{' …' * (not whole.endswith(part))}"
