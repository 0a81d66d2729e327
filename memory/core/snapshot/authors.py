"""Finding a note's authors. An author is the `ApiKey.author` of a key that wrote or confirmed the note."""

from collections.abc import Sequence
from uuid import UUID

from accounts.models import ApiKey
from memory.core.changes import in_chunks
from memory.database.direct_sql import execute, places

# Stands for all authors at once: a search of everyone's notes, or a text that every agent may read.
EVERY_AUTHOR = "*"

# Raw SQL, because every new note runs this query. `tests.bench.direct_sql` compares it with the ORM.
_KEYS = """
    SELECT note.id, k.id, k.maker_id FROM memory_memory note
    JOIN accounts_apikey k ON k.id = note.key_id WHERE note.id IN ({ids})
    UNION
    SELECT again.note_id, k.id, k.maker_id FROM memory_confirmation again
    JOIN accounts_apikey k ON k.id = again.key_id WHERE again.note_id IN ({ids})
"""


def authors_of(note_ids: Sequence[UUID]) -> dict[UUID, frozenset[str]]:
    """The authors whose agents wrote each note or learned it again. A note with no key has none."""
    authors = dict.fromkeys(note_ids, frozenset[str]())
    by_key: dict[object, str] = {}
    for ids in in_chunks(note_ids):
        for note_id, key_id, maker_id in execute(_KEYS.format(ids=places(ids)), *ids, *ids):
            if key_id not in by_key:
                by_key[key_id] = ApiKey(pk=UUID(str(key_id)), maker_id=maker_id).author
            authors[UUID(str(note_id))] |= {by_key[key_id]}
    return authors
