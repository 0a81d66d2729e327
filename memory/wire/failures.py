"""What REST and MCP both say when something goes wrong."""

import errno
from collections.abc import Mapping
from typing import Any

from django import db
from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError

from memory.common.refusals import Invalid, RateLimited, Refusal, TooLarge, Unauthorized
from memory.core.storage import storage_problem
from memory.wire.bodies import too_large
from memory.wire.encoding import encode

_PROBLEMS = {
    "missing": "is required",
    "string_type": "must be a string",
    "int_type": "must be a whole number",
    "int_parsing": "must be a whole number",
    "int_parsing_size": "has too many digits",
    "int_from_float": "must be a whole number",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "list_type": "must be an array",
    "too_long": "has {actual_length:,} entries; the limit is {max_length:,}",
    "model_type": "must be an object",
    "literal_error": "must be {expected}",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "must be at most {le:,}",
}


class MethodNotAllowed(Refusal):
    code, status = "method_not_allowed", 405

    def __init__(self, allow: str) -> None:
        self.allow = ", ".join(sorted(allow.split(", ")))
        super().__init__(f"This path does not take that method. It takes: {self.allow}.")


class Unavailable(Refusal):
    code, status = "unavailable", 503


class Failed(Refusal):
    code, status = "internal", 500


def is_disk_full(failure: BaseException | None) -> bool:
    """Beside the database, a request writes only temporary files: large uploads, and exports."""
    return isinstance(failure, OSError) and (
        failure.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        # How `tempfile` says it, if its first trial write fails.
        or str(failure.strerror).startswith("No usable temporary directory")
    )


def as_refusal(failure: BaseException | None) -> Refusal:
    match failure:
        case Refusal():
            return failure
        case RequestDataTooBig():
            return too_large()
        case TooManyFieldsSent():
            return Invalid(f"A request may have {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} parameters.")
        case TooManyFilesSent():
            return TooLarge(f"A request may have {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files.")
        case MultiPartParserError():
            return Invalid("The body is not valid multipart/form-data: check its boundary.")
        case UnreadablePostError():
            return Invalid("The body did not arrive in full.")
        case db.Error():
            return Unavailable(storage_problem(failure))
        case OSError() if is_disk_full(failure):
            return Unavailable(
                "The disk of the server's temporary folder is full. Ask its operator to free some space."
            )
    return Failed("The server failed unexpectedly. Its log has the cause.")


def mistyped(name: str, error: Mapping[str, Any]) -> Invalid:
    """Built from the type of pydantic's error, never from the value, which could be a secret."""
    problem = _PROBLEMS.get(error["type"], "is not valid").format_map(error.get("ctx", {}))
    return Invalid.about(name, f"{problem}.")


def refusal_reply(refusal: Refusal, body: object) -> HttpResponse:
    reply = HttpResponse(encode(body), status=refusal.status, content_type="application/json")
    if isinstance(refusal, Unauthorized):
        reply["WWW-Authenticate"] = 'Bearer realm="Carryover"'
    if isinstance(refusal, MethodNotAllowed):
        reply["Allow"] = refusal.allow
    if isinstance(refusal, RateLimited):
        reply["Retry-After"] = refusal.retry_after
    return reply
