import uuid

from django.db import models

from memory.models.scope import Scope
from memory.models.versioned import Versioned


class FileText(Versioned):
    content = models.TextField(blank=True)
    by_key = models.BooleanField(default=False)

    class Meta:
        abstract = True


class KnowledgeFile(FileText):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="files", db_index=False)
    path = models.CharField(max_length=255)
    size = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scope", "path"], name="one_file_a_path")]


class FileRevision(FileText):
    """An earlier version of a file."""

    file = models.ForeignKey(KnowledgeFile, models.CASCADE, related_name="revisions", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["file", "version"], name="one_file_revision")]
