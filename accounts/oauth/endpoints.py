"""What programs call: the metadata, and the device and token endpoints."""

from collections.abc import Callable
from functools import wraps

from allauth.account.adapter import get_adapter
from allauth.core import ratelimit
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from oauthlib.oauth2.rfc6749 import errors

from accounts.oauth import device_logins
from accounts.refusals import Invalid
from accounts.web.links import absolute_url

Endpoint = Callable[[HttpRequest], HttpResponse]

DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
POLL_SECONDS = 2


def _posted_by_programs(view: Endpoint) -> Endpoint:
    @csrf_exempt
    @login_not_required
    @never_cache
    @require_POST
    @wraps(view)
    def wrapped(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except Invalid as refusal:
            error = errors.InvalidRequestError(refusal.message)
        except errors.OAuth2Error as raised:
            error = raised
        return JsonResponse(dict(error.twotuples), status=error.status_code)

    return wrapped


@login_not_required
@require_safe
def server_metadata(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        {
            "issuer": absolute_url(request, "/").rstrip("/"),
            "device_authorization_endpoint": absolute_url(request, reverse("oauth:device-code")),
            "token_endpoint": absolute_url(request, reverse("oauth:token")),
            "grant_types_supported": [DEVICE_GRANT],
        }
    )


@_posted_by_programs
def device_code(request: HttpRequest) -> HttpResponse:
    _require_command_line(request)
    if not ratelimit.consume(request, action="device_login"):
        problem = "Too many logins were started from this address. Try again in 10 minutes."
        raise errors.TemporarilyUnavailableError(problem, status_code=429)
    code, user_code = device_logins.start(
        name=request.POST.get("name", ""),
        project=request.POST.get("project", ""),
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


@_posted_by_programs
def token(request: HttpRequest) -> HttpResponse:
    if request.POST.get("grant_type") != DEVICE_GRANT:
        raise errors.UnsupportedGrantTypeError
    _require_command_line(request)
    key, secret = device_logins.collect(request.POST.get("device_code", ""))
    project = key.project and key.project.short_id
    return JsonResponse({"access_token": secret, "token_type": "Bearer", "project": project})


def _require_command_line(request: HttpRequest) -> None:
    if request.POST.get("client_id") != device_logins.CLIENT_ID:
        raise errors.InvalidClientError(f"The device flow takes the client_id {device_logins.CLIENT_ID}.")
