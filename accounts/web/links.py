from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from accounts.models import Project


def absolute_url(request: HttpRequest, path: str) -> str:
    """A link to hand to somebody else. Behind a proxy only the public URL knows the scheme and host."""
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)


def server_url(request: HttpRequest) -> str:
    return absolute_url(request, "/").rstrip("/")


def project_path(project: Project) -> str:
    return reverse("memory:list", kwargs={"org": project.organization.short_id, "project": project.short_id})
