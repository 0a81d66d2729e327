"""The log of changes, which Activity and Undo read, and from which workers update their indexes."""

from enum import StrEnum

from django.db import models

from accounts.models import ApiKey, User
from memory.models.scope import Scope


class Action(StrEnum):
    CREATE = "create"
    IMPORT = "import"
    REMEMBER = "remember"
    # A note gained an author, whose agent learned it too, or lost one who had no room for it.
    SHARE = "share"
    EDIT = "edit"
    APPROVE = "approve"
    MOVE = "move"
    ARCHIVE = "archive"
    PRUNE = "prune"
    TRIM = "trim"
    SUPERSEDE = "supersede"
    # A memory was archived at its expiry. `EXPIRE` is different: the clean-up removed a row for good.
    LAPSE = "lapse"
    RESTORE = "restore"
    DELETE = "delete"
    ERASE = "erase"
    EXPIRE = "expire"
    UNDO = "undo"
    CONFIGURE = "configure"
    APPEND = "append"
    UPLOAD = "upload"
    MAP = "map"
    REPORT = "report"
    FLAG = "flag"
    DECIDE = "decide"


class Event(models.Model):
    """One change to one thing. It holds no text that can be erased, so erasing never has to touch it."""

    scope = models.ForeignKey(Scope, models.CASCADE, related_name="events", db_index=False)
    scope_version = models.PositiveBigIntegerField()
    batch = models.UUIDField(db_index=True)
    action = models.CharField(max_length=16)
    # The permission that the batch needed. Undoing it needs at least the same.
    need = models.CharField(max_length=16)
    actor = models.TextField()
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    key = models.ForeignKey(ApiKey, models.SET_NULL, null=True, related_name="+", db_index=False)
    door = models.CharField(max_length=16)
    created_at = models.DateTimeField()

    # The model name and id of what changed; no foreign key, since the event outlives it.
    subject = models.CharField(max_length=16)
    subject_id = models.UUIDField(db_index=True)
    # The subject's status and version before and after. `before` is null if the change created it.
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        indexes = [models.Index(fields=["scope", "scope_version"], name="event_catch_up")]
