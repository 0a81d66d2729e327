"""The vectors that go with a keyword index."""

from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from memory.common.text import digest
from memory.core.changes import in_chunks
from memory.core.search.words import Words
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.scopes import locked
from memory.models import Scope, StoredVector

if TYPE_CHECKING:
    from memory.core.search.meaning.encoder import Encoder

# A memory's key is its id, and a passage's starts with its file's.
_ID_CHARS = 36
# A text's keys and its places in the tables.
_KEYS_BYTES = 220


class Text(NamedTuple):
    key: str
    text_key: str
    title: str
    text: str

    @property
    def subject_id(self) -> str:
        return self.key[:_ID_CHARS]


class Meanings:
    def __init__(self, scope: Scope, encoder: "Encoder") -> None:
        from memory.core.search.meaning.vectors import VectorTable

        self.scope_id, self.encoder = scope.pk, encoder
        self.table = VectorTable(encoder.dimensions)
        self.text_keys: dict[str, str] = {}
        self.missing: dict[str, Text] = {}
        self._unasked: set[str] = set()
        self._last_seen = 0

    @property
    def size(self) -> int:
        """A text that awaits its vector is counted as one, which is about as large."""
        vectors = self.table.size + 4 * self.encoder.dimensions * len(self.missing)
        return vectors + _KEYS_BYTES * len(self.text_keys)

    def follow(self, words: Words, *, changes_only: bool) -> None:
        """Take in what has changed in `words`, with any vectors that some worker has already stored."""
        for key in words.take_changes():
            self.table.remove(key)
            self.missing.pop(key, None)
            self.text_keys.pop(key, None)
            if source := words.source(key):
                self.text_keys[key] = digest(ascii((key[:_ID_CHARS], *source)))[:32]
                self.missing[key] = Text(key, self.text_keys[key], *source)
                self._unasked.add(key)
        if self.missing and (self._unasked or not changes_only):
            self._fetch()

    def _fetch(self) -> None:
        """A text is looked up once, and again only when its vector appears, so a backlog slows no search."""
        stored = StoredVector.objects.filter(scope=self.scope_id, model=self.encoder.id)
        fresh = dict(stored.filter(pk__gt=self._last_seen).values_list("text_key", "pk"))
        wanted = [
            text for key, text in self.missing.items() if key in self._unasked or text.text_key in fresh
        ]
        for texts in in_chunks(wanted):
            rows = stored.filter(text_key__in=[text.text_key for text in texts])
            vectors = dict(rows.values_list("text_key", "data"))
            for text in texts:
                if text.text_key in vectors:
                    self.table.put(text.key, bytes(vectors[text.text_key]))
                    del self.missing[text.key]
        self._unasked.clear()
        self._last_seen = max(fresh.values(), default=self._last_seen)


_by_index = WeakKeyDictionary[Words, Meanings]()


def meanings_of(scope: Scope, words: Words, encoder: "Encoder", *, changes_only: bool = False) -> Meanings:
    """Up to date. `scope` holds the texts. With `changes_only`, it makes no query unless one has changed."""
    if words not in _by_index or _by_index[words].encoder is not encoder:
        words.track_changes()
        _by_index[words] = Meanings(scope, encoder)
    _by_index[words].follow(words, changes_only=changes_only)
    words.vector_bytes = _by_index[words].size
    return _by_index[words]


class Vectors(NamedTuple):
    version: int
    total: int
    # The texts without a vector: of memories, of notes and of files.
    missing: list[list[Text]]
    # The `text_key` of every text, if they were asked for and none is missing.
    in_use: set[str]


def vectors_of(scope: Scope, encoder: "Encoder", *, in_use: bool = False) -> Vectors:
    with locked([scope]) as [found]:
        indexes: list[Words] = [found.entries.memory_words, found.entries.note_words]
        indexes += found.files.words(EVERY_AUTHOR)
        parts = [meanings_of(scope, words, encoder) for words in indexes]
        missing = [list(part.missing.values()) for part in parts]
        keys = (
            {k for part in parts for k in part.text_keys.values()} if in_use and not any(missing) else set()
        )
        return Vectors(found.version or 0, sum(len(part.text_keys) for part in parts), missing, keys)
