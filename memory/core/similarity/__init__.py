"""Which memories look alike, and whether they agree."""

from memory.common.text import paths_key
from memory.common.vocabulary import Reason
from memory.core.similarity.index import LikenessIndex
from memory.core.similarity.judging import judge
from memory.core.similarity.statements import read
from memory.core.snapshot.entry import Entry

__all__ = ["LikenessIndex", "compare"]


def compare(first: Entry, second: Entry) -> Reason | None:
    """`DUPLICATE`, `CONFLICT`, or None for memories that are unrelated or apply to different paths."""
    if paths_key(first.paths) != paths_key(second.paths):
        return None
    likeness = judge(read(first.title, first.content), read(second.title, second.content))
    return likeness.reason if likeness else None
