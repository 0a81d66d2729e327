"""Which memories look alike, and whether they agree."""

from memory.rules.briefing import Entry
from memory.rules.likeness.index import LikenessIndex
from memory.rules.likeness.judging import judge
from memory.rules.likeness.statements import read
from memory.rules.text import paths_key
from memory.rules.vocabulary import Reason

__all__ = ["LikenessIndex", "compare"]


def compare(first: Entry, second: Entry) -> Reason | None:
    """`DUPLICATE`, `CONFLICT`, or None for memories that are unrelated or apply to different paths."""
    if paths_key(first.paths) != paths_key(second.paths):
        return None
    likeness = judge(read(first.title, first.content), read(second.title, second.content))
    return likeness.reason if likeness else None
