import uuid
from typing import Any

from django.db import models
from django.utils import timezone

from accounts.models import ApiKey, choices
from memory.common.limits import CLIENT_CHARS, RUN_CHARS
from memory.common.vocabulary import ReceiptKind, RunEvent
from memory.models.memory import Memory
from memory.models.scope import Scope

_IS_FIRST = models.Q(first=None)


class SharedReferences(models.Model):
    """What a briefing sent, stored once for all the receipts that say the same."""

    # A hash of the scope and the references.
    id = models.UUIDField(primary_key=True)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="+", db_index=False)
    # To the minute. One that is in use is not removed, even before its receipt is committed.
    used_at = models.DateTimeField()
    references = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["scope", "used_at"], name="shared_retention")]


class Receipt(models.Model):
    """A briefing or a recall that a key was served."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="receipts", db_index=False)
    key = models.ForeignKey(ApiKey, models.CASCADE, related_name="+", db_index=False)
    door = models.CharField(max_length=16)
    run = models.CharField(max_length=RUN_CHARS, blank=True)
    kind = models.CharField(max_length=16, choices=choices(ReceiptKind), default=ReceiptKind.BRIEFING.value)
    # What a hook says of itself: its client's name, what made it ask, and for a subagent the parent's run.
    client = models.CharField(max_length=CLIENT_CHARS, blank=True)
    event = models.CharField(max_length=16, choices=choices(RunEvent), blank=True)
    parent = models.CharField(max_length=RUN_CHARS, blank=True)
    task = models.TextField(blank=True)
    budget = models.PositiveIntegerField()
    tokens = models.PositiveIntegerField()
    included_count = models.PositiveIntegerField()
    omitted_count = models.PositiveIntegerField()
    # Notes that were kept from the agent because they awaited review, not for lack of room.
    withheld_count = models.PositiveIntegerField()
    # Read both through `references`. A recall has its own, as has a briefing from an earlier release.
    own_references = models.JSONField(db_column="references")
    shared = models.ForeignKey(
        SharedReferences, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    created_at = models.DateTimeField(default=timezone.now)
    # A run's first receipt stands for the run, and the others point to it. They are deleted together.
    first = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="+", db_constraint=False)
    # Kept up to date on the first alone.
    run_size = models.PositiveIntegerField(default=1)
    run_active_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["scope", "created_at"], name="receipt_listing"),
            models.Index(fields=["scope", "run", "created_at"], name="receipt_run"),
            models.Index(fields=["shared"], condition=models.Q(shared__isnull=False), name="receipt_shared"),
            models.Index(
                fields=["scope", "run_active_at", "run_size"], condition=_IS_FIRST, name="run_listing"
            ),
            # Of every receipt, so that deleting a key finds its own.
            models.Index(fields=["key", "scope", "first", "run_active_at", "run_size"], name="run_retention"),
            models.Index(
                fields=["key", "scope", "parent", "created_at"],
                condition=_IS_FIRST & models.Q(parent__gt=""),
                name="run_of_subagent",
            ),
        ]

    @property
    def references(self) -> dict[str, Any]:
        """The plan as ids and versions. It holds no text, so erasing never has to touch it."""
        stored: dict[str, Any] = self.shared.references if self.shared else self.own_references
        return stored

    @property
    def run_id(self) -> uuid.UUID:
        return self.first_id or self.pk


class LastSent(models.Model):
    """Apart from the memory, so that serving one neither changes it nor waits for its scope's lock."""

    memory = models.OneToOneField(
        Memory, models.CASCADE, primary_key=True, related_name="last_sent", db_constraint=False
    )
    at = models.DateTimeField()
