"""A scope's active memories and learned notes."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

from memory.core.changes import in_chunks
from memory.models import Memory, Scope
from memory.rules.briefing import Entry
from memory.rules.likeness import LikenessIndex
from memory.rules.quotes import QuoteFinder
from memory.rules.search import TextIndex
from memory.rules.vocabulary import Category, Importance, Source, Status

_FIELDS = (
    "pk",
    "scope",
    "status",
    "version",
    "title",
    "content",
    "category",
    "importance",
    "source",
    "created_at",
)


class EntryIndex:
    def __init__(self) -> None:
        self.memories: dict[str, Entry] = {}
        self.notes: dict[str, Entry] = {}
        self.memory_bytes = 0
        self.likeness = LikenessIndex()
        # Apart, so that notes which a caller may not read have no part in its scores.
        self.memory_words = TextIndex()
        self.note_words = TextIndex()
        self.quotes = QuoteFinder()

    def load(self, scope: Scope) -> None:
        self._take(scope, scope.memories.filter(status=Status.ACTIVE).values_list(*_FIELDS))

    def reload(self, scope: Scope, ids: Sequence[UUID]) -> None:
        # By id alone: given the scope too, SQLite reads all of the scope's rows.
        rows = [
            row for pks in in_chunks(ids) for row in Memory.objects.filter(pk__in=pks).values_list(*_FIELDS)
        ]
        for pk in ids:
            self._forget(str(pk))
        self._take(scope, rows)

    def _take(self, scope: Scope, rows: Iterable[Any]) -> None:
        for pk, scope_id, status, version, title, content, category, importance, source, created_at in rows:
            if (scope_id, status) != (scope.pk, Status.ACTIVE):
                continue
            entry = Entry(
                id=str(pk),
                version=version,
                title=title,
                content=content,
                category=Category(category),
                importance=Importance(importance),
                learned=source == Source.LEARNED,
                organization=scope.is_organization,
                created=created_at.timestamp(),
            )
            self._add(entry)

    def _add(self, entry: Entry) -> None:
        self._forget(entry.id)
        if entry.learned:
            self.notes[entry.id] = entry
            self.note_words.add(entry.id, entry.title, entry.content)
            return
        self.memories[entry.id] = entry
        self.memory_bytes += entry.size
        self.likeness.add(entry.id, entry.title, entry.content)
        self.memory_words.add(entry.id, entry.title, entry.content)
        self.quotes.add(entry.id, f"{entry.title} {entry.content}")

    def _forget(self, memory_id: str) -> None:
        if self.notes.pop(memory_id, None):
            self.note_words.remove(memory_id)
        if entry := self.memories.pop(memory_id, None):
            self.memory_bytes -= entry.size
            self.likeness.remove(memory_id)
            self.memory_words.remove(memory_id)
            self.quotes.remove(memory_id)
