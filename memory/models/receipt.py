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
# In packed references, `_MARK` and a number stand for an item of the base row. `_ID_MARK` and a number stand
# for that item's id alone. Neither byte occurs in JSON, and no zlib stream starts with one.
_MARK, _ID_MARK = b"\1", b"\2"
_MARKED_NUMBER = re.compile(rb"([\x01\x02])(\d+)")
# Where an item has its id, with the quotes.
_ID = slice(1, 39)
# An item is a whole reference to a memory, such as `["ID",1,false,false]`. Older base rows list only ids.
_ITEM = re.compile(rb'\["[0-9a-f-]{36}",\d+,(?:true|false),(?:true|false)\]|"[0-9a-f-]{36}"')
# Text that most references repeat, which zlib then need not store. Stored rows depend on it: never change it.
_ZLIB_DICTIONARY = (
    b'{"project":"","documents":[],"entries":[",1,true,false],["],"parts":{},"omitted":[],"marks":{},'
    b'"conflicts":{},"corrections":[],"titles_listed":0,"file_names":[],"file_count":0,"open_findings":0,'
    b'"elsewhere":[false,0,0,0,0]}{"entries":[["",1,false,false]],"documents":[],"marks":{},"conflicts":{},'
    b'"corrections":[],"sent":[["",[[0,]],false,[],null]],"notices":[],"seen":["m::1::0-999999999"],"opening":""}'
)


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
    # Which memories and groups of memories (see `core.runs.covering`) the daily counts already include for
    # this run, so that each is counted once. It holds the first `COUNTED_ID_BYTES` of each one's id.
    counted = models.BinaryField(default=b"")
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

    def id_in(self, scope_id: uuid.UUID) -> uuid.UUID:
        """The id of the `SharedReferences` row that stores these references for the scope."""
        return uuid.UUID(bytes=hashlib.sha256(scope_id.bytes + self.digest).digest()[:16])

    def packed(self, base: "SharedReferences | None" = None) -> bytes:
        """Compressed JSON. Random ids do not compress, so each item that `base` lists becomes its number."""
        if not base:
            return _compress(to_json(self))
        numbers, ids = numbers_in(base), dict[bytes, bytes]()

        def number_of(found: re.Match[bytes]) -> bytes:
            if number := numbers.get(found[0]):
                # A later part, such as "marks", may name the same memory by its id.
                ids[found[0][_ID]] = _ID_MARK + number.removeprefix(_MARK)
            return number or ids.get(found[0], found[0])

        return _MARK + base.id.bytes + _compress(_ITEM.sub(number_of, to_json(self)))

    @classmethod
    def unpack(cls, packed: bytes | memoryview) -> "References":
        if packed[:1] != _MARK:
            return cls(from_json(_decompress(packed)))
        items = list(numbers_in(SharedReferences(id=uuid.UUID(bytes=bytes(packed[1:17])))))

        def text_of(found: re.Match[bytes]) -> bytes:
            item = items[int(found[2])]
            return item if found[1] == _MARK else item[_ID]

        return cls(from_json(_MARKED_NUMBER.sub(text_of, _decompress(packed[17:]))))


def _compress(text: bytes) -> bytes:
    compressor = zlib.compressobj(zdict=_ZLIB_DICTIONARY)
    return compressor.compress(text) + compressor.flush()


def _decompress(packed: bytes | memoryview) -> bytes:
    return zlib.decompressobj(zdict=_ZLIB_DICTIONARY).decompress(packed)


@lru_cache(maxsize=32)
def numbers_in(base: "SharedReferences") -> dict[bytes, bytes]:
    """Maps each item that a base row lists, as JSON, to the marked number that stands for it.

    `base` needs only its id. That id is a hash of the row's content, so the cache is never out of date.
    """
    listed = _decompress(base.packed or SharedReferences.objects.get(pk=base.pk).packed)
    return {item: b"%b%d" % (_MARK, n) for n, item in enumerate(_ITEM.findall(listed))}


class SharedReferences(models.Model):
    """What a briefing or a recall sent, stored once for all the receipts that say the same.

    A few rows are bases instead: they hold only a list of references, which other rows refer to by number.
    """

    id = models.UUIDField(primary_key=True)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="+", db_index=False)
    # Updated at most once a minute. A recently used row is kept, as its receipt may not be committed yet.
    used_at = models.DateTimeField()
    packed = models.BinaryField()
    # The id of the base row that is needed to unpack this row. The clean-up keeps every row named here.
    base = models.UUIDField(null=True, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["scope"], name="shared_by_scope")]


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
