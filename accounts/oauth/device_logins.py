"""The device flow's state (RFC 8628). allauth's keeps its codes unhashed in the cache, where a poll can
overwrite the person's answer, so a login is a row here.
"""

import re
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string
from oauthlib.oauth2.rfc6749.errors import InvalidGrantError
from oauthlib.oauth2.rfc8628.errors import AccessDenied, AuthorizationPendingError, ExpiredTokenError

from accounts import keys
from accounts.actor import Actor
from accounts.models import ApiKey, DeviceLogin, Project
from accounts.names import clean_name
from accounts.refusals import Invalid
from accounts.tokens import hash_token, new_token

CLIENT_ID = "carryover-cli"
LIFETIME = timedelta(minutes=10)
# No vowels, so no words, and nothing that looks like a digit.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_UNKNOWN = "That code is wrong, has expired or was already used. Check it, or run carryover login again."


def start(*, name: str, project: str, address: str) -> tuple[str, str]:
    """Returns the code that the program keeps, and the one that the person types."""
    device_code = new_token()
    user_code = "-".join(get_random_string(4, _LETTERS) for _ in range(2))
    DeviceLogin.objects.create(
        device_code_hash=hash_token(device_code),
        user_code_hash=_hash_typed(user_code),
        name=clean_name(name, required=False) or "Command line",
        wanted_project=clean_name(project, "project", required=False),
        address=address,
        expires_at=timezone.now() + LIFETIME,
    )
    return device_code, user_code


def find(user_code: str) -> DeviceLogin:
    login = _unanswered().filter(user_code_hash=_hash_typed(user_code)).first()
    if login is None:
        raise Invalid(_UNKNOWN, field="code")
    return login


@transaction.atomic
def approve(actor: Actor, login: DeviceLogin, *, project: Project, access: str) -> ApiKey:
    """The key is made now, so that whatever revokes the person's keys also stops this login."""
    key, _ = keys.create_key(actor, name=login.name, project=project, access=access)
    _answer(login, key=key)
    return key


def deny(login: DeviceLogin) -> None:
    _answer(login, denied=True)


def collect(device_code: str) -> tuple[ApiKey, str]:
    """The key and its token, once. Until then, raises the error that the program is to be told."""
    found = DeviceLogin.objects.filter(device_code_hash=hash_token(device_code))
    login = found.select_related("key__project").first()
    unknown = InvalidGrantError("This device code is not known, or was already used.")
    if login is None:
        raise unknown
    if login.expires_at <= timezone.now():
        raise ExpiredTokenError("The code has expired. Log in again.")
    if login.denied:
        raise AccessDenied("The login was denied in the browser.")
    if login.key is None:
        raise AuthorizationPendingError("Nobody has answered in the browser yet.")
    with transaction.atomic():
        deleted, _ = found.delete()
        if not deleted:
            raise unknown
        token = keys.replace_token(login.key)
    if token is None:
        raise AccessDenied("The key was revoked before it was collected.")
    return login.key, token


def drop_expired_logins() -> None:
    """With them go the keys that nobody came for."""
    now = timezone.now()
    ApiKey.objects.filter(device_login__expires_at__lt=now - LIFETIME).delete()
    DeviceLogin.objects.filter(expires_at__lt=now - LIFETIME).delete()


def _unanswered() -> QuerySet[DeviceLogin]:
    return DeviceLogin.objects.filter(key=None, denied=False, expires_at__gt=timezone.now())


def _answer(login: DeviceLogin, **answer: object) -> None:
    if not _unanswered().filter(pk=login.pk).update(**answer):
        raise Invalid(_UNKNOWN)


def _hash_typed(user_code: str) -> str:
    return hash_token(re.sub(r"[\s-]", "", user_code).upper())
