"""Finding where a quoted rule stands."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate, filterfalse

from memory.rules.limits import LEAST_QUOTE_CHARS
from memory.rules.text import squeeze

_REMEMBERED_QUOTES = 2_000
# Spacing, and the marks that Markdown or typesetting adds to a sentence.
_IGNORED = re.compile(
    r"^ *>[ >]*"  # a block quote
    r"|\]\([^()\s]*\)"  # a link's address
    r"|(?<=[^\W\d_])-(?!\d)"  # a word's hyphen, which a PDF loses at the end of a line
    r"|[^\S\n]|[][*_`\\'\"‘’“”\u00ad]",
    re.M,
)


def _bare_lines(text: str) -> list[str]:
    return _IGNORED.sub("", text.casefold()).split("\n")


def holds(text: str, quote: str) -> bool:
    return "".join(_bare_lines(quote)) in "".join(_bare_lines(text))


class QuoteFinder:
    """Texts by key. It remembers where each quote stands, so a change costs only a look at the new text."""

    def __init__(self) -> None:
        self._waiting: dict[str, str] = {}
        self._texts: dict[str, tuple[str, list[int]]] = {}
        self._holders: dict[str, set[str]] = {}

    def add(self, key: str, text: str) -> None:
        self.remove(key)
        self._waiting[key] = text

    def remove(self, key: str) -> None:
        self._waiting.pop(key, None)
        if self._texts.pop(key, None):
            for holders in self._holders.values():
                holders.discard(key)

    def find(
        self, quote: str, passing_over: Callable[[str], bool] = lambda key: False
    ) -> tuple[str, int] | None:
        """The key of a text that holds the quote in any case and spacing, and the line where it starts."""
        bare = "".join(_bare_lines(quote))
        if len(squeeze(quote)) < LEAST_QUOTE_CHARS or len(bare) < LEAST_QUOTE_CHARS // 2:
            return None
        self._settle()
        if bare not in self._holders:
            if len(self._holders) >= _REMEMBERED_QUOTES:
                self._holders.clear()
            self._holders[bare] = {key for key, (text, _) in self._texts.items() if bare in text}
        key = next(filterfalse(passing_over, sorted(self._holders[bare])), None)
        if key is None:
            return None
        text, line_ends = self._texts[key]
        return key, bisect_right(line_ends, text.index(bare)) + 1

    def _settle(self) -> None:
        while self._waiting:
            key, text = self._waiting.popitem()
            lines = _bare_lines(text)
            bare = "".join(lines)
            self._texts[key] = (bare, list(accumulate(map(len, lines))))
            for quote, holders in self._holders.items():
                if quote in bare:
                    holders.add(key)
