"""OAuth grants for MCP clients.

A person's consent is stored as an `ApiKey`. allauth's codes and tokens refer to it by their grant id.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode, urlsplit
from uuid import UUID

from allauth.idp.oidc.internal.oauthlib.server import get_server
from allauth.idp.oidc.models import Client, Token
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils import timezone
from oauthlib.oauth2.rfc6749 import errors

from accounts import keys
from accounts.actor import Actor, Door
from accounts.models import ApiKey, Project, first_or_raise
from accounts.oauth import clients
from memory.common.inputs import storable
from memory.common.refusals import Invalid, Unauthorized

# A new key lasts this long. Once the client fetches its tokens, the key lasts as long as its refresh token.
_UNCOLLECTED = timedelta(minutes=10)
# allauth deletes a used refresh token. We keep its hash under this type, to detect a second use.
_USED_REFRESH = "ur"
# A second use this soon is not treated as theft, because a client's parallel requests may each refresh.
_REUSE_GRACE = timedelta(seconds=10)
_UNKNOWN = "This code or token is unknown, has expired or was already used."
_TOKEN_PARAMETERS = ("grant_type", "client_id", "code", "code_verifier", "redirect_uri", "refresh_token")


@dataclass(frozen=True)
class AuthorizationRequest:
    """A valid authorization request."""

    # The client's name, and the host that publishes its document if it has one.
    name: str
    publisher: str
    redirect_uri: str
    destination: str
    # The request with only the parameters that a code needs, so that none can start an OpenID Connect flow.
    uri: str


def read_request(query: Mapping[str, Any]) -> AuthorizationRequest:
    client = clients.find(query.get("client_id", ""))
    redirect_uri, challenge = query.get("redirect_uri", ""), query.get("code_challenge", "")
    registered = clients.registered_redirect(client, redirect_uri)
    if query.get("response_type") != "code":
        raise Invalid("The response_type must be code.")
    if query.get("code_challenge_method") != "S256" or not re.fullmatch(r"[A-Za-z0-9_-]{43}", challenge):
        raise Invalid("The client must use PKCE, with a code_challenge made by the method S256.")
    needed = ("client_id", "response_type", "code_challenge", "code_challenge_method")
    # allauth would refuse another port of `localhost`, so it is given the redirect as it was registered.
    uri = "/?" + urlencode({name: query[name] for name in needed} | {"redirect_uri": registered})
    try:
        get_server().validate_authorization_request(uri)
    except errors.OAuth2Error as error:
        raise Invalid(f"The client's request is not valid: {error.description or error.error}") from None
    name, publisher = clients.name_of(client), clients.publisher(client.id)
    return AuthorizationRequest(name, publisher, redirect_uri, clients.destination(redirect_uri), uri)


@transaction.atomic
def grant(actor: Actor, authorization: AuthorizationRequest, *, project: Project, access: str) -> str:
    """Makes the key, and returns the authorization code."""
    key, _ = keys.create_key(
        actor,
        name=authorization.name,
        project=project,
        access=access,
        expires_at=timezone.now() + _UNCOLLECTED,
    )
    ApiKey.objects.filter(pk=key.pk).update(granted_to=authorization.destination, prefix="")
    headers, _, _ = get_server().create_authorization_response(
        authorization.uri, credentials={"user": actor.user}
    )
    code = str(QueryDict(urlsplit(headers["Location"]).query)["code"])
    stored = Token.objects.lookup(Token.Type.AUTHORIZATION_CODE, code)
    stored.set_grant_id(key.pk.hex)
    stored.set_redirect_uri(authorization.redirect_uri)
    stored.save()
    return code


def exchange(sent: Mapping[str, Any]) -> dict[str, Any]:
    """Exchanges an authorization code or a refresh token for new tokens. Each can be used once."""
    form = {name: storable(sent[name], name) for name in _TOKEN_PARAMETERS if name in sent}
    presented = _presented(form)
    with transaction.atomic():
        # Lock first, so that if two requests arrive together, the second finds the code or token used.
        token = first_or_raise(presented.select_for_update(), errors.InvalidGrantError(_UNKNOWN))
        key = ApiKey.objects.filter(pk=token.get_grant_id(), revoked_at=None)
        if not key.exists():
            raise errors.InvalidGrantError("This access was revoked. Log in again.")
        if token.type == Token.Type.AUTHORIZATION_CODE and not form.get("redirect_uri"):
            # OAuth 2.1 dropped this parameter, since PKCE does its job. One that is sent must still match.
            form["redirect_uri"] = token.get_redirect_uri()
        _, body, status = get_server().create_token_response("/", "POST", urlencode(form))
        reply: dict[str, Any] = json.loads(body)
        if status == 200:
            lifetime = timedelta(seconds=settings.IDP_OIDC_REFRESH_TOKEN_EXPIRES_IN)
            key.update(expires_at=timezone.now() + lifetime)
            if token.type == Token.Type.REFRESH_TOKEN:
                token.pk, token.type, token.created_at = None, _USED_REFRESH, timezone.now()
                token.save()
            return reply
        # If a code was used twice or the password changed, allauth revokes the tokens. Revoke the key too.
        if not token.is_valid() or presented.filter(data__reused=True).exists():
            keys.revoke_automatically(key, "as its sign-in was no longer valid")
    raise errors.CustomOAuth2Error(reply["error"], reply.get("error_description"), status_code=status)


def authenticate(authorization: str, door: Door, most_access: str = "") -> Actor:
    """Returns the actor for the API key or OAuth access token in an `Authorization` header."""
    token = keys.bearer_token(authorization)
    return keys.actor_of(keys.find_by_token(token) or _key_of_access_token(token), door, most_access)


def drop_expired_grants() -> None:
    """Deletes expired tokens, and expired grants that were never used. Used ones stay for their receipts."""
    Token.objects.expired().delete()
    ApiKey.objects.exclude(granted_to="").filter(last_used_at=None, expires_at__lt=timezone.now()).delete()


def _presented(form: Mapping[str, str]) -> QuerySet[Token]:
    """Finds the code or refresh token that was sent. An unknown one is refused before any lock or fetch."""
    client_id = form.get("client_id", "")
    if not clients.publisher(client_id) and not Client.objects.filter(pk=client_id).exists():
        raise errors.InvalidClientError("This client_id is not registered here. Register again.")
    if form["grant_type"] == "refresh_token":
        kind, value = Token.Type.REFRESH_TOKEN, form.get("refresh_token", "")
    else:
        kind, value = Token.Type.AUTHORIZATION_CODE, form.get("code", "")
    issued: QuerySet[Token] = Token.objects.valid().by_value(value).filter(client=client_id)
    presented = issued.filter(type=kind)
    if not presented.exists():
        _revoke_if_replayed(issued)
        raise errors.InvalidGrantError(_UNKNOWN)
    try:
        clients.find(client_id)
    except Invalid as refusal:
        raise errors.InvalidClientError(refusal.message) from None
    return presented


def _revoke_if_replayed(issued: QuerySet[Token]) -> None:
    """Revokes the grant if a used refresh token is sent again, since it may be stolen (OAuth 2.1)."""
    if used := issued.filter(type=_USED_REFRESH, created_at__lt=timezone.now() - _REUSE_GRACE).first():
        key = ApiKey.objects.filter(pk=used.get_grant_id())
        keys.revoke_automatically(key, "as a used refresh token came again")


def _key_of_access_token(access_token: str) -> ApiKey | None:
    issued = Token.objects.by_value(access_token).filter(type=Token.Type.ACCESS_TOKEN)
    token = issued.select_related("user").first()
    if token is None:
        return None
    if not token.is_valid():
        raise Unauthorized("This access token has expired: refresh it, or log in again.")
    return keys.find_by_id(UUID(token.get_grant_id()))
