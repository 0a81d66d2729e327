"""Filtering memories by exact text."""

from django.db.models import QuerySet

from accounts.inputs import clean_text
from memory.core.access import id_range
from memory.models import Memory
from memory.rules.limits import QUERY_CHARS
from memory.rules.text import fold


def matching(memories: QuerySet[Memory], query: str) -> QuerySet[Memory]:
    """Those whose title or content holds `query`, whatever its letter case and accents."""
    query = clean_text(query, "query", limit=QUERY_CHARS, required=False)
    return memories.filter(folded__contains=fold(query)) if query else memories


def matching_or_named(memories: QuerySet[Memory], query: str) -> QuerySet[Memory]:
    """As `matching`, and the one whose id `query` is, with or without the brackets around it."""
    found, ids = matching(memories, query), id_range(query.strip().strip("[]()#`"))
    return found | memories.filter(pk__range=ids) if ids else found
