"""Cuts Markdown into pieces that fit a memory. It uses offsets, since parsing a large file takes minutes."""

import re
from collections.abc import Iterator

from memory.common.limits import CONTENT_CHARS
from memory.formats.markdown.markup import blanked, fenced

BULLET = r"(?![-*][ \t][-*][ \t][-*])(?:[-*+•]|\d{1,9}[.)])[ \t]++(?=\S)"
_VISIBLE = re.compile(r"\S")


def heading(deepest: int) -> str:
    return rf"#{{1,{deepest}}}(?!\S)"


def body_line(deepest: int) -> re.Pattern[str]:
    return re.compile(rf"^(?!{heading(deepest)})[^\S\n]*+\S", re.MULTILINE)


_ANY_BODY_LINE = body_line(6)

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*+\n(?=\s*+(?:#.*+\s++){0,9}[\w-]++:)(?s:.*?)\n---[ \t]*+(?![^\n])")

# The places to cut, best first. Each match ends where the next piece may start.
_CUTS_OUTSIDE_CODE = [
    re.compile(rf"(?s:.*){cut}")
    for cut in (
        *(rf"\n(?={heading(depth)})" for depth in (3, 4, 6)),
        r"\n[ \t]*+\n(?=\S)",
        rf"\n(?={BULLET})",
        r"\n",
    )
]
_CUTS_ANYWHERE = [re.compile(rf"(?s:.*){cut}") for cut in (r"\n\n", r"\n", r"(?:[.!?] |[。！？])", r"\s")]


def front_matter_end(text: str) -> int:
    front_matter = _FRONT_MATTER.match(text)
    return front_matter.end() if front_matter else 0


class Outline:
    """A text, and `masked`: a copy of the same length with front matter and fenced code blanked out."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.front_matter_end = end = front_matter_end(text)
        self.masked = blanked(text, [(0, end), *fenced(text, end)])

    def pieces(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """Cuts that span into trimmed pieces that each fit a memory, and yields them with their offsets."""
        end = start + len(self.text[start:end].rstrip())
        while visible := _VISIBLE.search(self.text, start, end):
            start = visible.start()
            cut = end if end - start <= CONTENT_CHARS else self._best_cut(start)
            yield start, self.text[start:cut].rstrip()
            start = cut

    def _best_cut(self, start: int) -> int:
        limit = start + CONTENT_CHARS
        # Never cut between a heading and the first line of its text.
        body = _ANY_BODY_LINE.search(self.masked, start, limit) if self.masked[start] == "#" else None
        earliest = body.end() if body else start + 1
        for view, cuts in ((self.masked, _CUTS_OUTSIDE_CODE), (self.text, _CUTS_ANYWHERE)):
            for cut in cuts:
                # A separator just past the limit can still be used, since it is trimmed away.
                if found := cut.match(view, earliest, limit + view[limit].isspace()):
                    return found.end()
        return limit
