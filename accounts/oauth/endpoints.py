"""The OAuth endpoints that programs call: discovery, registration, device codes, tokens and revocation."""

import json
from collections.abc import Callable
from functools import wraps

from allauth.account.adapter import get_adapter
from allauth.core import ratelimit
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from oauthlib.oauth2.rfc6749 import errors

from accounts import keys
from accounts.oauth import clients, device_logins, grants, resource
from accounts.web.pages import absolute_url, server_url
from memory.common.refusals import Invalid

Endpoint = Callable[[HttpRequest], HttpResponse]

DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
POLL_SECONDS = 2
BODY_BYTES = 16 * 1024


def _oauth_endpoint(view: Endpoint) -> Endpoint:
    """Makes a view take POSTs without a login, and answer errors in OAuth's JSON format."""

    @csrf_exempt
    @login_not_required
    @never_cache
    @require_POST
    @wraps(view)
    def wrapped(request: HttpRequest) -> HttpResponse:
        try:
            _read_body(request)
            return view(request)
        except Invalid as refusal:
            error = errors.InvalidRequestError(refusal.message)
        except errors.OAuth2Error as raised:
            error = raised
        return JsonResponse(dict(error.twotuples), status=error.status_code)

    return wrapped


@_oauth_endpoint
def register(request: HttpRequest) -> HttpResponse:
    _limit_rate(
        request, "client_registration", "Too many clients registered from this address. Wait an hour."
    )
    try:
        metadata = json.loads(request.body)
    except (ValueError, RecursionError):
        metadata = None
    try:
        return JsonResponse(clients.register(metadata), status=201)
    except Invalid as refusal:
        code = "invalid_redirect_uri" if refusal.field == "redirect_uri" else "invalid_client_metadata"
        raise errors.CustomOAuth2Error(code, description=refusal.message) from None


@_oauth_endpoint
def device_code(request: HttpRequest) -> HttpResponse:
    _require_command_line(request)
    _limit_rate(request, "device_login", "Too many logins were started from this address. Wait 10 minutes.")
    code, user_code = device_logins.start(
        name=request.POST.get("name", ""),
        project=request.POST.get("project", ""),
        access=request.POST.get("access", ""),
        command=request.POST.get("command", ""),
        address=get_adapter().get_client_ip(request),
    )
    return JsonResponse(
        {
            "device_code": code,
            "user_code": user_code,
            "verification_uri": absolute_url(request, reverse("oauth:device")),
            "expires_in": device_logins.LIFETIME.seconds,
            "interval": POLL_SECONDS,
        }
    )


@_oauth_endpoint
def token(request: HttpRequest) -> HttpResponse:
    grant_type = request.POST.get("grant_type")
    if grant_type in clients.GRANT_TYPES:
        if not resource.is_ours(request, request.POST):
            raise errors.CustomOAuth2Error(
                "invalid_target", description=resource.wrong_resource_message(request)
            )
        return JsonResponse(grants.exchange(request.POST.dict()))
    if grant_type != DEVICE_GRANT:
        known = ", ".join([*clients.GRANT_TYPES, DEVICE_GRANT])
        raise errors.UnsupportedGrantTypeError(f"Send a form whose grant_type is one of: {known}.")
    _require_command_line(request)
    collected = device_logins.collect(request.POST.get("device_code", ""))
    reply = {
        "access_token": collected.login_token or collected.command_token,
        "token_type": "Bearer",
        "project": collected.project and collected.project.short_id,
    }
    return JsonResponse(
        reply | ({"command_token": collected.command_token} if collected.command_token else {})
    )


@_oauth_endpoint
def revoke(request: HttpRequest) -> HttpResponse:
    """Revokes the key of a command-line login, or of an approved command (RFC 7009)."""
    _require_command_line(request)
    if not request.POST.get("token"):
        raise Invalid("Send the key to revoke as `token`.")
    keys.revoke_by_token(request.POST["token"])
    return JsonResponse({})


def _read_body(request: HttpRequest) -> None:
    request.encoding = "utf-8"
    try:
        if int(request.META.get("CONTENT_LENGTH") or 0) > BODY_BYTES:
            raise errors.InvalidRequestError(f"The body may have {BODY_BYTES:,} bytes.", status_code=413)
        request.body, request.POST  # noqa: B018
    except (ValueError, OSError, BadRequest, SuspiciousOperation, MultiPartParserError):
        raise Invalid("The body is malformed or incomplete.") from None


def _limit_rate(request: HttpRequest, action: str, problem: str) -> None:
    if not ratelimit.consume(request, action=action):
        raise errors.TemporarilyUnavailableError(problem, status_code=429)


def _require_command_line(request: HttpRequest) -> None:
    if request.POST.get("client_id") != device_logins.CLIENT_ID:
        raise errors.InvalidClientError(f"The device flow takes the client_id {device_logins.CLIENT_ID}.")


@login_not_required
@require_safe
def resource_metadata(request: HttpRequest, path: str = resource.PATH) -> HttpResponse:
    _, mark, query = request.get_full_path().partition("?")
    return JsonResponse(
        {
            "resource": absolute_url(request, path + mark + query),
            "resource_name": "Carryover",
            "authorization_servers": [server_url(request)],
            "scopes_supported": settings.IDP_OIDC_SCOPE_CHOICES,
            "bearer_methods_supported": ["header"],
        }
    )


@login_not_required
@require_safe
def server_metadata(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        {
            "issuer": server_url(request),
            "authorization_endpoint": absolute_url(request, reverse("oauth:consent")),
            "device_authorization_endpoint": absolute_url(request, reverse("oauth:device-code")),
            "registration_endpoint": absolute_url(request, reverse("oauth:register")),
            "token_endpoint": absolute_url(request, reverse("oauth:token")),
            "token_endpoint_auth_methods_supported": ["none"],
            "grant_types_supported": [*clients.GRANT_TYPES, DEVICE_GRANT],
            "response_types_supported": ["code"],
            "response_modes_supported": ["query"],
            "code_challenge_methods_supported": ["S256"],
            "scopes_supported": settings.IDP_OIDC_SCOPE_CHOICES,
            "authorization_response_iss_parameter_supported": True,
            # A client that is offered this never registers, and we fetch documents from only a few hosts.
            "client_id_metadata_document_supported": False,
        }
    )
