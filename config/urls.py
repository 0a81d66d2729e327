from django.urls import include, path

from config.health import healthz
from memory.admin import curation

urlpatterns = [
    path("admin/", curation.urls),
    path("healthz", healthz, name="healthz"),
    path("", include("memory.api.urls")),
    path("", include("accounts.web.urls")),
    path("", include("memory.web.urls")),
]
