"""Logins from the command line, by OAuth's device flow (RFC 8628).

allauth's version is not used: it keeps codes unhashed in the cache, where a poll can overwrite an answer.
"""

import re
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string
from oauthlib.oauth2.rfc6749.errors import InvalidGrantError
from oauthlib.oauth2.rfc8628.errors import AccessDenied, AuthorizationPendingError, ExpiredTokenError

from accounts import keys
from accounts.actor import Actor
from accounts.keys import hash_token, new_token
from accounts.models import COMMAND_CHARS, ApiKey, DeviceLogin, Project, first_or_raise
from accounts.names import clean_name
from memory.common.inputs import clean_choice, clean_line
from memory.common.refusals import Invalid
from memory.common.rights import Access

CLIENT_ID = "carryover-cli"
LIFETIME = timedelta(minutes=10)
# A command revokes its key when it ends. This limit is for one that is killed before it can.
COMMAND_KEY_MINUTES = 15
# The code has no vowels, so that it spells no word, and no letter that looks like a digit.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_UNKNOWN = "That code is wrong, has expired or was already used. Check it, or run the command again."


class IssuedTokens(NamedTuple):
    """A token is empty if its key was not asked for, or not approved."""

    project: Project | None
    login_token: str
    command_token: str


def start(*, name: str, project: str, address: str, access: str = "", command: str = "") -> tuple[str, str]:
    """Returns the code that the program keeps, and the one that the person types.

    `access` asks for a login, and `command` for that command's approval. Neither means an agent login.
    """
    command = clean_line(command, "command", limit=COMMAND_CHARS, required=False)
    if access or not command:
        access = clean_choice(access or Access.AGENT, "access", Access)
    device_code = new_token()
    user_code = "-".join(get_random_string(4, _LETTERS) for _ in range(2))
    DeviceLogin.objects.create(
        device_code_hash=hash_token(device_code),
        user_code_hash=_hash_typed(user_code),
        name=clean_name(name, required=False) or "Command line",
        wanted_project=clean_name(project, "project", required=False),
        address=address,
        access=access,
        command=command,
        expires_at=timezone.now() + LIFETIME,
    )
    return device_code, user_code


def find(user_code: str) -> DeviceLogin:
    matching = _unanswered().filter(user_code_hash=_hash_typed(user_code))
    return first_or_raise(matching, Invalid(_UNKNOWN, field="code"))


@transaction.atomic
def approve(actor: Actor, login: DeviceLogin, *, project: Project, with_command: bool = True) -> None:
    """Makes the keys at once, so that revoking the person's keys also cancels a login not yet collected."""
    if login.access:
        login.key, _ = keys.create_key(actor, name=login.name, project=project, access=login.access)
    if login.command and with_command:
        login.command_key, _ = keys.create_key(
            actor,
            name=login.name,
            project=project,
            access=Access.WRITE,
            command=login.command,
            expires_at=timezone.now() + timedelta(minutes=COMMAND_KEY_MINUTES),
        )
    _answer(login, key=login.key, command_key=login.command_key)


def deny(login: DeviceLogin) -> None:
    _answer(login, denied=True)


def collect(device_code: str) -> IssuedTokens:
    """Returns an approved login's tokens, once. Otherwise raises the OAuth error to send to the program."""
    found = DeviceLogin.objects.filter(device_code_hash=hash_token(device_code))
    unknown = InvalidGrantError("This device code is not known, or was already used.")
    login = first_or_raise(found.select_related("key__project", "command_key__project"), unknown)
    if login.expires_at <= timezone.now():
        raise ExpiredTokenError("The code has expired. Log in again.")
    if login.denied:
        raise AccessDenied("The login was denied in the browser.")
    key = login.key or login.command_key
    if key is None:
        raise AuthorizationPendingError("Nobody has answered in the browser yet.")
    with transaction.atomic():
        deleted, _ = found.delete()
        if not deleted:
            raise unknown
        login_token = keys.replace_token(login.key) if login.key else ""
        command_token = keys.replace_token(login.command_key) if login.command_key else ""
    if login_token is None or command_token is None:
        raise AccessDenied("The key was revoked before it was collected.")
    return IssuedTokens(key.project, login_token, command_token)


def drop_expired_logins() -> None:
    """Deletes expired logins, and the keys that were made for them but never collected."""
    now = timezone.now()
    expired = DeviceLogin.objects.filter(expires_at__lt=now - LIFETIME)
    ApiKey.objects.filter(Q(device_login__in=expired) | Q(device_command__in=expired)).delete()
    expired.delete()


def _unanswered() -> QuerySet[DeviceLogin]:
    return DeviceLogin.objects.filter(key=None, command_key=None, denied=False, expires_at__gt=timezone.now())


def _answer(login: DeviceLogin, **answer: object) -> None:
    if not _unanswered().filter(pk=login.pk).update(**answer):
        raise Invalid(_UNKNOWN)


def _hash_typed(user_code: str) -> str:
    return hash_token(re.sub(r"[\s-]", "", user_code).upper())
