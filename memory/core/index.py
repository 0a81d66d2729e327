"""Each worker's copy of what is active in a scope, kept current from the events.

A request compares the scope's version with the index's and reads only what changed in between,
so no worker serves an old answer and no write waits for an index.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from uuid import UUID

from django.db.models import QuerySet

from memory.models import Event, KnowledgeFile, Memory, Scope
from memory.rules import paths
from memory.rules.briefing import Document, DocumentKind, Entry
from memory.rules.likeness import comparable
from memory.rules.vocabulary import Category, Importance, Source, Status

SCOPES_A_WORKER = 256


class ScopeIndex:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.version: int | None = None
        self.memories: dict[str, Entry] = {}
        self.notes: dict[str, Entry] = {}
        self.memory_bytes = 0
        self.comparables: dict[str, str] = {}
        self.documents: dict[str, Document] = {}

    def catch_up(self, scope: Scope) -> None:
        if self.version is None:
            self._load_memories(scope, Memory.objects.all())
            self._load_files(scope)
        elif self.version < scope.version:
            events = Event.objects.filter(scope=scope, scope_version__gt=self.version)
            changed = set(events.values_list("subject", "subject_id"))
            for _, subject_id in changed:
                self._forget(str(subject_id))
            subjects = {subject for subject, _ in changed}
            if Memory._meta.model_name in subjects:
                self._load_memories(scope, Memory.objects.filter(pk__in=events.values("subject_id")))
            if KnowledgeFile._meta.model_name in subjects:
                self._load_files(scope)
        self.version = max(self.version or 0, scope.version)

    def _forget(self, memory_id: str) -> None:
        self.notes.pop(memory_id, None)
        self.comparables.pop(memory_id, None)
        if entry := self.memories.pop(memory_id, None):
            self.memory_bytes -= entry.size

    def _load_memories(self, scope: Scope, memories: QuerySet[Memory]) -> None:
        rows = memories.filter(scope=scope, status=Status.ACTIVE).values_list(
            "pk", "version", "title", "content", "category", "importance", "source", "created_at"
        )
        for pk, version, title, content, category, importance, source, created_at in rows:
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
            self._forget(entry.id)
            if entry.learned:
                self.notes[entry.id] = entry
            else:
                self.memories[entry.id] = entry
                self.memory_bytes += entry.size
                self.comparables[entry.id] = comparable(content)

    def _load_files(self, scope: Scope) -> None:
        rules = DocumentKind.ORGANIZATION_RULES if scope.is_organization else DocumentKind.RULES
        kinds = {paths.CONTEXT: DocumentKind.CONTEXT, paths.RULES: rules}
        self.documents = {
            file.path: Document(str(file.pk), file.version, kinds[file.path], file.content)
            for file in scope.files.filter(path__in=kinds).exclude(content="")
        }


@lru_cache(maxsize=SCOPES_A_WORKER)
def _index(scope_id: UUID) -> ScopeIndex:
    return ScopeIndex()


@contextmanager
def current(scopes: Sequence[Scope]) -> Iterator[list[ScopeIndex]]:
    """The scopes' indexes, up to date and locked. Pass scopes as `with_inherited` orders them."""
    with ExitStack() as locks:
        indexes = [_index(scope.pk) for scope in scopes]
        for scope, index in zip(scopes, indexes, strict=True):
            locks.enter_context(index.lock)
            index.catch_up(scope)
        yield indexes
