"""The vectors that go with a keyword index. Use them only while that index is locked."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from memory.core.changes import in_chunks
from memory.models import Scope, StoredVector
from memory.rules.search import TextIndex
from memory.rules.text import digest

if TYPE_CHECKING:
    from memory.embedding.encoder import Encoder

# A memory's key is its id, and a passage's starts with its file's.
_ID_CHARS = 36


class Text(NamedTuple):
    key: str
    text_key: str
    title: str
    text: str


class Meanings:
    def __init__(self, scope: Scope, encoder: "Encoder") -> None:
        from memory.embedding.vectors import VectorTable

        self.scope_id, self.encoder = scope.pk, encoder
        self.table = VectorTable(encoder.dimensions)
        self.text_keys: dict[str, str] = {}
        self.missing: dict[str, Text] = {}

    def follow(self, words: TextIndex) -> None:
        """Take in what has changed in `words`, with any vectors that some worker has already stored."""
        for key in words.take_changes():
            self.table.remove(key)
            self.missing.pop(key, None)
            self.text_keys.pop(key, None)
            if source := words.sources.get(key):
                self.text_keys[key] = digest(ascii((key[:_ID_CHARS], *source)))[:32]
                self.missing[key] = Text(key, self.text_keys[key], *source)
        stored = StoredVector.objects.filter(scope=self.scope_id, model=self.encoder.id)
        for texts in in_chunks(list(self.missing.values())):
            rows = stored.filter(text_key__in=[text.text_key for text in texts])
            vectors = dict(rows.values_list("text_key", "data"))
            for text in texts:
                if text.text_key in vectors:
                    self.table.put(text.key, bytes(vectors[text.text_key]))
                    del self.missing[text.key]

    def embed(self, texts: Sequence[Text]) -> None:
        """Store their vectors for the next `follow` to find. This alone needs no lock."""
        vectors = [
            StoredVector(
                scope_id=self.scope_id,
                model=self.encoder.id,
                text_key=text.text_key,
                subject_id=text.key[:_ID_CHARS],
                data=self.encoder.of_text(text.title, text.text),
            )
            for text in texts
        ]
        StoredVector.objects.bulk_create(vectors, ignore_conflicts=True)


_by_index = WeakKeyDictionary[TextIndex, Meanings]()


def meanings_of(scope: Scope, words: TextIndex, encoder: "Encoder") -> Meanings:
    """Up to date. `scope` is the one whose texts `words` holds."""
    if words not in _by_index or _by_index[words].encoder is not encoder:
        words.track_changes()
        _by_index[words] = Meanings(scope, encoder)
    _by_index[words].follow(words)
    return _by_index[words]
