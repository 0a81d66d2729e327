"""A scope's knowledge files. On-demand text is read only once a search or a quote needs it."""

from collections.abc import Iterator, Mapping

from memory.core.changes import in_chunks
from memory.models import KnowledgeFile, Scope
from memory.rules import paths
from memory.rules.briefing import Document, DocumentKind
from memory.rules.quotes import QuoteFinder
from memory.rules.recall.material import File
from memory.rules.search import Passage
from memory.rules.search.passage_index import PassageIndex
from memory.rules.sizes import deep_size

# Each may be megabytes long.
_FILES_A_QUERY = 8


class FileIndex:
    def __init__(self) -> None:
        self.documents: dict[str, Document] = {}
        self.on_demand_names: list[str] = []
        self.files: dict[str, File] = {}
        self._rules_sources: set[File] = set()
        self._listing_size = 0
        self.forget_texts()

    def forget_texts(self) -> None:
        self._words = PassageIndex()
        self._searchable: set[File] = set()
        self._quotes = QuoteFinder()
        self._quotable: set[File] = set()

    @property
    def size(self) -> int:
        return self._listing_size + self._words.size + self._quotes.size

    def load(self, scope: Scope) -> None:
        live = scope.files.filter(trashed_at=None)
        files = list(live.only("scope", "version", "path", "rules_source"))
        rules = DocumentKind.ORGANIZATION_RULES if scope.is_organization else DocumentKind.RULES
        kinds = {paths.CONTEXT: DocumentKind.CONTEXT, paths.RULES: rules}
        self.documents = {
            file.path: Document(str(file.pk), file.version, kinds[file.path], file.content)
            for file in live.filter(path__in=kinds).exclude(content="")
        }
        self.on_demand_names = sorted((f.path for f in files if f.path not in kinds), key=paths.order)
        self.files = {str(f.pk): File(str(f.pk), f.version, f.path, scope.is_organization) for f in files}
        self._rules_sources = {self.files[str(f.pk)] for f in files if f.is_rules_source}
        self._listing_size = deep_size(self.documents, self.files, self._rules_sources)
        if gone := self._searchable.difference(self.files.values()):
            self._words.remove(file.id for file in gone)
            self._searchable -= gone
        for file in self._quotable - self._rules_sources:
            self._quotes.remove(file.path)
        self._quotable &= self._rules_sources

    @property
    def passages(self) -> Mapping[str, tuple[str, Passage]]:
        """Each with its file's path, by its key in `words()`. It never changes."""
        return self._words.passages

    def words(self) -> PassageIndex:
        if len(self._searchable) < len(self.files):
            unread = set(self.files.values()) - self._searchable
            self._words.add((file.id, file.path, text) for file, text in self._read(unread))
        return self._words

    def _read(self, files: set[File]) -> Iterator[tuple[File, str]]:
        for file, text in _texts(files):
            self._searchable.add(file)
            yield file, text

    def quotes(self) -> QuoteFinder:
        """The sources of rules, by path."""
        for file, text in _texts(self._rules_sources - self._quotable):
            self._quotes.add(file.path, text)
            self._quotable.add(file)
        return self._quotes


def _texts(files: set[File]) -> Iterator[tuple[File, str]]:
    """A text may be newer than its listing, in which case the next request reads it again."""
    by_id = {file.id: file for file in files}
    for ids in in_chunks(sorted(by_id), _FILES_A_QUERY):
        for pk, text in KnowledgeFile.objects.filter(pk__in=ids).order_by("pk").values_list("pk", "content"):
            yield by_id[str(pk)], text
