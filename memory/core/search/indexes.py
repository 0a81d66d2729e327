"""The keyword indexes that search builds over a scope's memories, notes and files."""

from collections.abc import Collection, Iterator

from memory.core.changes import in_chunks
from memory.core.search.words.passage_index import PassageIndex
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


class FileWords(PassageIndex):
    """A keyword index of files. It loads the texts of each batch of files from the database together."""

    def __init__(self) -> None:
        super().__init__()
        self._unread: dict[str, str] = {}

    def put(self, file: File) -> None:
        self._unread[file.id] = file.path

    def settle(self) -> None:
        if self._unread:
            self.add((pk, self._unread[pk], text) for pk, text in read_texts(self._unread))
            self._unread.clear()
        super().settle()


def read_texts(file_ids: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each file's id and text. If a text is newer than the index, the next request reads it again."""
    for ids in in_chunks(sorted(file_ids), _FILES_PER_QUERY):
        for pk, text in KnowledgeFile.objects.filter(pk__in=ids).order_by("pk").values_list("pk", "content"):
            yield str(pk), text
