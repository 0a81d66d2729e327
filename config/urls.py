"""The root of the server's URLs."""

from django.urls import include, path, re_path

from config.health import healthz
from memory.admin import curation
from memory.mcp.view import endpoint

handler500 = "config.health.server_error"

urlpatterns = [
    path("admin/", curation.urls),
    path("healthz", healthz, name="healthz"),
    re_path(r"^mcp/?$", endpoint, name="mcp"),
    path("", include("memory.api.urls")),
    path("", include("accounts.oauth.urls")),
    path("", include("accounts.web.urls")),
    path("", include("memory.web.urls")),
]
