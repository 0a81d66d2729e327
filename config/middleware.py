"""Middleware: the short path for REST and MCP, the size limits of forms, and the headers that htmx needs."""

from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from csp.utils import build_policy
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.http.multipartparser import MultiPartParserError
from django.urls import resolve, reverse
from django.utils.cache import add_never_cache_headers, patch_vary_headers
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from accounts.web.pages import HtmxRequest, View, refusal_reply
from config.logs import Handler
from memory.common.client_package import VERSION_HEADER
from memory.common.limits import BODY_BYTES, KIB, MIB, UPLOAD_BYTES
from memory.common.refusals import Refusal, TooLarge
from memory.wire import client_wheel
from memory.wire.http import as_refusal, declared_length

_API_DOCS_PAGES = ("/api/v1/", "/api/v1/docs")
_resolve = lru_cache(maxsize=256)(resolve)

_MOST_BYTES = UPLOAD_BYTES + BODY_BYTES
# Anyone can post before login, so a small limit keeps them from filling the temporary folder.
_VISITOR_BYTES = 64 * KIB
_TOO_LARGE_FOR_A_VISITOR = (
    f"That is too large to send: before login, a form may have {_VISITOR_BYTES // KIB} KiB."
)
_TOO_LARGE = (
    f"That is too large to send: a form may have {BODY_BYTES // MIB} MiB, "
    f"and its files {UPLOAD_BYTES // MIB} MiB in all."
)


def skip_page_middleware(get_response: Handler) -> Handler:
    """Calls a REST or MCP view directly, since it needs no session, form or static file."""
    headers = {"Content-Security-Policy": build_policy(), "X-Frame-Options": settings.X_FRAME_OPTIONS}
    headers[VERSION_HEADER] = client_wheel.VERSION

    def middleware(request: HttpRequest) -> HttpResponseBase:
        path = request.path_info
        if path != "/mcp" and (not path.startswith("/api/v1/") or path in _API_DOCS_PAGES):
            return get_response(request)
        # This raises an error for a host that is not in ALLOWED_HOSTS.
        request.get_host()
        request.resolver_match = match = _resolve(path)
        response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
        for name, value in headers.items():
            response[name] = value
        if not response.streaming:
            response["Content-Length"] = len(response.content)  # type: ignore[attr-defined]
        return response

    return middleware


class FormLimits(MiddlewareMixin):
    """Refuses a form that is too large. It must come before the CSRF check, which would log a traceback."""

    def process_view(self, request: HttpRequest, view: View, *_: Any) -> HttpResponse | None:
        # Views without a CSRF check, such as REST and MCP, read and limit the body themselves.
        if getattr(view, "csrf_exempt", False):
            return None
        try:
            if declared_length(request) > _VISITOR_BYTES and not request.user.is_authenticated:
                if getattr(view, "login_required", True):
                    return redirect_to_login(request.get_full_path())
                raise TooLarge(_TOO_LARGE_FOR_A_VISITOR)
            _parse(request)
        except Refusal as refusal:
            return refusal_reply(request, refusal)
        return None


def _form_bytes(request: HttpRequest) -> int:
    if request.content_type != "multipart/form-data":
        return declared_length(request)
    return sum(len((name + value).encode()) for name, values in request.POST.lists() for value in values)


def _parse(request: HttpRequest) -> None:
    if declared_length(request) > _MOST_BYTES:
        raise TooLarge(_TOO_LARGE)
    try:
        try:
            if _form_bytes(request) > BODY_BYTES:
                raise RequestDataTooBig
            request.GET, request.POST  # noqa: B018
        finally:
            # Read the rest of the body, or the browser would show a broken connection and not our message.
            while request.method == "POST" and request.read(64 * KIB):
                pass
    except RequestDataTooBig:
        raise TooLarge(_TOO_LARGE) from None
    except (TooManyFieldsSent, TooManyFilesSent, MultiPartParserError, OSError) as failure:
        # An OSError means that the body did not arrive, or that the temporary folder could not take it.
        raise as_refusal(failure) from None


class PageReplies(MiddlewareMixin):
    """Turns a `Refusal` from any page's view into an error page, and adapts responses for htmx."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal):
            return None
        response = refusal_reply(request, exception)
        add_never_cache_headers(response)
        return response

    def process_response(self, request: HtmxRequest, response: HttpResponseBase) -> HttpResponseBase:
        if request.htmx and _asks_for_login(response):
            # Come back to the page, not to the URL of its fragment.
            page = request.htmx.current_url_abs_path or "/"
            response = HttpResponseClientRedirect(redirect_to_login(page).url)
        # Without this, Back can show a cached fragment in place of the page.
        patch_vary_headers(response, ["HX-Request"])
        return response


def _asks_for_login(response: HttpResponseBase) -> bool:
    return response.status_code == 302 and urlsplit(response["Location"]).path == reverse("account_login")
