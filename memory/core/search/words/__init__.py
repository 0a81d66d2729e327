"""Ranked keyword search: texts become terms, and a query scores them with BM25."""

from memory.core.search.words.passages import Passage, passages
from memory.core.search.words.ranking import Matches, TextIndex, Words, match

__all__ = ["Matches", "Passage", "TextIndex", "Words", "match", "passages"]
