"""How texts are compared and measured."""

import hashlib
import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import filterfalse, groupby

from accounts.inputs import from_first_visible
from memory.rules.limits import BYTES_PER_TOKEN, TITLE_CHARS

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def fold(text: str) -> str:
    """Drop letter case and accents, so that `ecole` matches `École` on any database."""
    if text.isascii():
        return text.lower()
    return _NOT_ASCII.sub(
        _without_accents, unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    )


def _without_accents(run: re.Match[str]) -> str:
    return "".join(filterfalse(unicodedata.combining, run[0]))


def squeeze(text: str) -> str:
    return " ".join(text.split())


def digest(text: str) -> str:
    return hashlib.sha256(unicodedata.normalize("NFC", text).encode()).hexdigest()


def paths_key(paths: Sequence[str]) -> str:
    """Empty for none. Order counts only between a pattern with `!` and one without."""
    runs = groupby(paths, key=lambda pattern: pattern.startswith("!"))
    return "".join(f"\n{pattern}" for _, run in runs for pattern in sorted(run))


def content_key(content: str, paths: Sequence[str] = ()) -> str:
    """Equal for contents that differ only in spacing, and apply to the same paths."""
    return digest(squeeze(content) + paths_key(paths))


def repeat_key(title: str, content: str, paths: Sequence[str] = ()) -> str:
    """Equal for repeats: the title in any letter case, the content in any spacing, and the same paths."""
    return digest(f"{squeeze(title).casefold()}\n{squeeze(content)}{paths_key(paths)}")


def byte_size(text: str) -> int:
    return len(text.encode())


def tokens(size: int) -> int:
    """An estimate of the tokens in that many bytes of UTF-8."""
    return math.ceil(size / BYTES_PER_TOKEN)


def title_from(content: str, limit: int = TITLE_CHARS // 2) -> str:
    """The start of the first line that shows something, ending on a whole word where there is one."""
    line = squeeze("".join(from_first_visible(content).splitlines()[:1]))
    if len(line) <= limit:
        return line
    return line[:limit].rsplit(" ", 1)[0]


def with_ellipses(part: str, whole: str) -> str:
    """A part of a text, with a sign on each side where the text goes on."""
    return f"{'… ' * (not whole.startswith(part))}{part}{' …' * (not whole.endswith(part))}"
