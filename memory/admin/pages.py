"""What the admin's own pages share."""

from typing import Any

from django.contrib.admin import ModelAdmin
from django.contrib.admin.templatetags.admin_urls import add_preserved_filters
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from memory.models import Memory


def list_url(admin: ModelAdmin[Memory], request: HttpRequest) -> str:
    """The list, with the search and filters that the admin came from."""
    context: dict[str, Any] = {"opts": admin.opts, "preserved_filters": admin.get_preserved_filters(request)}
    return add_preserved_filters(context, reverse("admin:memory_memory_changelist"))


def page(
    admin: ModelAdmin[Memory], request: HttpRequest, name: str, *, status: int = 200, **context: Any
) -> HttpResponse:
    frame = {
        **admin.admin_site.each_context(request),
        "opts": admin.opts,
        "preserved_filters": admin.get_preserved_filters(request),
        "list_url": list_url(admin, request),
    }
    return render(request, f"admin/memory/{name}.html", {**frame, **context}, status=status)
