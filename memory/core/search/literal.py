"""Filtering memories by exact text."""

from django.db.models import QuerySet

from accounts.inputs import clean_text
from memory.models import Memory
from memory.rules.limits import QUERY_CHARS
from memory.rules.text import fold


def matching(memories: QuerySet[Memory], query: str) -> QuerySet[Memory]:
    """Those whose title or content holds `query`, whatever its letter case and accents."""
    query = clean_text(query, "query", limit=QUERY_CHARS, required=False)
    return memories.filter(folded__contains=fold(query)) if query else memories
