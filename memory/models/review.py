"""What the review queue is built from, and the decisions made in it."""

import uuid

from django.db import models
from django.utils import timezone

from accounts.models import ApiKey, User, choices
from memory.common.limits import RUN_CHARS
from memory.common.vocabulary import Reason
from memory.models.file import KnowledgeFile
from memory.models.memory import Memory
from memory.models.scope import Scope


class Decision(models.Model):
    """A reviewer has dealt with an item of the queue. Undo deletes the row, which reopens the item."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="decisions", db_index=False)
    reason = models.CharField(max_length=16, choices=choices(Reason))
    # A hash of the item's texts and evidence, so the decision stops applying when either changes.
    item = models.CharField(max_length=32)
    memory = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="decisions")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["scope", "reason", "created_at"], name="decision_lookup")]


class Flag(models.Model):
    """A report that a memory is wrong. Its scope is where it was raised, which may not be the memory's."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="flags")
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="flags")
    memory_version = models.PositiveIntegerField()
    reason = models.TextField()
    correction = models.TextField(blank=True)
    author = models.TextField()
    # Who raised it, in person or through a key of theirs.
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    key = models.ForeignKey(ApiKey, models.SET_NULL, null=True, related_name="+")
    run = models.CharField(max_length=RUN_CHARS, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    decision = models.ForeignKey(Decision, models.SET_NULL, null=True, related_name="flags")

    @property
    def by_a_person(self) -> bool:
        """Whether it was raised in the dashboard. A deleted key still shows in the author's name."""
        return self.key_id is None and self.user_id is not None and not self.author.endswith(" (key)")


class Pair(models.Model):
    """Two active memories that are duplicates or conflict. They are found after a write, not in it."""

    scope = models.ForeignKey(Scope, models.CASCADE, related_name="pairs", db_index=False)
    first = models.UUIDField()
    second = models.UUIDField()
    reason = models.CharField(max_length=16, choices=choices(Reason))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scope", "first", "second"], name="one_pair")]
        indexes = [models.Index(fields=["scope", "second"], name="pair_by_second")]


class LostName(models.Model):
    """`carryover check` found that a memory or file names something which a checkout no longer has."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="lost_names")
    memory = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="+")
    file = models.ForeignKey(KnowledgeFile, models.CASCADE, null=True, related_name="+")
    first_commit = models.CharField(max_length=64)
    repo = models.TextField()
    kind = models.CharField(max_length=16)
    name = models.TextField()
    written = models.TextField()
    in_paths = models.BooleanField()
    renamed_to = models.TextField(blank=True)
    rewritten = models.TextField(blank=True)

    @property
    def subject_id(self) -> str:
        return str(self.memory_id or self.file_id)
