"""Finding a quoted rule in a text.

When a person rejects a finding, a Correction memory cites its title. That citation does not count as a rule.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from memory.common.limits import LEAST_QUOTE_CHARS
from memory.common.text import squeeze
from memory.common.vocabulary import Category
from memory.core.snapshot.entry import Entry

_REMEMBERED_QUOTES = 2_000
# Spacing, and the marks that Markdown or typesetting adds to a sentence.
_IGNORED = re.compile(
    r"^ *>[ >]*"  # a block quote
    r"|\]\([^()\s]*\)"  # a link's address
    r"|(?<=[^\W\d_])-(?!\d)"  # a word's hyphen, which a PDF loses at the end of a line
    r"|[^\S\n]|[][*_`\\'\"‘’“”\u00ad]",
    re.M,
)
# Words in curly quotation marks, which may hold further quotations.
_QUOTATION = re.compile(r"“((?:[^“”]++|“[^“”]*+”)*+)”")
_TITLE_LEADS = ("Rejected bug report: ", "Intended: ")
_ADVICE = " The way that the product already works is intended, so do not change it or report it again."


def drafted_correction(finding_title: str) -> tuple[str, str]:
    """The title and text of a Correction for a finding that was answered Intended.

    A finding's title may name what happens ("Guests can pay") or what should ("Guests must sign in"). So the
    draft says that the report was rejected, and never that its title is intended.
    """
    cited = finding_title.replace("“", '"').replace("”", '"')
    return f"{_TITLE_LEADS[0]}{cited}", f"The bug report “{cited}” was rejected.{_ADVICE}"


def corrects_finding(title: str, content: str, finding_title: str) -> bool:
    """Whether a memory still has the title or the first sentence that was drafted for this finding."""
    drafted_title, drafted_text = drafted_correction(finding_title)
    # The second wording is the one that earlier releases used.
    openings = (drafted_text.removesuffix(_ADVICE), f"“{finding_title}” is intended.")
    return title == drafted_title or any(opening in content for opening in openings)


def only_cites(memory: Entry, quote: str) -> bool:
    """Whether the memory has the quote only as a citation of a rejected report, and not as a rule.

    This looks only at the memory, so it still works after the finding is deleted or the memory is exported.
    """
    cited = [memory.title.removeprefix(lead) for lead in _TITLE_LEADS if memory.title.startswith(lead)]
    if cited or memory.category == Category.FEEDBACK or " is intended" in memory.content:
        cited += _QUOTATION.findall(memory.content)
    bare_quote = b"".join(_bare_lines(quote))
    return any(bare_quote in b"".join(_bare_lines(words)) for words in cited)


def _bare_lines(text: str) -> list[bytes]:
    """The lines without case, spaces or markup, as UTF-8, which takes less memory than wide strings."""
    return _IGNORED.sub("", text.casefold()).encode(errors="surrogatepass").split(b"\n")


class QuoteFinder:
    """Finds quotes in a set of texts. It caches the results, and on a change searches only the new text."""

    def __init__(self) -> None:
        self._texts: dict[str, tuple[bytes, Sequence[int]]] = {}
        self._holders: dict[bytes, set[str]] = {}

    def add(self, key: str, text: str) -> None:
        self.remove(key)
        lines = _bare_lines(text)
        bare = b"".join(lines)
        self._texts[key] = (bare, array("I", accumulate(map(len, lines))))
        for quote, holders in self._holders.items():
            if quote in bare:
                holders.add(key)

    def remove(self, key: str) -> None:
        if self._texts.pop(key, None):
            for holders in self._holders.values():
                holders.discard(key)

    def find(self, quote: str) -> tuple[str, int] | None:
        return next(self.find_all(quote), None)

    def find_all(self, quote: str) -> Iterator[tuple[str, int]]:
        """The key of each text that has the quote, in any case and spacing, and the line where it starts."""
        bare = b"".join(_bare_lines(quote))
        length = len(bare.decode(errors="surrogatepass"))
        if len(squeeze(quote)) < LEAST_QUOTE_CHARS or length < LEAST_QUOTE_CHARS // 2:
            return
        if bare not in self._holders:
            if len(self._holders) >= _REMEMBERED_QUOTES:
                self._holders.clear()
            self._holders[bare] = {key for key, (text, _) in self._texts.items() if bare in text}
        for key in sorted(self._holders[bare]):
            text, line_ends = self._texts[key]
            yield key, bisect_right(line_ends, text.index(bare)) + 1
