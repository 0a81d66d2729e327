"""Makes, revokes and authenticates API keys."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import OperationalError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string

from accounts.actor import Actor, Door, for_member
from accounts.announcing import announce
from accounts.models import ApiKey, Membership, Organization, Project, User, first_or_raise
from accounts.names import clean_name
from accounts.organizations import lock_membership
from accounts.projects import get_project
from accounts.rate_limit import count_request
from memory.common.inputs import clean_choice
from memory.common.refusals import Invalid, NotFound, Unauthorized
from memory.common.rights import ACCESS_HEADER, Access, Right, Role, key_rights
from memory.database import background_writes
from memory.database.direct_sql import select

PREFIX = "cok_"
# `last_used_at` is updated at most this often, so that not every request causes a write.
LAST_USED_PRECISION = timedelta(minutes=1)

# This is raw SQL because every REST and MCP request runs it, and the ORM is about five times slower.
_KEY_AND_ROLE = """
    SELECT k.*, o.name AS organization_name, o.short_id AS organization_short_id, m.role AS maker_role
    FROM accounts_apikey k
    JOIN accounts_organization o ON o.id = k.organization_id
    LEFT JOIN accounts_membership m ON m.organization_id = k.organization_id AND m.user_id = k.maker_id
"""


@transaction.atomic
def create_key(
    actor: Actor,
    *,
    name: str,
    project: Project | None,
    access: str = Access.AGENT,
    service: bool = False,
    expires_at: datetime | None = None,
    command: str = "",
) -> tuple[ApiKey, str]:
    """Returns the key and its token, which cannot be read again. No project means organization-wide."""
    actor.require(Right.MAKE_KEYS)
    # Check again under the lock, so that a member who is being removed cannot make a key at that moment.
    lock_membership(actor).require(Right.ADMINISTER if service or project is None else Right.MAKE_KEYS)
    if expires_at and expires_at <= timezone.now():
        raise Invalid("The expiry must be in the future.", field="expires_at")
    token, stored = _new_key_token()
    key = ApiKey.objects.create(
        organization=actor.organization,
        project=get_project(actor, str(project.pk)) if project else None,
        maker=None if service else actor.user,
        service_maker=actor.user if service else None,
        name=clean_name(name, within=actor.organization),
        access=clean_choice(access, "access", Access),
        expires_at=expires_at,
        command=command,
        **stored,
    )
    reach = f"{key.access} access to {key.project or 'the whole organization'}"
    announce(actor, "create", key, f"{reach}, only for {command}" if command else reach)
    return key, token


def replace_token(key: ApiKey) -> str | None:
    """Gives the key a new token and returns it. Returns None if the key has been revoked."""
    token, stored = _new_key_token()
    return token if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(**stored) else None


def _new_key_token() -> tuple[str, dict[str, str]]:
    token = PREFIX + new_token()
    return token, {"prefix": token[: len(PREFIX) + 6], "token_hash": hash_token(token)}


def visible_keys(actor: Actor) -> QuerySet[ApiKey]:
    """An admin sees every key of the organization, anyone else their own."""
    actor.require(Right.MAKE_KEYS)
    keys = ApiKey.objects.filter(organization=actor.organization)
    if Right.ADMINISTER not in actor.rights:
        keys = keys.filter(maker=actor.user)
    return keys.select_related(
        "project", "maker", "service_maker", "device_login", "device_command"
    ).order_by("-created_at")


def working(keys: QuerySet[ApiKey]) -> QuerySet[ApiKey]:
    return keys.filter(revoked_at=None).exclude(expires_at__lte=timezone.now())


def service_keys_known_to(actor: Actor, person: User) -> QuerySet[ApiKey]:
    """The working service keys whose token the person has seen, or may have seen if no maker is recorded."""
    if Right.ADMINISTER not in actor.rights:
        return ApiKey.objects.none()
    return working(visible_keys(actor)).filter(Q(service_maker=person) | Q(service_maker=None), maker=None)


def get_key(actor: Actor, key_id: UUID) -> ApiKey:
    return first_or_raise(visible_keys(actor).filter(pk=key_id), NotFound("There is no such key."))


@transaction.atomic
def revoke_key(actor: Actor, key_id: UUID) -> ApiKey:
    key = get_key(actor, key_id)
    if key.revoked_at is None:
        key.revoked_at = timezone.now()
        if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=key.revoked_at):
            announce(actor, "delete", key)
    return key


@transaction.atomic
def revoke_by_token(token: str) -> None:
    """Revokes a personal key for whoever has its token. An unknown token is ignored."""
    key = working(ApiKey.objects.filter(token_hash=hash_token(token)))
    if key.filter(maker=None).exists():
        raise Invalid("Others may be using this service key, so only an admin can revoke it, under Keys.")
    # A key approved for one command is always revoked afterwards, so Activity does not list that.
    key.exclude(command="").update(revoked_at=timezone.now())
    revoke_automatically(key, "as its login ended")


@transaction.atomic
def revoke_automatically(keys: QuerySet[ApiKey], why: str) -> int:
    """Revokes keys that nobody asked to revoke, and returns how many. Activity names each key's maker."""
    keys = keys.filter(revoked_at=None)
    for key in keys:
        for member in Membership.objects.filter(organization=key.organization_id, user=key.maker_id):
            announce(for_member(member, Door.SERVER), "delete", key, why)
    return keys.update(revoked_at=timezone.now())


def revoke_grants(user: User) -> None:
    """A new password ends the person's OAuth tokens, so the keys that stand for them are revoked too."""
    revoke_automatically(user.keys.exclude(granted_to=""), "as its maker’s password was changed")


def authenticate(authorization: str, door: Door, most_access: str = "") -> Actor:
    """Returns the actor for the API key in an `Authorization` header."""
    return actor_of(find_by_token(bearer_token(authorization)), door, most_access)


def bearer_token(authorization: str) -> str:
    scheme, _, token = authorization.strip().partition(" ")
    token = token.strip()
    if scheme.lower() != "bearer" or not token:
        raise Unauthorized("No API key was sent: send the header 'Authorization: Bearer KEY'.")
    if token.startswith("$"):
        raise Unauthorized(
            "The API key arrived as an unexpanded variable: set it in the environment that starts the client."
        )
    return token


def find_by_token(token: str) -> ApiKey | None:
    return next(iter(select(ApiKey, f"{_KEY_AND_ROLE} WHERE k.token_hash = %s", hash_token(token))), None)


def find_by_id(key_id: UUID) -> ApiKey | None:
    return next(iter(select(ApiKey, f"{_KEY_AND_ROLE} WHERE k.id = %s", key_id)), None)


def actor_of(key: Any, door: Door, most_access: str = "") -> Actor:
    """Checks a key from `find_by_token` or `find_by_id`, counts the request and returns the key's actor.

    `most_access` is the request's `ACCESS_HEADER`. It can lower the key's access, and never raises it.
    """
    if key is None:
        raise Unauthorized("This API key is not known here: check it, or make a new one in the dashboard.")
    now = timezone.now()
    role = key.maker_role if key.maker_id else Role.ADMIN
    if key.revoked_at or role is None:
        raise Unauthorized("This API key was revoked: make a new one in the dashboard.")
    if key.expired:
        raise Unauthorized("This API key has expired: make a new one in the dashboard.")
    count_request(key.pk)
    if key.last_used_at is None or now - key.last_used_at > LAST_USED_PRECISION:
        # A full disk must not stop a key from reading.
        with suppress(OperationalError):
            background_writes.write(_store_uses, key.pk, (key.pk, now), wait=key.last_used_at is None)
    if most_access:
        ceiling = clean_choice(most_access, ACCESS_HEADER, Access)
        key.access = min(key.access, ceiling, key=list(Access).index)
    rights = key_rights(
        Access(key.access),
        organization_wide=key.project_id is None,
        maker=Role(role),
        for_command=bool(key.command),
    )
    named = [key.organization_id, key.organization_name, key.organization_short_id]
    key.organization = Organization.from_db(key._state.db, ["id", "name", "short_id"], named)
    return Actor(key.organization, door, rights, key=key)


def _store_uses(uses: Sequence[tuple[UUID, datetime]]) -> None:
    for key_id, at in sorted(uses):
        ApiKey.objects.filter(pk=key_id).update(last_used_at=at)


def new_token() -> str:
    """Returns a token to show once and store as a hash. Its 43 letters and digits hold 256 bits."""
    return get_random_string(43)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
