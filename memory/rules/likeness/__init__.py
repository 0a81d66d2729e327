"""Which memories look alike, and whether they agree."""

import re
from collections import Counter

from rapidfuzz import fuzz, process

from memory.rules.briefing import Entry
from memory.rules.text import fold
from memory.rules.vocabulary import Reason

LEAST_SCORE = 78
MOST_NAMED = 3


def _words(content: str) -> str:
    return " ".join(re.findall(r"\w+", fold(content)))


def compare(first: Entry, second: Entry) -> Reason | None:
    """`DUPLICATE`, `CONFLICT`, or None for memories that are unrelated."""
    words = _words(first.content), _words(second.content)
    return _reason(*words) if fuzz.ratio(*words) >= LEAST_SCORE else None


def _reason(first: str, second: str) -> Reason:
    one, other = Counter(first.split()), Counter(second.split())
    return Reason.CONFLICT if one - other and other - one else Reason.DUPLICATE


class LikenessIndex:
    def __init__(self) -> None:
        self._words: dict[str, str] = {}

    def add(self, key: str, title: str, content: str) -> None:
        self._words[key] = _words(content)

    def remove(self, key: str) -> None:
        del self._words[key]

    def look_alikes(self, title: str, content: str, *, but: str = "") -> list[tuple[str, Reason]]:
        """The closest few, best first."""
        matches = process.extract(
            _words(content) or None,
            self._words,
            scorer=fuzz.ratio,
            score_cutoff=LEAST_SCORE,
            limit=MOST_NAMED + 1,
        )
        return [(key, _reason(_words(content), words)) for words, _, key in matches if key != but][
            :MOST_NAMED
        ]
