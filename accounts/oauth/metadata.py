"""How a client finds its way: RFC 9728 for the resource, and RFC 8414 for the server."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts.oauth import clients, resource
from accounts.oauth.endpoints import DEVICE_GRANT
from accounts.web.links import absolute_url, server_url


@login_not_required
@require_safe
def of_resource(request: HttpRequest, path: str = resource.PATH) -> HttpResponse:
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
def of_server(request: HttpRequest) -> HttpResponse:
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
            "client_id_metadata_document_supported": settings.IDP_OIDC_CIMD_ENABLED,
        }
    )
