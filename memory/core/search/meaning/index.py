"""The vectors of a scope's memories, notes and passages, loaded from those that workers have stored."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import UUID

from memory.common.text import digest
from memory.core.changes import in_chunks
from memory.core.search.indexes import FileWords
from memory.core.search.meaning.vectors import Vector, VectorTable
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.entry import Entry, File
from memory.core.snapshot.groups import Group
from memory.core.snapshot.scopes import locked
from memory.models import Scope, StoredVector

if TYPE_CHECKING:
    from memory.core.search.meaning.encoder import Encoder


class Meaning(NamedTuple):
    """A query's vector, and the encoder that made it."""

    encoder: "Encoder"
    vector: Vector


class Text(NamedTuple):
    """A memory, note or passage. `subject_id` is the memory's or file's id, and `text_key` is a hash."""

    subject_id: str
    text_key: str
    title: str
    text: str


class VectorIndex:
    def __init__(self, scope_id: UUID, encoder: "Encoder") -> None:
        self._scope_id, self._encoder = scope_id, encoder
        self.table = VectorTable(encoder.dimensions)
        # For each memory or file, the hashes of its texts by their keys.
        self.text_keys: dict[str, dict[str, str]] = {}
        # The texts that have no vector yet, by key.
        self.missing: dict[str, Text] = {}
        self.added: dict[str, Entry | File] = {}
        self._last_vector_id = 0

    def put(self, member: Entry | File) -> None:
        self.added[member.id] = member

    def remove(self, member_id: str) -> None:
        self.added.pop(member_id, None)
        for key in self.text_keys.pop(member_id, ()):
            self.table.remove(key)
            self.missing.pop(key, None)

    def update(self, group: Group[Any]) -> None:
        new: set[str] = set()
        for pk, member in self.added.items():
            keys = self.text_keys[pk] = {}
            for key, title, text in _texts_of(member, group):
                keys[key] = digest(ascii((pk, title, text)))[:32]
                self.missing[key] = Text(pk, keys[key], title, text)
            new.update(keys)
        self.added.clear()
        if self.missing:
            self._fetch(new)

    def _fetch(self, new: set[str]) -> None:
        """Load vectors for the `new` keys and any stored since, without rechecking the whole backlog."""
        stored = StoredVector.objects.filter(scope=self._scope_id, model=self._encoder.id)
        fresh = dict(stored.filter(pk__gt=self._last_vector_id).values_list("text_key", "pk"))
        wanted = [(key, t.text_key) for key, t in self.missing.items() if key in new or t.text_key in fresh]
        for chunk in in_chunks(wanted):
            rows = stored.filter(text_key__in=[text_key for _, text_key in chunk])
            vectors = dict(rows.values_list("text_key", "data"))
            for key, text_key in chunk:
                if text_key in vectors:
                    self.table.put(key, bytes(vectors[text_key]))
                    del self.missing[key]
        self._last_vector_id = max(fresh.values(), default=self._last_vector_id)


def _texts_of(member: Entry | File, group: Group[Any]) -> Iterable[tuple[str, str, str]]:
    if isinstance(member, Entry):
        return [(member.id, member.title, member.content)]
    return group.index(FileWords).texts_of(member.id)


def vector_index(
    scope: Scope, group: Group[Any], encoder: "Encoder", *, changes_only: bool = False
) -> VectorIndex:
    """The group's vectors, up to date. With `changes_only`, it makes no query unless a text has changed."""
    index = group.index(VectorIndex, scope.pk, encoder)
    if index.added or not changes_only:
        index.update(group)
    return index


class Coverage(NamedTuple):
    version: int
    total: int
    # The texts that have no vector, in separate lists for memories, notes and files.
    missing: list[list[Text]]
    # The `text_key` of every text. It is empty unless `in_use` was asked for and no vector is missing.
    in_use: set[str]


def vectors_of(scope: Scope, encoder: "Encoder", *, in_use: bool = False) -> Coverage:
    with locked([scope]) as [index]:
        groups: list[Group[Any]] = [index.memories, index.notes[EVERY_AUTHOR], *index.files.values()]
        parts = [vector_index(scope, group, encoder) for group in groups]
        missing = [list(part.missing.values()) for part in parts]
        total = sum(len(part.table.keys) + len(part.missing) for part in parts)
        hashes = (each for part in parts for keys in part.text_keys.values() for each in keys.values())
        return Coverage(
            index.version or 0, total, missing, set(hashes if in_use and not any(missing) else ())
        )
