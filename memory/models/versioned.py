from django.db import models
from django.utils import timezone


class Versioned(models.Model):
    """One version of a text: its number, and who wrote it, when, through which door."""

    version = models.PositiveIntegerField(default=1)
    editor = models.TextField()
    door = models.CharField(max_length=16)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
