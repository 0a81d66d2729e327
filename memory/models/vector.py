from django.db import models

from memory.models.scope import Scope


class StoredVector(models.Model):
    """What a model made of a memory or of a file's passage. Derived: deleting it loses nothing."""

    scope = models.ForeignKey(Scope, models.CASCADE, related_name="vectors", db_index=False)
    model = models.CharField(max_length=16)
    # A hash of the text and of its subject's id.
    text_key = models.CharField(max_length=32)
    # The memory or file, so that erasing one takes its vectors along.
    subject_id = models.UUIDField(db_index=True)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scope", "model", "text_key"], name="one_vector")]
