"""Counts by day of what agents were sent. They outlast the receipts, and hold no text."""

from django.db import models

from memory.models.memory import Memory
from memory.models.scope import Scope


class DailyUse(models.Model):
    """What one person's agents were sent in one project on one day, in UTC."""

    scope = models.ForeignKey(Scope, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    # A user's id, or 0 for all service keys. It is no foreign key, so that the counts outlast the account.
    person = models.BigIntegerField()
    runs = models.BigIntegerField(default=0)
    tokens = models.BigIntegerField(default=0)
    # All guards that fired, those of them that stopped a command, and those whose command then changed.
    guards = models.BigIntegerField(default=0)
    commands_stopped = models.BigIntegerField(default=0)
    commands_changed = models.BigIntegerField(default=0)
    # Only hooks say which files a run opens, so only their runs can be compared with instruction files.
    hook_runs = models.BigIntegerField(default=0)
    hook_tokens = models.BigIntegerField(default=0)
    covering_bytes = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scope", "day", "person"], name="one_daily_use")]


class DailySent(models.Model):
    """How many of a project's runs got a memory on one day. A run counts once, when it first gets it."""

    scope = models.ForeignKey(Scope, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="+", db_constraint=False, db_index=False)
    runs = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["memory", "scope", "day"], name="one_daily_sent")]
        indexes = [models.Index(fields=["scope", "day"], name="sent_by_day")]


class SentHistory(models.Model):
    """One memory's `DailySent` rows from before yesterday, in a small fraction of their size."""

    scope = models.ForeignKey(Scope, models.CASCADE, related_name="+")
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="+", db_constraint=False, db_index=False)
    # The last day on which a run got the memory.
    last_day = models.DateField()
    # The number of runs on that day, then on the day before, and so on. Each is 4 bytes, little-endian,
    # and the whole is compressed with zlib.
    runs = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["memory", "scope"], name="one_sent_history")]
