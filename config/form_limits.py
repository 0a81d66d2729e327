"""Refuses a page's form or upload that is past a limit, in words that name the limit."""

from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from django.utils.deprecation import MiddlewareMixin

from accounts.web.pages import View, refusal_reply
from memory.common.limits import BODY_BYTES, KIB, MIB, UPLOAD_BYTES
from memory.common.refusals import Refusal, TooLarge
from memory.wire.http import as_refusal, declared_length

_MOST_BYTES = UPLOAD_BYTES + BODY_BYTES
# So that no number of strangers can fill the temporary folder.
_VISITOR_BYTES = 64 * KIB
_TOO_LARGE_FOR_A_VISITOR = (
    f"That is too large to send: before login, a form may have {_VISITOR_BYTES // KIB} KiB."
)
_TOO_LARGE = (
    f"That is too large to send: a form may have {BODY_BYTES // MIB} MiB, "
    f"and its files {UPLOAD_BYTES // MIB} MiB in all."
)


class FormLimits(MiddlewareMixin):
    """Stands ahead of the CSRF check, which parses the body and would log a traceback."""

    def process_view(self, request: HttpRequest, view: View, *_: Any) -> HttpResponse | None:
        # REST and MCP read a body themselves, after the key.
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
            # A browser that is still sending would report a broken connection in place of the refusal.
            while request.method == "POST" and request.read(64 * KIB):
                pass
    except RequestDataTooBig:
        raise TooLarge(_TOO_LARGE) from None
    except (TooManyFieldsSent, TooManyFilesSent, MultiPartParserError, UnreadablePostError) as failure:
        raise as_refusal(failure) from None
