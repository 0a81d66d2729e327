from django.urls import path

from accounts.oauth import device_page, endpoints

app_name = "oauth"

urlpatterns = [
    path(".well-known/oauth-authorization-server", endpoints.server_metadata, name="server-metadata"),
    path("oauth/device", endpoints.device_code, name="device-code"),
    path("oauth/token", endpoints.token, name="token"),
    path("device/", device_page.device, name="device"),
]
