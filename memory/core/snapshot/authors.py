"""Whose agents wrote a note. Authors are values of `ApiKey.author`, and follow from the links to keys."""

from collections.abc import Sequence
from uuid import UUID

from accounts.models import ApiKey
from memory.core.changes import in_chunks
from memory.database.direct_sql import execute, places

# Stands for all authors at once: a search of everyone's notes, or a text that every agent may read.
EVERY_AUTHOR = "*"

_KEYS = """
    SELECT note.id, k.id, k.maker_id FROM memory_memory note
    JOIN accounts_apikey k ON k.id = note.key_id WHERE note.id IN ({ids})
    UNION
    SELECT again.note_id, k.id, k.maker_id FROM memory_confirmation again
    JOIN accounts_apikey k ON k.id = again.key_id WHERE again.note_id IN ({ids})
"""


def authors_of(note_ids: Sequence[UUID]) -> dict[UUID, frozenset[str]]:
    """For each note, whose agents wrote it or learned it again. One whose key is unknown has no author."""
    authors = dict.fromkeys(note_ids, frozenset[str]())
    by_key: dict[object, str] = {}
    for ids in in_chunks(note_ids):
        for note_id, key_id, maker_id in execute(_KEYS.format(ids=places(ids)), *ids, *ids):
            if key_id not in by_key:
                by_key[key_id] = ApiKey(pk=UUID(str(key_id)), maker_id=maker_id).author
            authors[UUID(str(note_id))] |= {by_key[key_id]}
    return authors
