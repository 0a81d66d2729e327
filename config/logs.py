"""Logs a line for each request, and keeps keys, tokens and users' text out of every log line."""

import logging
import re
import secrets
import time
import traceback
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cache

from django.conf import settings
from django.core.exceptions import MultipleObjectsReturned, ObjectDoesNotExist
from django.db import IntegrityError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponseBase
from django.urls import ResolverMatch

logger = logging.getLogger("carryover.request")

Handler = Callable[[HttpRequest], HttpResponseBase]

UNROUTED = "<unrouted>"

_request_id = ContextVar("request_id", default="-")
# A caller's X-Request-ID is used only if it looks like a UUID or hex, so that it cannot be a key or text.
_CALLERS_ID = re.compile(r"[0-9a-fA-F-]{8,64}")

_PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")
_REGEX_SYNTAX = re.compile(r"\(\?:[^)]*\)|/\?|[\^$\\]")
# Only these URL parameters are logged by value. Others, such as tokens and paths, are logged by name.
_ID_PARAMETER = re.compile(r"org|project|ref|batch|id|\w+_id")
_ID = re.compile(r"[a-z0-9-]{1,50}")

# These loggers quote a request's path, headers or body, so their messages are replaced.
_QUOTING_LOGGERS = ("django.request", "django.security", "mcp", "allauth.idp")

# The first line of these errors describes the machine, the schema or the code, and never a user's text.
_NEVER_QUOTING = (
    OperationalError,
    InterfaceError,
    IntegrityError,
    ObjectDoesNotExist,
    MultipleObjectsReturned,
)


def log_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        request_id = given if _CALLERS_ID.fullmatch(given) else secrets.token_hex(8)
        earlier = _request_id.set(request_id)
        try:
            response = get_response(request)
            response["X-Request-ID"] = request_id
            status, milliseconds = response.status_code, (time.perf_counter() - started) * 1000
            logger.info("%s %s %d %.1fms", request.method, _path(request, status), status, milliseconds)
            return response
        finally:
            _request_id.reset(earlier)

    return middleware


def _path(request: HttpRequest, status: int) -> str:
    """Returns the path to log. It is built from the route, so a token in a new URL is hidden by default."""
    match = request.resolver_match
    if match is None:
        is_asset = status in (200, 304) and request.path.startswith(str(settings.STATIC_URL))
        return request.path if is_asset else UNROUTED
    path, ids = _template(match.route)
    for name in ids:
        if _ID.fullmatch(value := str(match.kwargs.get(name, ""))):
            path = path.replace(f"<{name}>", value)
    return path


def route_of(match: ResolverMatch | None) -> str:
    return _template(match.route)[0] if match else UNROUTED


@cache
def _template(route: str) -> tuple[str, list[str]]:
    """Returns the route in the form `/join/<token>/`, and the names of its parameters that are ids."""
    path = _REGEX_SYNTAX.sub("", _PARAMETER.sub(r"<\1\2>", route))
    return f"/{path}", [name for name in re.findall(r"<(\w+)>", path) if _ID_PARAMETER.fullmatch(name)]


class WithoutStoredText(logging.Filter):
    """Adds the request's id to a log record, and removes anything that may quote the request."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.request_id = _request_id.get()
        if settings.DEBUG:
            return True
        if record.name.startswith(_QUOTING_LOGGERS):
            record.msg, record.args = "A request was refused or failed.", ()
        if record.exc_info and record.exc_info[1]:
            # A formatter prints this in place of its own traceback.
            record.exc_text = "\nwhich came from:\n".join(map(_traceback, _chain(record.exc_info[1])))
        return True


def _chain(error: BaseException) -> Iterator[BaseException]:
    """Yields the error, then its causes and the members of any exception group, each once."""
    waiting, seen = [error], {id(error)}
    for current in waiting:
        yield current
        members = current.exceptions if isinstance(current, BaseExceptionGroup) else ()
        for cause in (current.__cause__ or current.__context__, *members):
            if cause is not None and id(cause) not in seen:
                seen.add(id(cause))
                waiting.append(cause)


def _traceback(error: BaseException) -> str:
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if message := _safe_message(error):
        name += f": {message}"
    return f"Traceback (most recent call last):\n{''.join(traceback.format_tb(error.__traceback__))}{name}"


def _safe_message(error: BaseException) -> str:
    """Returns the error's message only if it is of a kind that never quotes a user's text."""
    if isinstance(error, _NEVER_QUOTING):
        return str(error).partition("\n")[0]
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return ""
