"""Asks the identity provider who a person is, through allauth's OpenID Connect client."""

import logging
from typing import Any, NamedTuple, NoReturn

import jwt
from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.web.pages import absolute_url
from memory.common.refusals import Forbidden, SignOnEnded

logger = logging.getLogger(__name__)

# These are raised if the provider is unreachable, or its reply is malformed or wrongly signed.
_PROVIDER_FAULTS = (OSError, ValueError, KeyError, jwt.PyJWTError)
_SIGNED_WITH_THE_SECRET = ["HS256", "HS384", "HS512"]
_NOT_COMPLETED = "Single sign-on was cancelled, turned down or took too long. Log in again."


class Identity(NamedTuple):
    """A person whose email address the provider has verified, and the page that they were going to."""

    email: str
    name: str
    next_url: str | None


class _Identified(Exception):
    """Carries an `Identity` out of allauth's callback view."""


def start(request: HttpRequest) -> HttpResponse:
    provider = _Protocol(request, settings.OIDC_PROVIDER["provider_id"]).get_provider()
    provider.oauth2_adapter_class = _Protocol
    try:
        response: HttpResponse = provider.redirect(request, "login", get_next_redirect_url(request))
    except _PROVIDER_FAULTS as error:
        _fail(error)
    return response


def finish(request: HttpRequest) -> Identity:
    """Handles the browser's return from the provider. It logs nobody in."""
    view = OAuth2CallbackView.adapter_view(_Protocol(request, settings.OIDC_PROVIDER["provider_id"]))
    try:
        view(request)
    except _Identified as identified:
        identity: Identity = identified.args[0]
        return identity
    except _PROVIDER_FAULTS as error:
        _fail(error)
    raise SignOnEnded(_NOT_COMPLETED)


class _Protocol(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def get_callback_url(self, request: HttpRequest, app: Any) -> str:
        return absolute_url(request, reverse("accounts:sso-callback"))

    def complete_login(self, request: HttpRequest, app: Any, token: Any, **kwargs: Any) -> Any:
        # allauth checks only the claims here. Its signature check would refuse HS256 and any clock skew.
        if id_token := kwargs["response"].get("id_token"):
            self._check_signature(id_token, app.secret)
        return super().complete_login(request, app, token, **kwargs)

    def _check_signature(self, id_token: str, client_secret: str) -> None:
        header = jwt.get_unverified_header(id_token)
        if header.get("alg") in _SIGNED_WITH_THE_SECRET:
            jwt.PyJWS().decode(id_token, client_secret, _SIGNED_WITH_THE_SECRET)
            return
        with get_adapter().get_requests_session() as session:
            reply = session.get(self.openid_config["jwks_uri"])
        reply.raise_for_status()
        published = jwt.PyJWKSet.from_dict(reply.json())
        # A provider with one key need not name it.
        jwt.PyJWS().decode(id_token, published[header["kid"]] if "kid" in header else published.keys[0])


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> NoReturn:
        """Leaves allauth's flow with the verified identity, before allauth can make or link an account."""
        # Read the raw claims, because allauth has already lower-cased its copy of the address.
        sent = sociallogin.account.extra_data
        user_info, id_token = sent.get("userinfo", {}), sent.get("id_token", {})
        email = _verified_email(user_info, id_token)
        name = str(user_info.get("name") or id_token.get("name") or "")
        raise _Identified(Identity(email, name, sociallogin.get_redirect_url(request)))

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any = None, exception: Any = None, **_: Any
    ) -> NoReturn:
        if exception:
            _fail(exception)
        raise SignOnEnded(_NOT_COMPLETED)


def _verified_email(user_info: dict[str, Any], id_token: dict[str, Any]) -> str:
    """Returns the address from the first claim that says whether it is verified, if it says yes.

    Microsoft Entra sends `xms_edov` in place of `email_verified`.
    """
    if id_token and user_info.get("sub") != id_token.get("sub"):
        raise ValueError("The user info and the ID token are about different people.")
    for claims, name in ((user_info, "email_verified"), (id_token, "email_verified"), (id_token, "xms_edov")):
        if (verdict := claims.get(name)) is not None:
            email = claims.get("email")
            if str(verdict).lower() in ("true", "1") and email and isinstance(email, str):
                return email
            break
    raise Forbidden(
        "Your identity provider did not say that your email address is verified. It has to send the claim "
        "email, with email_verified or (Microsoft Entra) xms_edov."
    )


def _fail(error: Exception) -> NoReturn:
    # Do not log the repr. For an encoding error it quotes the whole text, which may be the client secret.
    logger.error("Single sign-on failed: %s: %s", type(error).__name__, error)
    raise SignOnEnded("The identity provider gave no usable answer. Try again; the server's log says why.")
