"""What REST and MCP share of HTTP: encoding JSON, reading a request's body, and reporting failures."""

import errno
import io
import json
from collections.abc import Mapping
from typing import Any, NoReturn

from django import db
from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import FileResponse, HttpRequest, HttpResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from pydantic import BaseModel
from pydantic_core import PydanticSerializationError, to_json

from memory.common.limits import BODY_BYTES, BODY_VALUES, FILE_BODY_BYTES, JSON_DEPTH, MIB, UPLOAD_BYTES
from memory.common.nesting import TOO_DEEP, has_more_brackets, has_more_values, is_too_deep
from memory.common.refusals import Invalid, RateLimited, Refusal, TooLarge, Unauthorized
from memory.core.storage import storage_problem
from memory.core.transfer.export.exporting import Exported


def encode(value: object) -> bytes:
    """Compact UTF-8 JSON. A lone surrogate, as in the name of an upload, becomes a question mark."""
    try:
        return to_json(value)
    except PydanticSerializationError:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_plain)
        return text.encode(errors="replace")


def _plain(value: object) -> object:
    return value.model_dump() if isinstance(value, BaseModel) else str(value)


# Room for the boundaries, headers and options around the files.
_MULTIPART_BYTES = UPLOAD_BYTES + MIB


class NotJson(Invalid):
    """The body is not JSON. This has its own class because JSON-RPC has a separate error code for it."""


def too_large(json_bytes: int = BODY_BYTES) -> TooLarge:
    return TooLarge(
        f"The request body is too large: JSON may have {json_bytes // MIB} MiB, "
        f"and the files of a multipart upload {UPLOAD_BYTES // MIB} MiB in all."
    )


def check_body_size(request: HttpRequest, *, takes_a_file: bool = False) -> None:
    """Refuse a body past its limit without reading it, and make a chunked one readable."""
    json_bytes = FILE_BODY_BYTES if takes_a_file else BODY_BYTES
    limit = _MULTIPART_BYTES if request.content_type == "multipart/form-data" else json_bytes
    if "chunked" in request.META.get("HTTP_TRANSFER_ENCODING", "").lower():
        _buffer_chunks(request, limit + 1)
    if declared_length(request) > limit:
        raise too_large(json_bytes)


def declared_length(request: HttpRequest) -> int:
    try:
        return int(request.META.get("CONTENT_LENGTH") or 0)
    except ValueError:
        raise Invalid("The Content-Length header must be a number.") from None


def _buffer_chunks(request: HttpRequest, most: int) -> None:
    """Django reads Content-Length bytes, so without this a chunked body would seem empty."""
    if not request.META.get("wsgi.input_terminated"):
        raise Invalid("This server cannot read a chunked body: send a Content-Length header.")
    try:
        body = request.META["wsgi.input"].read(most)
    except Exception:  # Each server has its own errors for a bad chunk.
        raise Invalid("The chunked body is malformed or incomplete.") from None
    # This is done here and not in WSGI middleware, which would read the body before the key is checked.
    request.read = io.BytesIO(body).read  # type: ignore[method-assign]
    request.META["CONTENT_LENGTH"] = str(len(body))


def json_object(request: HttpRequest) -> dict[str, Any]:
    if not isinstance(body := json_body(request), dict):
        raise Invalid("The body must be a JSON object.")
    return body


def json_body(request: HttpRequest) -> object:
    """Parse the body as JSON. Content-Type is ignored, because a plain `curl -d` gets it wrong."""
    try:
        text = request.body.decode("utf-8-sig")
        if has_more_values(text, BODY_VALUES):
            raise TooLarge(f"The body's JSON has more than the limit of {BODY_VALUES:,} values.")
        body = json.loads(text, parse_constant=_refuse_constant)
    except UnicodeDecodeError as error:
        raise NotJson(f"The body is not valid UTF-8, at byte {error.start:,}.") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise NotJson(f"The body is not valid JSON ({error.msg}: {where}).") from None
    except RecursionError:
        raise Invalid(f"The body's JSON is {TOO_DEEP}.") from None
    except ValueError:
        raise Invalid("The body's JSON holds a number with too many digits.") from None
    if has_more_brackets(text, JSON_DEPTH) and is_too_deep(body):
        raise Invalid(f"The body's JSON is {TOO_DEEP}.")
    return body


def _refuse_constant(name: str) -> NoReturn:
    raise NotJson(f"The body is not valid JSON: {name} is not a JSON number.")


_PROBLEMS = {
    "missing": "is required",
    "string_type": "must be a string",
    "string_too_long": "may have at most {max_length:,} characters",
    "int_type": "must be a whole number",
    "int_parsing": "must be a whole number",
    "int_parsing_size": "has too many digits",
    "int_from_float": "must be a whole number",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "list_type": "must be an array",
    "too_long": "has {actual_length:,} entries; the limit is {max_length:,}",
    "dict_type": "must be an object",
    "model_type": "must be an object",
    "literal_error": "must be {expected}",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than": "must be less than {lt:,}",
    "less_than_equal": "must be at most {le:,}",
}


class MethodNotAllowed(Refusal):
    code, status = "method_not_allowed", 405

    def __init__(self, allow: str) -> None:
        self.allow = ", ".join(sorted(set(allow.split(", "))))
        super().__init__(f"This path does not take that method. It takes: {self.allow}.")


class Unavailable(Refusal):
    code, status = "unavailable", 503


class Failed(Refusal):
    code, status = "internal", 500


def is_disk_full(failure: BaseException | None) -> bool:
    """Whether the temporary folder's disk is full. Large uploads and exports are written there."""
    return isinstance(failure, OSError) and (
        failure.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        # `tempfile` raises this message when it cannot write a test file to any folder.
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


def invalid_input(name: str, error: Mapping[str, Any]) -> Invalid:
    """Word a pydantic error for the caller. It never quotes the value, which could be a secret."""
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


def download(exported: Exported) -> FileResponse:
    return FileResponse(
        exported.file,
        as_attachment=True,
        filename=exported.name,
        content_type=exported.media_type,
        headers={"Cache-Control": "no-store"},
    )
