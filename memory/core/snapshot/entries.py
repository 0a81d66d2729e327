"""A scope's active memories and learned notes."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from sys import getsizeof
from typing import Any
from uuid import UUID

from memory.common.expiry import has_passed
from memory.common.origins import Origin
from memory.common.vocabulary import Category, Importance, Source, Status
from memory.core.changes import in_chunks
from memory.core.findings.quotes import QuoteFinder
from memory.core.recall.piece_index import PieceIndex
from memory.core.search.words import TextIndex
from memory.core.similarity import LikenessIndex
from memory.core.snapshot.authors import EVERY_AUTHOR, authors_of
from memory.core.snapshot.entry import Entry
from memory.database.direct_sql import places, select
from memory.models import Fact, Memory, Scope

_FIELDS = ("id", "created_at", "origin", "repeat_key", *(field.name for field in Fact._meta.fields))
# An entry but for its texts, and its place in each index that has not analysed it yet.
_ENTRY_BYTES = 750


class NoteShelf:
    """One author's notes. They are indexed apart, so that others' notes have no part in its searches."""

    def __init__(self) -> None:
        self.words = TextIndex()
        self.pieces = PieceIndex()
        self.count = 0


class EntryIndex:
    def __init__(self) -> None:
        self.memories: dict[str, Entry] = {}
        self.notes: dict[str, Entry] = {}
        self.high_bytes = 0
        # No entry expires before this.
        self._next_expiry: datetime | None = None
        # Apart, so that notes which a caller may not read have no part in its scores.
        self.memory_likeness = LikenessIndex()
        self.note_likeness = LikenessIndex()
        self.memory_words = TextIndex()
        # Everyone's notes, for a person's search and for finding the notes that lack a vector.
        self.note_words = TextIndex()
        self.quotes = QuoteFinder()
        self.memory_pieces = PieceIndex()
        self._shelves: dict[str, NoteShelf] = {}
        self._size = 0

    @property
    def size(self) -> int:
        likeness = self.memory_likeness.size + self.note_likeness.size
        words = self.memory_words.size + self.note_words.size
        shelves = sum(shelf.words.size + shelf.pieces.size for shelf in self._shelves.values())
        return self._size + likeness + words + shelves + self.memory_pieces.size + self.quotes.size

    def words_of_notes(self, author: str | None) -> list[TextIndex]:
        """The index of an author's notes, or of `EVERY_AUTHOR`'s. The list is empty if there are none."""
        if author == EVERY_AUTHOR:
            return [self.note_words]
        return [self._shelves[author].words] if author in self._shelves else []

    def pieces_of_notes(self, author: str | None) -> list[PieceIndex]:
        return [self._shelves[author].pieces] if author in self._shelves else []

    def load(self, scope: Scope) -> None:
        self._add_rows(
            scope, list(scope.memories.filter(status=Status.ACTIVE).values_list(*_FIELDS, named=True))
        )

    def reload(self, scope: Scope, ids: Sequence[UUID]) -> None:
        # By id alone: given the scope too, SQLite reads all of the scope's rows.
        sql = f"SELECT scope_id, status, {', '.join(_FIELDS)} FROM memory_memory WHERE id IN "
        rows = [row for pks in in_chunks(ids) for row in select(Memory, f"{sql}({places(pks)})", *pks)]
        # New dicts, since snapshots hold the old ones.
        self.memories, self.notes = dict(self.memories), dict(self.notes)
        for pk in ids:
            self._forget(str(pk))
        self._add_rows(
            scope, [row for row in rows if (row.scope_id, row.status) == (scope.pk, Status.ACTIVE)]
        )

    def _add_rows(self, scope: Scope, rows: Sequence[Any]) -> None:
        authors = authors_of([row.id for row in rows if row.source == Source.LEARNED])
        for row in rows:
            created = row.created_at.timestamp()
            self._add(entry_of(row, str(row.id), scope.is_organization, created, authors.get(row.id, ())))

    def is_due(self, now: datetime) -> bool:
        return has_passed(self._next_expiry, now)

    def drop_expired(self, now: datetime) -> None:
        """By the clock, since the database may not take the write that archives them."""
        if not self.is_due(now):
            return
        ends = {
            pk: entry.expires_at for pk, entry in (self.memories | self.notes).items() if entry.expires_at
        }
        self.memories, self.notes = dict(self.memories), dict(self.notes)
        for pk, end in ends.items():
            if end <= now:
                self._forget(pk)
        self._next_expiry = min((end for end in ends.values() if end > now), default=None)

    def _add(self, entry: Entry) -> None:
        self._forget(entry.id)
        self._size += _size_of(entry)
        if entry.expires_at:
            self._next_expiry = min(entry.expires_at, self._next_expiry or entry.expires_at)
        if entry.learned:
            self.notes[entry.id] = entry
            self.note_words.add(entry.id, entry.title, entry.content, _about(entry))
            self.note_likeness.add(entry.id, entry.title, entry.content, entry.paths)
            for author in entry.authors:
                if author not in self._shelves:
                    self._shelves[author] = NoteShelf()
                shelf = self._shelves[author]
                shelf.words.add(entry.id, entry.title, entry.content, _about(entry))
                shelf.pieces.add(entry)
                shelf.count += 1
            return
        self.memories[entry.id] = entry
        self.high_bytes += entry.size * (entry.importance is Importance.HIGH)
        self.memory_likeness.add(entry.id, entry.title, entry.content, entry.paths)
        self.memory_words.add(entry.id, entry.title, entry.content, _about(entry))
        self.memory_pieces.add(entry)
        self.quotes.add(entry.id, f"{entry.title} {entry.content}")

    def _forget(self, memory_id: str) -> None:
        if note := self.notes.pop(memory_id, None):
            self._size -= _size_of(note)
            self.note_words.remove(memory_id)
            self.note_likeness.remove(memory_id)
            for author in note.authors:
                shelf = self._shelves[author]
                shelf.words.remove(memory_id)
                shelf.pieces.remove(memory_id)
                shelf.count -= 1
                if not shelf.count:
                    del self._shelves[author]
        if entry := self.memories.pop(memory_id, None):
            self._size -= _size_of(entry)
            self.high_bytes -= entry.size * (entry.importance is Importance.HIGH)
            self.memory_likeness.remove(memory_id)
            self.memory_words.remove(memory_id)
            self.quotes.remove(memory_id)
            self.memory_pieces.remove(memory_id)


def _size_of(entry: Entry) -> int:
    """Its paths and origin are held twice: as they are, and as words to find it by."""
    about = filter(None, (*entry.paths, *entry.origin))
    texts = (entry.title, entry.content, entry.unmarked)
    return _ENTRY_BYTES + sum(map(getsizeof, texts)) + 2 * sum(map(getsizeof, about))


def _about(entry: Entry) -> str:
    """Where it applies and where it came from. A heading is most often the title already."""
    origin = entry.origin
    heading = "" if origin.heading in entry.title else origin.heading
    return " ".join(filter(None, [*entry.paths, origin.file, heading, origin.description]))


def entry_of(
    fact: Any, memory_id: str, organization: bool, created: float = 0, authors: Iterable[str] = ()
) -> Entry:
    """`fact` has the fields of a memory or of a revision."""
    origin = Origin(**getattr(fact, "origin", None) or {})
    return Entry(
        id=memory_id,
        version=fact.version,
        title=fact.title,
        content=fact.content,
        category=Category(fact.category),
        importance=Importance(fact.importance),
        learned=fact.source == Source.LEARNED,
        organization=organization,
        created=created,
        paths=tuple(fact.paths),
        expires_at=fact.expires_at,
        authors=frozenset(authors),
        origin=origin
        if origin.repeat_key == getattr(fact, "repeat_key", "")
        else origin._replace(file_hash=""),
    )
