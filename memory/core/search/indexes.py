"""The keyword indexes that search builds over a scope's memories, notes and files."""

import sys
from collections.abc import Collection, Iterator, Mapping
from posixpath import basename, splitext

from memory.core.changes import in_chunks
from memory.core.search.words.passages import Passage, passages
from memory.core.search.words.text_index import TextIndex
from memory.core.snapshot.entry import Entry, File
from memory.models import KnowledgeFile

# This number is small because each file may be megabytes long.
_FILES_PER_QUERY = 8


class EntryWords(TextIndex):
    def put(self, entry: Entry) -> None:
        """An entry is also found by its paths and commands, and by where it was imported from."""
        origin = entry.origin
        heading = "" if origin.heading in entry.title else origin.heading
        about = " ".join(
            filter(None, [*entry.paths, *entry.commands, origin.file, heading, origin.description])
        )
        self.add(entry.id, entry.title, entry.content, about)


class FileWords(TextIndex):
    """A keyword index of files' passages. It loads each batch of files from the database together."""

    def __init__(self) -> None:
        super().__init__()
        # The passages by their keys. A change replaces this dictionary, because searches go on reading it
        # after they release the lock.
        self.passages: Mapping[str, Passage] = {}
        # The changes since the last `settle`: new files' paths by their ids, and removed passages' keys.
        self._unread: dict[str, str] = {}
        self._removed: set[str] = set()

    def put(self, file: File) -> None:
        self._unread[file.id] = file.path

    def remove(self, file_id: str) -> None:
        self._removed.update(key for key, _, _ in self.texts_of(file_id))
        super().remove(file_id)

    def settle(self) -> None:
        if not (self._unread or self._removed):
            return
        kept = {key: passage for key, passage in self.passages.items() if key not in self._removed}
        for file_id, text in read_texts(self._unread):
            name = splitext(basename(self._unread[file_id]))[0]
            for passage in passages(text):
                kept[key := f"{file_id}:{passage.offset}"] = passage
                # The passages under one heading share their title, to save memory.
                self.add(key, sys.intern(f"{name} {passage.heading}"), passage.text)
        self.passages, self._unread, self._removed = kept, {}, set()


def read_texts(file_ids: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each file's id and text. If a text is newer than the index, the next request reads it again."""
    for ids in in_chunks(sorted(file_ids), _FILES_PER_QUERY):
        for pk, text in KnowledgeFile.objects.filter(pk__in=ids).order_by("pk").values_list("pk", "content"):
            yield str(pk), text
