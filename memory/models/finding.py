"""Findings: problems that agents or people report."""

import uuid

from django.db import models
from django.utils import timezone

from accounts.models import ApiKey, choices
from memory.common.limits import RUN_CHARS, TITLE_CHARS
from memory.common.vocabulary import FindingStatus
from memory.models.scope import OutsideTrash, Scope

# How `Actor.name` ends for a key. It identifies an agent's finding even if the key is gone.
_BY_A_KEY = " (key)"
# The findings for which `Finding.awaits_review` is true.
AWAITS_REVIEW = models.Q(decided_by="", author__endswith=_BY_A_KEY)
# The findings that only their author's agents may read: the undecided and the dismissed ones.
UNACCEPTED = AWAITS_REVIEW | models.Q(status=FindingStatus.DISMISSED, author__endswith=_BY_A_KEY)


class Finding(models.Model):
    """A problem that an agent or a person saw."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="findings", db_index=False)
    title = models.CharField(max_length=TITLE_CHARS)
    detail = models.TextField()
    # The rule that it says is broken, as a quote.
    rule = models.TextField(blank=True)
    # A stored `question` is shown as open while a source of rules contains its quote.
    status = models.CharField(max_length=16, choices=choices(FindingStatus))
    author = models.TextField()
    key = models.ForeignKey(ApiKey, models.SET_NULL, null=True, related_name="+")
    run = models.CharField(max_length=RUN_CHARS, blank=True)
    decided_by = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    trashed_at = models.DateTimeField(null=True)

    objects = OutsideTrash["Finding"]()
    with_trash = models.Manager["Finding"]()

    class Meta:
        indexes = [models.Index(fields=["scope", "status", "created_at"], name="finding_listing")]

    def __str__(self) -> str:
        return self.title

    @property
    def awaits_review(self) -> bool:
        """Whether an agent reported it and nobody has decided it."""
        return not self.decided_by and self.author.endswith(_BY_A_KEY)
