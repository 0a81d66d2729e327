"""Filtering memories by exact text."""

import re

from django.db.models import QuerySet

from memory.common.inputs import clean_text
from memory.common.limits import QUERY_CHARS
from memory.common.text import fold
from memory.core.access import id_range
from memory.models import Memory

# The letters and vowel signs of India's and Sri Lanka's scripts, without their full stops.
_INDIC = "[\u0900-\u0963\u0971-\u0dff]"


def matching(memories: QuerySet[Memory], query: str) -> QuerySet[Memory]:
    """The memories whose title or content contains `query`, ignoring letter case and accents."""
    query = clean_text(query, "query", limit=QUERY_CHARS, required=False)
    return memories.filter(folded__contains=fold(query)) if query else memories


def matching_or_named(memories: QuerySet[Memory], query: str) -> QuerySet[Memory]:
    """Like `matching`, but `query` may also be a memory's id, with or without brackets around it.

    A word in an Indic script must match a whole word, since a short one occurs inside many unrelated words.
    """
    found, ids = matching(memories, query), id_range(query.strip().strip("[]()#`"))
    if re.fullmatch(f"{_INDIC}+(?: {_INDIC}+)*", words := fold(query.strip())):
        found = found.filter(folded__regex=f"(?<!{_INDIC}){words}(?!{_INDIC})")
    return found | memories.filter(pk__range=ids) if ids else found
