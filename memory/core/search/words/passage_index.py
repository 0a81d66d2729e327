"""An index of files' passages, held in memory by tantivy. It gives the same answers as a `TextIndex`.

tantivy finds the passages, but does not score them. Its statistics cover one index and go on counting deleted
texts, so its scores would differ between workers, and could not be compared with those of memories.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import count
from posixpath import basename, splitext
from typing import Any

from tantivy import Document, Index, IndexWriter, Occur, Query, SchemaBuilder

from memory.core.search.words.passages import Passage, passages
from memory.core.search.words.terms import analyse, searchable, terms, words_in
from memory.core.search.words.text_index import Posting, literal_counts

# The text fields hold words that are already analysed, with spaces between them.
_SCHEMA = (
    SchemaBuilder()
    .add_text_field("file", tokenizer_name="raw", index_option="basic")
    # A passage's document has its number, its terms, `term:3` for a term that it has three times, and its
    # phrasing.
    .add_integer_field("number", indexed=True, fast=True)
    .add_text_field("terms", tokenizer_name="whitespace", index_option="basic")
    .add_text_field("phrasing", tokenizer_name="whitespace")
    # One more document lists the whole file's terms, and its unstemmed words after their length: `5:cache`.
    .add_text_field("file_terms", tokenizer_name="whitespace", index_option="basic")
    .add_text_field("file_words", tokenizer_name="whitespace", index_option="basic")
    .build()
)
# The least that tantivy accepts is 15 MB. It is used only while files are being added.
_WRITER_BYTES = 16_000_000
# Marks a passage whose terms lack one of its words, because splitting a name such as `fooBar™` changed it.
_IRREGULAR = "?"


def _title(path: str, passage: Passage) -> str:
    return f"{splitext(basename(path))[0]} {passage.heading}"


def _document(**texts: str) -> Document:
    """`Document(**texts)` does the same, but is slow, because it tries each value as every other type."""
    document = Document()
    for field, text in texts.items():
        document.add_text(field, text)
    return document


def _having(term: str) -> Query:
    return Query.term_query(_SCHEMA, "terms", term, "basic")


class PassageIndex:
    """A passage's key is its file's id, a colon, and its offset in the file."""

    def __init__(self) -> None:
        # Each passage with its file's path. A change replaces this dictionary, because searches go on reading
        # it after they release the lock.
        self.passages: Mapping[str, tuple[str, Passage]] = {}
        self.total_length = self.term_count = 0
        # The number of each passage, by its file's id and then by its key.
        self._files: dict[str, dict[str, int]] = {}
        self._keys: dict[int, str] = {}
        self._lengths: dict[int, int] = {}
        self._numbers = count()
        self._removed: list[str] = []
        # Most groups never have a file, so the first one makes the index.
        self._index: Any = None

    def add(self, files: Iterable[tuple[str, str, str]]) -> None:
        """Each file is an id that is not in the index yet, a path and a text."""
        if self._index is None:
            self._index = Index(_SCHEMA)
            self._index.config_reader("manual")
        kept = dict(self.passages)
        # Leaving this block commits and ends the writer's threads, so the process can safely fork afterwards.
        with self._index.writer(_WRITER_BYTES, num_threads=1) as writer:
            while self._removed:
                writer.delete_documents_by_term("file", file_id := self._removed.pop())
                for key, number in self._files.pop(file_id, {}).items():
                    self.total_length -= self._lengths.pop(number)
                    del self._keys[number], kept[key]
            for file_id, path, text in files:
                cut = {f"{file_id}:{passage.offset}": (path, passage) for passage in passages(text)}
                self._write(writer, file_id, cut)
                kept |= cut
        self._index.reload()
        self.passages = kept
        self.term_count = len(self._listed("file_terms", ""))

    def _write(self, writer: IndexWriter, file_id: str, cut: Mapping[str, tuple[str, Passage]]) -> None:
        numbers = self._files[file_id] = dict(zip(cut, self._numbers, strict=False))
        file_terms, file_words = set[str](), set[str]()
        for key, (path, passage) in cut.items():
            title, number = _title(path, passage), numbers[key]
            found = analyse(title, passage.text)
            listed = [
                *found.counts,
                *[f"{term}:{times}" for term, times in found.counts.items() if times > 1],
            ]
            words, whole = found.words, f"{title} {passage.text}"
            if not whole.isascii() and not words.issuperset(words_in(whole, parts=False)):
                listed.append(_IRREGULAR)
            document = _document(file=file_id, terms=" ".join(listed), phrasing=found.phrasing)
            document.add_integer("number", number)
            writer.add_document(document)
            self._keys[number], self._lengths[number] = key, found.length
            self.total_length += found.length
            file_terms.update(found.counts)
            file_words.update(words)
        shaped = " ".join([f"{len(word)}:{word}" for word in file_words])
        writer.add_document(_document(file=file_id, file_terms=" ".join(file_terms), file_words=shaped))

    def remove(self, file_id: str) -> None:
        """It takes effect with the next `add` or `settle`."""
        if file_id in self._files:
            self._removed.append(file_id)

    def settle(self) -> None:
        if self._removed:
            self.add(())

    def _search(self, query: Query) -> tuple[list[int], list[float]]:
        """The numbers of all the passages that match, and their scores."""
        if not self._keys:
            return [], []
        searcher = self._index.searcher()
        hits = searcher.search(query, limit=len(self._keys), count=False).hits
        return searcher.fast_field_values("number", [hit[1] for hit in hits]), [hit[0] for hit in hits]

    def _listed(self, field: str, prefix: str) -> list[str]:
        """The field's words that have this prefix. The filter leaves out the words of deleted files."""
        found = (
            self._index.searcher().terms_with_prefix(field, prefix, Query.all_query()) if self._keys else ()
        )
        return [word for word, _ in found]

    def _keys_of(self, query: Query) -> list[str]:
        return list(map(self._keys.__getitem__, self._search(query)[0]))

    def texts_of(self, file_id: str) -> Iterator[tuple[str, str, str]]:
        """The key, title and text of each of a file's passages."""
        return ((key, *self._source(key)) for key in self._files.get(file_id, ()))

    def _source(self, key: str) -> tuple[str, str]:
        path, passage = self.passages[key]
        return _title(path, passage), passage.text

    def __contains__(self, key: str) -> bool:
        return key in self.passages

    @property
    def text_count(self) -> int:
        return len(self._keys)

    def holder_count(self, term: str) -> int:
        return int(self._index.searcher().search(_having(term), limit=1).count) if self._keys else 0

    def holders(self, term: str) -> Iterable[str]:
        return self._keys_of(_having(term))

    def postings_of(self, term: str, among: Query | None = None) -> Iterable[Posting]:
        if not self._keys:
            return ()
        # These fixed scores add up to how often the passage has the term.
        repeats = self._index.searcher().terms_with_prefix("terms", f"{term}:")
        points = {term: 1} | {word: int(word.partition(":")[2]) - 1 for word, _ in repeats}
        parts = [(Occur.Should, Query.const_score_query(_having(word), n)) for word, n in points.items()]
        query = Query.boolean_query(parts)
        numbers, counts = self._search(query.and_must_match(among) if among else query)
        keys, lengths = map(self._keys.__getitem__, numbers), map(self._lengths.__getitem__, numbers)
        return zip(keys, map(int, counts), lengths, strict=True)

    def postings_among(self, keys: Collection[str]) -> Callable[[str], Iterable[Posting]]:
        numbers = [self._files[key.partition(":")[0]][key] for key in keys if key in self.passages]
        among = Query.const_score_query(Query.term_set_query(_SCHEMA, "number", numbers), 0)
        return lambda term: self.postings_of(term, among) if numbers else ()

    def side_by_side(self, first: str, second: str) -> list[str]:
        return self._keys_of(Query.phrase_query(_SCHEMA, "phrasing", [first, second])) if self._keys else []

    def literal_matches(self, literal: str) -> dict[str, int]:
        """Find the passages that contain `literal`. Only those with all its words are folded and checked."""
        keys: Iterable[str] = self.passages
        if parts := [(Occur.Must, _having(term)) for term in set(terms(literal))]:
            keys = self._keys_of(Query.boolean_query(parts).or_should_match(_having(_IRREGULAR)))
        return literal_counts(literal, self._folded(keys, max(literal.split(), key=len)))

    def _folded(self, keys: Iterable[str], piece: str) -> Iterator[tuple[str, str]]:
        """Fold these passages, but skip ASCII ones that do not contain `piece`, which is quick to check."""
        for key in keys:
            path, passage = self.passages[key]
            if not (both := f"{path} {passage.heading} {passage.text}").isascii() or piece in both.lower():
                yield key, "\n".join(map(searchable, self._source(key)))

    def words_of(self, key: str) -> set[str]:
        return set(words_in(" ".join(self._source(key))))

    def words_shaped(self, first_letter: str, length: int) -> Collection[str]:
        return [word.partition(":")[2] for word in self._listed("file_words", f"{length}:{first_letter}")]
