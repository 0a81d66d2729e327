"""The one place where a refusal, or any other failure, becomes a reply."""

import logging
from typing import Annotated, Any, NotRequired

from django.http import Http404, HttpRequest, HttpResponse
from ninja.errors import HttpError, ValidationError
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

from memory.common.refusals import Invalid, NotFound, Refusal, StaleEdit
from memory.wire.failures import as_refusal, mistyped, refusal_reply
from memory.wire.values import stated

logger = logging.getLogger(__name__)


class Error(TypedDict):
    error: Annotated[str, stated("A code, named in the description of each status.")]
    message: Annotated[str, stated("A sentence that names the cause.")]
    field: NotRequired[Annotated[str, stated("The input at fault, if one is.")]]
    version: NotRequired[Annotated[int, stated("With `stale_edit`: the current version.")]]
    title: NotRequired[Annotated[str, stated("With `stale_edit` on a memory: the current title.")]]
    content: NotRequired[Annotated[str, stated("With `stale_edit`: the current text.")]]


READ_ERRORS = {
    400: "`invalid`, or `secret_found` for a write",
    401: "`unauthorized`",
    403: "`forbidden`",
    404: "`not_found`",
    413: "`too_large`",
    414: "`too_large`: the URL is too long",
    429: "`rate_limited`: the `Retry-After` header has the seconds to wait",
    503: "`unavailable`",
}
WRITE_ERRORS = {**READ_ERRORS, 409: "`memory_full`, `stale_edit`, `duplicate` or `limit_reached`"}


# Inputs whose name in the core is not their REST name in snake case.
_REST_NAMES = {"query": "q"}


def error_reply(request: HttpRequest, failure: Any) -> HttpResponse:
    refusal = _as_refusal(failure)
    if refusal.status >= 500:
        logger.error(
            "%s %s failed", request.method, getattr(request.resolver_match, "route", ""), exc_info=failure
        )
    return refusal_reply(refusal, _error(refusal))


def _as_refusal(failure: BaseException | None) -> Refusal:
    match failure:
        case HttpError():
            # Ninja wraps what the body's parser raises.
            return _as_refusal(failure.__cause__)
        case ValidationError():
            return _mistyped(failure.errors[0])
        case Http404():
            return NotFound("There is no such path. Paths have no trailing slash; /api/v1/docs lists them.")
    return as_refusal(failure)


def _mistyped(error: dict[str, Any]) -> Invalid:
    source, *path = error["loc"]
    if source == "file":
        return Invalid.about(path[0], "is required, as a multipart/form-data upload.")
    # Ninja puts the name of the handler's argument first, but for plain query parameters and fields.
    names = path[1:] if source == "body" or len(path) > 1 else path
    if not names:
        return Invalid("The body is missing: send a JSON object.")
    return mistyped(".".join(map(str, names)), error)


def _error(refusal: Refusal) -> Error:
    error: Error = {"error": refusal.code, "message": refusal.message}
    if refusal.field:
        first, dot, rest = refusal.field.partition(".")
        error["field"] = (_REST_NAMES.get(first) or to_camel(first)) + dot + rest
        error["message"] = refusal.naming(error["field"])
    if isinstance(refusal, StaleEdit):
        error["version"], error["content"] = refusal.version, refusal.content
        if refusal.title:
            error["title"] = refusal.title
    return error
