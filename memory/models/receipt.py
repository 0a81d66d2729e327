"""Runs, and the receipts that record what each run was sent."""

import hashlib
import re
import uuid
import zlib
from collections.abc import Mapping
from functools import cached_property, lru_cache
from string import capwords
from typing import Any

from django.db import models
from django.utils import timezone
from pydantic_core import from_json, to_json

from accounts.models import ApiKey, choices
from memory.common.limits import CLIENT_CHARS, RUN_CHARS
from memory.common.vocabulary import ReceiptKind, RunEvent
from memory.models.memory import Memory
from memory.models.scope import Scope

# The session ids that clients make up. They mean nothing to a person.
_SESSION_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-|^ses_", re.IGNORECASE)
# Packed references start with this, and then an id, if they are a difference. No zlib stream starts so.
_DIFFERENCE = b"\0"


class Run(models.Model):
    """One session of an agent, together with its subagents."""

    # The same as the id of its first receipt, so one address opens both.
    id = models.UUIDField(primary_key=True)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="runs", db_index=False)
    key = models.ForeignKey(ApiKey, models.CASCADE, related_name="+", db_index=False)
    # What the caller sent as `run`. It may be empty, and several runs may have the same one.
    label = models.CharField(max_length=RUN_CHARS, blank=True)
    client = models.CharField(max_length=CLIENT_CHARS, blank=True)
    repository = models.TextField(blank=True, default="", db_default="")
    # The latest branch that the run reported.
    branch = models.TextField(blank=True, default="", db_default="")
    # What the counts by day already have for this run, with spaces between: the short ids of the memories
    # that it was sent, and the names of the groups that cover its files.
    counted = models.TextField(blank=True, default="", db_default="")
    started_at = models.DateTimeField()
    active_at = models.DateTimeField()
    receipt_count = models.PositiveIntegerField(default=1)

    class Meta:
        indexes = [
            models.Index(fields=["scope", "active_at", "receipt_count"], name="run_by_activity"),
            models.Index(fields=["label", "started_at"], name="run_by_label"),
        ]

    @property
    def name(self) -> str:
        """Who ran which client, and where. Select `key__maker` along with the run."""
        person, client = str(self.key.maker or self.key), capwords(self.client.replace("-", " "))
        label = "" if _SESSION_ID.search(self.label) else self.label
        return " · ".join(filter(None, [person, client, self.repository, self.branch, label]))


class References(dict[str, Any]):
    """The ids and versions that a briefing or a recall sent. Treat it as immutable."""

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(to_json(self)).digest()

    def packed(self, base: "SharedReferences | None" = None) -> bytes:
        """What these references have in common with `base` takes almost no room."""
        if not base:
            return zlib.compress(to_json(self))
        packer = zlib.compressobj(zdict=_unpacked(bytes(base.packed)))
        return _DIFFERENCE + base.id.bytes + packer.compress(to_json(self)) + packer.flush()

    @classmethod
    def unpack(cls, packed: bytes | memoryview) -> "References":
        return cls(from_json(_unpacked(bytes(packed))))


def _unpacked(packed: bytes) -> bytes:
    if not packed.startswith(_DIFFERENCE):
        return zlib.decompress(packed)
    return zlib.decompressobj(zdict=_stored_json(uuid.UUID(bytes=packed[1:17]))).decompress(packed[17:])


@lru_cache(maxsize=64)
def _stored_json(pk: uuid.UUID) -> bytes:
    """The id is a hash of the content, so the cached value is never out of date."""
    return _unpacked(bytes(SharedReferences.objects.get(pk=pk).packed))


class SharedReferences(models.Model):
    """What a briefing or a recall sent, stored once for all the receipts that say the same."""

    # A hash of the scope and the references.
    id = models.UUIDField(primary_key=True)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="+", db_index=False)
    # Updated at most once a minute. A recently used row is kept, as its receipt may not be committed yet.
    used_at = models.DateTimeField()
    packed = models.BinaryField()
    # The row that `packed` is a difference from. That row is kept for as long as this one is.
    base = models.UUIDField(null=True, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["scope", "used_at"], name="shared_retention")]


class Receipt(models.Model):
    """A briefing, a recall or a guard's message that a key was served."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="receipts", db_index=False)
    key = models.ForeignKey(ApiKey, models.CASCADE, related_name="+", db_index=False)
    part_of = models.ForeignKey(Run, models.CASCADE, related_name="receipts")
    door = models.CharField(max_length=16)
    # The label that the caller sent. A subagent's differs from the label of the run that it is part of.
    run = models.CharField(max_length=RUN_CHARS, blank=True)
    kind = models.CharField(max_length=16, choices=choices(ReceiptKind), default=ReceiptKind.BRIEFING.value)
    # A hook also sends its client's name, the event that made it ask, and a subagent's parent's label.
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
    # After a guard stopped a command: whether the agent ran another instead. It is null until one has run.
    command_changed = models.BooleanField(null=True)
    shared = models.ForeignKey(SharedReferences, models.DO_NOTHING, related_name="+", db_constraint=False)
    created_at = models.DateTimeField(default=timezone.now)

    # These are not stored in the receipt. They go to its run, and to the counts by day.
    repository = branch = ""
    covering: Mapping[str, int] = {}

    class Meta:
        indexes = [
            models.Index(fields=["scope", "created_at"], name="receipt_listing"),
            models.Index(fields=["scope", "run", "created_at"], name="receipt_run"),
        ]

    @cached_property
    def references(self) -> References:
        """What was sent, as ids and versions. It holds no text, so erasing a memory need not change it."""
        return References.unpack(self.shared.packed)


class LastSent(models.Model):
    """When a memory was last sent. It has its own table, so that sending never changes or locks a memory."""

    memory = models.OneToOneField(
        Memory, models.CASCADE, primary_key=True, related_name="last_sent", db_constraint=False
    )
    at = models.DateTimeField()
