"""The URLs of the OAuth endpoints and pages."""

from django.urls import path, re_path

from accounts.oauth import endpoints, pages

app_name = "oauth"

urlpatterns = [
    path(".well-known/oauth-authorization-server", endpoints.server_metadata),
    re_path(r"^\.well-known/oauth-protected-resource(?P<path>/mcp/?)?$", endpoints.resource_metadata),
    path("oauth/register", endpoints.register, name="register"),
    path("oauth/device", endpoints.device_code, name="device-code"),
    path("oauth/token", endpoints.token, name="token"),
    path("oauth/revoke", endpoints.revoke, name="revoke"),
    path("authorize/", pages.consent, name="consent"),
    path("device/", pages.device, name="device"),
]
