"""Which memories look alike."""

import re
from collections.abc import Mapping

from rapidfuzz import fuzz, process

from memory.rules.text import fold

LEAST_SCORE = 80
MOST_NAMED = 3


def comparable(content: str) -> str:
    """The words alone, without case or punctuation."""
    return " ".join(re.findall(r"\w+", fold(content)))


def look_alikes(content: str, others: Mapping[str, str]) -> list[str]:
    """The keys of the closest `others`, whose values are in `comparable` form."""
    words = comparable(content)
    if not words:
        return []
    matches = process.extract(words, others, scorer=fuzz.ratio, score_cutoff=LEAST_SCORE, limit=MOST_NAMED)
    return [key for _, _, key in matches]
