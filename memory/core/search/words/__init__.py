"""Ranked keyword search: texts become terms, and a query scores them with BM25."""

from memory.core.search.words.passages import Passage, passages
from memory.core.search.words.ranking import Matches, Words, match
from memory.core.search.words.text_index import TextIndex

__all__ = ["Matches", "Passage", "TextIndex", "Words", "match", "passages"]
