from django.urls import path, re_path

from accounts.oauth import consent_page, device_page, endpoints, metadata

app_name = "oauth"

urlpatterns = [
    path(".well-known/oauth-authorization-server", metadata.of_server),
    re_path(r"^\.well-known/oauth-protected-resource(?P<path>/mcp/?)?$", metadata.of_resource),
    path("oauth/register", endpoints.register, name="register"),
    path("oauth/device", endpoints.device_code, name="device-code"),
    path("oauth/token", endpoints.token, name="token"),
    path("oauth/revoke", endpoints.revoke, name="revoke"),
    path("authorize/", consent_page.consent, name="consent"),
    path("device/", device_page.device, name="device"),
]
