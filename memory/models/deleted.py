from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from memory.models.scope import Scope


class Deleted(models.Model):
    """A deleted finding or code map, kept for Undo alone, so that no reader has to leave it out."""

    # The id that it had, and gets back.
    id = models.UUIDField(primary_key=True)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="+")
    batch = models.UUIDField(db_index=True)
    subject = models.CharField(max_length=16)
    values = models.JSONField(encoder=DjangoJSONEncoder)
    deleted_at = models.DateTimeField()
