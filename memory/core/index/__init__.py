"""Each worker's copy of what is active in a scope, kept current from the events.

A request compares the scope's version with the index's and reads only what changed in between,
so no worker serves an old answer and no write waits for an index. Each function here takes and
releases the locks itself, and returns values that never change. Pass scopes as `with_inherited` orders them.
"""

from memory.core.index.answers import answer_once
from memory.core.index.authors import EVERY_AUTHOR, authors_of
from memory.core.index.budget import bytes_held, forget_all, keep, kept
from memory.core.index.doubts import stored_maps
from memory.core.index.entries import entry_of
from memory.core.index.look_alikes import LookAlike, look_alikes, nearest
from memory.core.index.meanings import Text, vectors_of
from memory.core.index.quotes import Place, place_of
from memory.core.index.recalling import candidates
from memory.core.index.scoring import Meaning, Scored, score
from memory.core.index.snapshots import Snapshot, snapshot

__all__ = [
    "EVERY_AUTHOR",
    "LookAlike",
    "Meaning",
    "Place",
    "Scored",
    "Snapshot",
    "Text",
    "answer_once",
    "authors_of",
    "bytes_held",
    "candidates",
    "entry_of",
    "forget_all",
    "keep",
    "kept",
    "look_alikes",
    "nearest",
    "place_of",
    "score",
    "snapshot",
    "stored_maps",
    "vectors_of",
]
