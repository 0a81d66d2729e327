"""The tables for users, organizations, projects, keys and command-line logins."""

import uuid
from enum import StrEnum
from typing import TypeVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from memory.common.rights import Access, Role

Row = TypeVar("Row", bound=models.Model)

NAME_CHARS = 100
COMMAND_CHARS = 200


def choices(values: type[StrEnum]) -> list[tuple[str, str]]:
    return [(value.value, value.value.replace("_", " ").capitalize()) for value in values]


def first_or_raise(rows: models.QuerySet[Row], error: Exception) -> Row:
    if (row := rows.first()) is None:
        raise error
    return row


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    # Whether the address is known to be this person's: see `accounts.ownership`.
    email_confirmed = models.BooleanField(default=False, db_default=False)
    name = models.CharField(max_length=NAME_CHARS, blank=True)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    def __str__(self) -> str:
        return self.name or self.email


class Organization(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=NAME_CHARS)
    short_id = models.SlugField(unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=choices(Role))
    created_at = models.DateTimeField(default=timezone.now)
    # These three schedule the weekly mail (see `accounts.digests`). No due time means that it is due now.
    wants_digest = models.BooleanField(default=True, db_default=True)
    digest_due_at = models.DateTimeField(null=True)
    digest_sent_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organization", "user"], name="one_membership")]


class Invitation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="invitations")
    email = models.EmailField()
    role = models.CharField(max_length=16, choices=choices(Role))
    token_hash = models.CharField(max_length=64, unique=True)
    # True if the link was only sent by mail. Whoever uses it has then shown that the address is theirs.
    mailed = models.BooleanField(default=False, db_default=False)
    invited_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()


class Project(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="projects")
    name = models.CharField(max_length=NAME_CHARS)
    short_id = models.SlugField()
    url = models.TextField(blank=True)
    project_type = models.CharField(max_length=40, default="web")
    description = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organization", "short_id"], name="one_short_id"),
            models.UniqueConstraint(fields=["organization", "name"], name="one_project_name"),
        ]

    def __str__(self) -> str:
        return self.name


class ApiKey(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="keys")
    # The project is None if the key covers the whole organization.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="keys")
    # This is None for a service key, which belongs to the organization.
    maker = models.ForeignKey(User, models.CASCADE, null=True, related_name="keys")
    # Who made a service key, and so has seen its token. It does not affect rights. Older keys have none.
    service_maker = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=NAME_CHARS)
    access = models.CharField(max_length=16, choices=choices(Access))
    prefix = models.CharField(max_length=16)
    token_hash = models.CharField(max_length=64, unique=True)
    # Set only for an OAuth grant: where the client receives its code. Such a key's token is never shown.
    granted_to = models.TextField(blank=True, default="", db_default="")
    # For a key that a person approved for one command, such as `carryover import`. It lasts only minutes.
    command = models.CharField(max_length=COMMAND_CHARS, blank=True, default="", db_default="")
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def author(self) -> str:
        """Identifies whose agents use this key: its person's, or its own if it is a service key."""
        return f"person:{self.maker_id}" if self.maker_id else f"key:{self.pk}"

    @property
    def lost_admin_rights(self) -> bool:
        """Whether this organization-wide write key is limited to projects, as its maker is no admin now."""
        if self.access != Access.WRITE or self.project_id or not self.maker_id:
            return False
        maker = Membership.objects.filter(organization=self.organization_id, user=self.maker_id)
        return maker.exclude(role=Role.ADMIN).exists()

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class DeviceLogin(models.Model):
    """A request from the command line that waits for a person's answer, or has yet to collect it.

    It asks for a login to save, for the approval of one command, or (from `carryover connect`) for both.
    """

    device_code_hash = models.CharField(max_length=64, unique=True)
    user_code_hash = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=NAME_CHARS)
    wanted_project = models.CharField(max_length=NAME_CHARS, blank=True)
    address = models.TextField()
    # The access of the login to save. Empty if only a command is to be approved.
    access = models.CharField(max_length=16, blank=True, default="agent", db_default="agent")
    command = models.CharField(max_length=COMMAND_CHARS, blank=True, default="", db_default="")
    key = models.OneToOneField(ApiKey, models.CASCADE, null=True, related_name="device_login")
    command_key = models.OneToOneField(ApiKey, models.CASCADE, null=True, related_name="device_command")
    denied = models.BooleanField(default=False)
    expires_at = models.DateTimeField()
