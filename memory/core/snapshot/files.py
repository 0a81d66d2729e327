"""A scope's knowledge files. On-demand text is read only once a search or a quote needs it."""

from collections.abc import Container, Iterator

from memory.common import knowledge_paths
from memory.core.changes import in_chunks
from memory.core.findings.quotes import QuoteFinder
from memory.core.search.words.passage_index import PassageIndex
from memory.core.sizes import deep_size
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.entry import Document, DocumentKind, File
from memory.models import KnowledgeFile, Scope

# Each may be megabytes long.
_FILES_A_QUERY = 8


class FileIndex:
    def __init__(self) -> None:
        self.documents: dict[str, Document] = {}
        self.on_demand_names: list[str] = []
        self.files: dict[str, File] = {}
        # By author, and then by path.
        self.drafts: dict[str, dict[str, File]] = {}
        self._rules_sources: set[File] = set()
        self._listing_size = 0
        self.forget_texts()

    def forget_texts(self) -> None:
        # By author: drafts are indexed apart, so that they have no part in other authors' searches.
        self._words = {author: PassageIndex() for author in ("", *self.drafts)}
        self._searchable: set[File] = set()
        self._quotes = QuoteFinder()
        self._quotable: set[File] = set()

    @property
    def size(self) -> int:
        return self._listing_size + sum(words.size for words in self._words.values()) + self._quotes.size

    def load(self, scope: Scope) -> None:
        live = scope.files.filter(trashed_at=None)
        files = list(live.only("scope", "version", "path", "author", "rules_source"))
        rules = DocumentKind.ORGANIZATION_RULES if scope.is_organization else DocumentKind.RULES
        kinds = {knowledge_paths.CONTEXT: DocumentKind.CONTEXT, knowledge_paths.RULES: rules}
        self.documents = {
            file.path: Document(str(file.pk), file.version, kinds[file.path], file.content)
            for file in live.filter(path__in=kinds).exclude(content="")
        }
        names = (file.path for file in files if file.path not in kinds and not file.author)
        self.on_demand_names = sorted(names, key=knowledge_paths.order)
        self.files = {
            str(f.pk): File(str(f.pk), f.version, f.path, scope.is_organization, f.author) for f in files
        }
        self.drafts = {}
        for file in self.files.values():
            if file.author:
                self.drafts.setdefault(file.author, {})[file.path] = file
        self._rules_sources = {self.files[str(f.pk)] for f in files if f.is_rules_source}
        self._listing_size = deep_size(self.documents, self.files, self._rules_sources)
        gone = self._searchable.difference(self.files.values())
        for author in {file.author for file in gone}:
            self._words[author].remove(file.id for file in gone if file.author == author)
        self._searchable -= gone
        self._words = {author: self._words.get(author) or PassageIndex() for author in ("", *self.drafts)}
        for file in self._quotable - self._rules_sources:
            self._quotes.remove(file.path)
        self._quotable &= self._rules_sources

    def words(self, drafts_of: str | None) -> list[PassageIndex]:
        """The index of the team's files, and then that of an author's drafts, or each of `EVERY_AUTHOR`'s."""
        if len(self._searchable) < len(self.files):
            unread = set(self.files.values()) - self._searchable
            for author in {file.author for file in unread}:
                texts = self._read({file for file in unread if file.author == author})
                self._words[author].add((file.id, file.path, text) for file, text in texts)
        if drafts_of == EVERY_AUTHOR:
            return list(self._words.values())
        return [words for author, words in self._words.items() if author in ("", drafts_of)]

    def passages_to_skip(self, drafts_of: str | None) -> set[str]:
        """The keys, in `words(drafts_of)`, of passages that are there twice because a draft is a copy.

        An author's draft takes the place of the team's file. A search of every author's drafts finds the
        team's file, and of each draft only the passages that differ from it.
        """
        team, *own = self.words(drafts_of)
        drafted = {file.path for words in own for file in words.passages.by_id.values()}
        originals = dict(_passages(team, drafted))
        if drafts_of != EVERY_AUTHOR:
            return set(originals)
        known = set(originals.values())
        return {key for words in own for key, passage in _passages(words, drafted) if passage in known}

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


def _passages(words: PassageIndex, wanted: Container[str]) -> Iterator[tuple[str, tuple[str, str]]]:
    """The key, and the title and text, of each passage in the files at these paths."""
    for file_id, file in words.passages.by_id.items():
        if file.path in wanted:
            for place, offset in enumerate(file.offsets):
                yield f"{file_id}:{offset}", file.source(place)


def _texts(files: set[File]) -> Iterator[tuple[File, str]]:
    """A text may be newer than its listing, in which case the next request reads it again."""
    by_id = {file.id: file for file in files}
    for ids in in_chunks(sorted(by_id), _FILES_A_QUERY):
        for pk, text in KnowledgeFile.objects.filter(pk__in=ids).order_by("pk").values_list("pk", "content"):
            yield by_id[str(pk)], text
