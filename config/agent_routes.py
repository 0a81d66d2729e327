"""REST and MCP have no session, form or static file, so they skip the middleware for those."""

from functools import lru_cache

from csp.utils import build_policy
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.urls import resolve

from config.logs import Handler

_PAGES = ("/api/v1/", "/api/v1/docs")
_resolve = lru_cache(maxsize=256)(resolve)


def straight_to_the_view(get_response: Handler) -> Handler:
    headers = {"Content-Security-Policy": build_policy(), "X-Frame-Options": settings.X_FRAME_OPTIONS}

    def middleware(request: HttpRequest) -> HttpResponseBase:
        path = request.path_info
        if path != "/mcp" and (not path.startswith("/api/v1/") or path in _PAGES):
            return get_response(request)
        # Refuses a host that is not ours.
        request.get_host()
        request.resolver_match = match = _resolve(path)
        response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
        for name, value in headers.items():
            response[name] = value
        if not response.streaming:
            response["Content-Length"] = len(response.content)  # type: ignore[attr-defined]
        return response

    return middleware
