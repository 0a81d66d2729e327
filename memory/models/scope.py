"""Scopes, which own all other rows, and the values that an organization has allowed as not secret."""

import uuid
from typing import TypeVar

from django.db import models
from django.utils import timezone

from accounts.models import Organization, Project, User
from memory.common import limits
from memory.common.vocabulary import Language

Row = TypeVar("Row", bound=models.Model)


class OutsideTrash(models.Manager[Row]):
    """Leaves out rows that are in the trash. As a default manager, it does so for related lookups too."""

    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(trashed_at=None)


class Scope(models.Model):
    """Where memories live: a project, or the organization itself. Its row is the lock for every write."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="+")
    project = models.OneToOneField(Project, models.CASCADE, null=True, related_name="+")
    max_memories = models.PositiveIntegerField(default=limits.DEFAULT_SLOTS)
    hold_learned = models.BooleanField(default=False)
    briefing_budget = models.PositiveIntegerField(default=limits.DEFAULT_BUDGET)
    review_after_days = models.PositiveIntegerField(default=limits.DEFAULT_REVIEW_DAYS)
    language = models.CharField(max_length=16, default=Language.ENGLISH.value)
    # Rises with every change, so that a worker can tell whether its index is current.
    version = models.PositiveBigIntegerField(default=0)
    # The batch of events that made this version. A restored database repeats versions, but never batches.
    last_batch = models.UUIDField(null=True)
    # No active memory expires before this, so a request need not look for one.
    next_expiry = models.DateTimeField(null=True)
    # The versions of this scope and of the organization up to which duplicates and conflicts have been found.
    compared_version = models.PositiveBigIntegerField(default=0)
    compared_inherited_version = models.PositiveBigIntegerField(default=0)
    # The embedding model, and the scope's version, at which every text last had a vector.
    embedded_model = models.CharField(max_length=16, blank=True)
    embedded_version = models.PositiveBigIntegerField(default=0)

    # The organization's scope, if `access.project_scope` has just read it in the same query.
    read_along: "Scope | None" = None

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["organization"], condition=models.Q(project=None), name="one_organization_scope"
            )
        ]

    def __str__(self) -> str:
        return str(self.project or self.organization)

    @property
    def is_organization(self) -> bool:
        return self.project_id is None

    @property
    def kind(self) -> str:
        return "organization" if self.is_organization else "project"


class AllowedSecret(models.Model):
    """The hash of a value about which a person said "This is not a secret"."""

    organization = models.ForeignKey(Organization, models.CASCADE, related_name="+")
    fingerprint = models.CharField(max_length=64)
    allowed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organization", "fingerprint"], name="one_allowed_secret")
        ]
