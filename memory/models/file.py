"""Knowledge files, their earlier versions, and code maps."""

import uuid
from typing import cast

from django.db import models

from memory.common.knowledge_paths import NAME_CHARS, Kind, kind_of
from memory.models.memory import Versioned
from memory.models.scope import OutsideTrash, Scope


class FileText(Versioned):
    content = models.TextField(blank=True)
    by_key = models.BooleanField(default=False)

    class Meta:
        abstract = True


class KnowledgeFile(FileText):
    """The team's file at a path, or one author's draft of it.

    What an agent key writes goes to its author's draft: a copy of the team's file with that author's changes,
    which waits for review. A draft that was approved or reverted has `trashed_at` set, so Undo can reopen it.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="files", db_index=False)
    path = models.CharField(max_length=255)
    # For a draft: its author (`ApiKey.author`), and the team's text that it is based on. Otherwise empty.
    author = models.CharField(max_length=64, blank=True, default="", db_default="")
    base = models.TextField(blank=True, default="", db_default="")
    # The name that a document was uploaded under, if that is known. Only the same name replaces it.
    upload_name = models.TextField(blank=True, default="", db_default="")
    size = models.PositiveIntegerField(default=0)
    # Whether findings may quote this document as a rule. They may always quote an always-loaded file.
    rules_source = models.BooleanField(default=False)
    # Where each append to a notes file begins, so that overflow moves entries whole.
    entry_starts = models.JSONField(default=list)
    trashed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["scope", "path", "author"],
                condition=models.Q(author="") | models.Q(trashed_at=None),
                name="one_file_a_path_and_author",
            )
        ]
        indexes = [models.Index(fields=["scope", "path"], name="file_by_path")]

    def __str__(self) -> str:
        return f"a draft of {self.path}" if self.author else self.path

    @property
    def kind(self) -> Kind:
        return cast(Kind, kind_of(self.path))

    @property
    def is_rules_source(self) -> bool:
        return self.rules_source or self.kind == Kind.ALWAYS_LOADED


class FileRevision(FileText):
    """An earlier version of a file."""

    file = models.ForeignKey(KnowledgeFile, models.CASCADE, related_name="revisions", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["file", "version"], name="one_file_revision")]


class CodeMap(Versioned):
    """The latest map of one repository. Its readable pages are knowledge files."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="code_maps", db_index=False)
    repo = models.CharField(max_length=NAME_CHARS)
    # As `carryover map --json` prints it.
    data = models.JSONField()
    # The routes, models and components that an earlier map had and this one has not.
    vanished = models.JSONField(default=list)
    trashed_at = models.DateTimeField(null=True)

    objects = OutsideTrash["CodeMap"]()
    with_trash = models.Manager["CodeMap"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["scope", "repo"], condition=models.Q(trashed_at=None), name="one_map_a_repo"
            )
        ]

    def __str__(self) -> str:
        return self.repo
