"""Memories and notes, their earlier versions, and their vectors."""

import uuid

from django.db import models
from django.utils import timezone

from accounts.models import ApiKey, choices
from memory.common.limits import RUN_CHARS, TITLE_CHARS
from memory.common.vocabulary import ArchiveReason, Category, Importance, Source, Status
from memory.models.scope import Scope


class Versioned(models.Model):
    """One version of a text: its number, who wrote it, when, and through which interface (`door`)."""

    version = models.PositiveIntegerField(default=1)
    editor = models.TextField()
    door = models.CharField(max_length=16)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class Fact(Versioned):
    """What a version of a memory says."""

    title = models.CharField(max_length=TITLE_CHARS)
    content = models.TextField()
    category = models.CharField(max_length=32, choices=[(c.value, c.wording.label) for c in Category])
    importance = models.CharField(max_length=16, choices=choices(Importance))
    source = models.CharField(max_length=16, choices=choices(Source), default=Source.MANUAL.value)
    # Glob patterns, as `common.globs` reads them. With none, the memory applies everywhere.
    paths = models.JSONField(default=list)
    # Patterns of the shell commands that the memory guards, as `common.shell` matches them.
    commands = models.JSONField(default=list)
    # Agents stop getting the memory at this time.
    expires_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class Memory(Fact):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="memories", db_index=False)
    status = models.CharField(max_length=16, choices=choices(Status), default=Status.ACTIVE.value)
    # This stays set in the trash, so that an archived memory is restored to the archive.
    archive_reason = models.CharField(max_length=16, choices=choices(ArchiveReason), blank=True)
    # A name and not a foreign key, because it has to outlast the person or key.
    author = models.TextField()
    key = models.ForeignKey(ApiKey, models.SET_NULL, null=True, related_name="+")
    run = models.CharField(max_length=RUN_CHARS, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    active_since = models.DateTimeField(default=timezone.now)
    trashed_at = models.DateTimeField(null=True)
    # For an imported memory: where it came from, a `common.origins.Origin` as a dict.
    origin = models.JSONField(null=True)

    # How many other runs have learned this note again.
    confirmations = models.PositiveIntegerField(default=0)

    # Derived from title, content, paths and commands.
    repeat_key = models.CharField(max_length=64)
    content_key = models.CharField(max_length=64)
    folded = models.TextField()
    size = models.PositiveIntegerField()

    class Meta:
        verbose_name_plural = "memories"
        indexes = [
            models.Index(fields=["scope", "status", "source", "created_at"], name="memory_listing"),
            models.Index(fields=["scope", "content_key", "status", "source"], name="memory_repeats"),
            models.Index(fields=["scope", "status", "-created_at", "id"], name="memory_tab"),
            models.Index(
                fields=["scope", "status", "source", "importance", "active_since"], name="memory_pruning"
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def short_id(self) -> str:
        return self.id.hex[:8]


class Mirror(models.Model):
    """What a scope remembers about a repository whose instruction files it imports."""

    scope = models.ForeignKey(Scope, models.CASCADE, related_name="mirrors")
    repository = models.TextField()
    # The default branch, and its last imported commit with that commit's time in seconds since 1970.
    branch = models.TextField(blank=True)
    commit = models.CharField(max_length=12, blank=True)
    committed_at = models.BigIntegerField(default=0)
    # Hashes of the sections whose memories a person deleted.
    deleted = models.JSONField(default=list)
    # Summaries of the files, with which the next import can skip unchanged ones. It is safe to empty.
    files = models.JSONField(default=dict)


class Confirmation(models.Model):
    """A run that learned a note again, so that it is counted once."""

    note = models.ForeignKey(Memory, models.CASCADE, related_name="confirmed_by", db_index=False)
    key = models.ForeignKey(ApiKey, models.SET_NULL, null=True, related_name="+")
    # A hash of the run's label.
    run = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["note", "key", "run"], name="one_confirmation")]


class Revision(Fact):
    """An earlier version of a memory."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="revisions", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["memory", "version"], name="one_revision")]


class StoredVector(models.Model):
    """The embedding of a memory or of a file's passage. It can always be computed again."""

    scope = models.ForeignKey(Scope, models.CASCADE, related_name="vectors", db_index=False)
    model = models.CharField(max_length=16)
    # A hash of the text and of its subject's id.
    text_key = models.CharField(max_length=32)
    # The id of the memory or file, so that erasing it deletes its vectors too.
    subject_id = models.UUIDField(db_index=True)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scope", "model", "text_key"], name="one_vector")]
