"""The one place where a refusal, or any other failure, becomes a reply."""

import logging
from typing import Annotated, Any, NotRequired

from django import db
from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import Http404, HttpRequest, HttpResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from ninja.errors import HttpError, ValidationError
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

from accounts.refusals import Invalid, NotFound, Refusal, StaleEdit, TooLarge, Unauthorized
from memory.api.bodies import too_large
from memory.wire.encoding import encode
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
    503: "`unavailable`",
}
WRITE_ERRORS = {**READ_ERRORS, 409: "`memory_full`, `stale_edit`, `duplicate` or `limit_reached`"}


class MethodNotAllowed(Refusal):
    code, status = "method_not_allowed", 405

    def __init__(self, allow: str) -> None:
        self.allow = ", ".join(sorted(allow.split(", ")))
        super().__init__(f"This path does not take that method. It takes: {self.allow}.")


class Unavailable(Refusal):
    code, status = "unavailable", 503


class Failed(Refusal):
    code, status = "internal", 500


# Inputs whose name in the core is not their REST name in snake case.
_REST_NAMES = {"query": "q"}

_PROBLEMS = {
    "missing": "is required",
    "string_type": "must be a string",
    "int_type": "must be a whole number",
    "int_parsing": "must be a whole number",
    "int_parsing_size": "has too many digits",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "list_type": "must be an array",
    "model_type": "must be an object",
    "literal_error": "must be {expected}",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "must be at most {le:,}",
}


def error_reply(request: HttpRequest, failure: Any) -> HttpResponse:
    refusal = _as_refusal(failure)
    if refusal.status >= 500:
        logger.error(
            "%s %s failed", request.method, getattr(request.resolver_match, "route", ""), exc_info=failure
        )
    reply = HttpResponse(encode(_error(refusal)), status=refusal.status, content_type="application/json")
    if isinstance(refusal, Unauthorized):
        reply["WWW-Authenticate"] = 'Bearer realm="Carryover"'
    if isinstance(refusal, MethodNotAllowed):
        reply["Allow"] = refusal.allow
    return reply


def _as_refusal(failure: BaseException | None) -> Refusal:
    match failure:
        case Refusal():
            return failure
        case HttpError():
            # Ninja wraps what the body's parser raises.
            return _as_refusal(failure.__cause__)
        case ValidationError():
            return _mistyped(failure.errors[0])
        case Http404():
            return NotFound("There is no such path. Paths have no trailing slash; /api/v1/docs lists them.")
        case RequestDataTooBig():
            return too_large()
        case TooManyFilesSent():
            return TooLarge(f"A request may have {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files.")
        case TooManyFieldsSent():
            return Invalid(f"A request may have {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} parameters.")
        case MultiPartParserError():
            return Invalid("The body is not valid multipart/form-data: check its boundary.")
        case UnreadablePostError():
            return Invalid("The body did not arrive in full.")
        case db.Error():
            return Unavailable("The database is busy or cannot be reached. Try again shortly.")
    return Failed("The server failed unexpectedly. Its log has the cause.")


def _mistyped(error: dict[str, Any]) -> Invalid:
    """Built from the error's type, never from the value, which could be a secret."""
    source, *path = error["loc"]
    if source == "file":
        return Invalid(f"{path[0]} is required, as a multipart/form-data upload.", field=path[0])
    # Ninja puts the name of the handler's argument first, but for plain query parameters and fields.
    names = path[1:] if source == "body" or len(path) > 1 else path
    if not names:
        return Invalid("The body is missing: send a JSON object.")
    name = ".".join(map(str, names))
    problem = _PROBLEMS.get(error["type"], "is not valid").format_map(error.get("ctx", {}))
    return Invalid(f"{name} {problem}.", field=name)


def _error(refusal: Refusal) -> Error:
    error: Error = {"error": refusal.code, "message": refusal.message}
    if refusal.field:
        name = error["field"] = _REST_NAMES.get(refusal.field) or to_camel(refusal.field)
        label = refusal.field.replace("_", " ").capitalize()
        if refusal.message.startswith(f"{label} "):
            error["message"] = name + refusal.message.removeprefix(label)
        elif name not in refusal.message:
            error["message"] = f"{name}: {refusal.message}"
    if isinstance(refusal, StaleEdit):
        error["version"], error["content"] = refusal.version, refusal.content
        if refusal.title:
            error["title"] = refusal.title
    return error
