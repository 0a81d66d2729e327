"""Reading a request's body: its size, then its JSON."""

import io
import json
from typing import Any, NoReturn

from django.http import HttpRequest

from memory.common.limits import BODY_BYTES, BODY_VALUES, FILE_BODY_BYTES, MIB, UPLOAD_BYTES
from memory.common.nesting import TOO_DEEP, has_more_values, is_too_deep
from memory.common.refusals import Invalid, TooLarge

# Room for the boundaries, headers and options around the files.
_MULTIPART_BYTES = UPLOAD_BYTES + MIB


class NotJson(Invalid):
    """JSON-RPC has a code of its own for this."""


def too_large(json_bytes: int = BODY_BYTES) -> TooLarge:
    return TooLarge(
        f"The request body is too large: JSON may have {json_bytes // MIB} MiB, "
        f"and the files of a multipart upload {UPLOAD_BYTES // MIB} MiB in all."
    )


def admit_body(request: HttpRequest, *, takes_a_file: bool = False) -> None:
    """Refuse a body past its limit without reading it, and make a chunked one readable."""
    # Django would decode the query and the fields with any codec that Content-Type names.
    request.encoding = "utf-8"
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
    except OSError:
        raise Invalid("The chunked body is malformed or incomplete.") from None
    # Not around the WSGI application, which would read the body before the key is checked.
    request.read = io.BytesIO(body).read  # type: ignore[method-assign]
    request.META["CONTENT_LENGTH"] = str(len(body))


def json_object(request: HttpRequest) -> dict[str, Any]:
    """Takes no notice of Content-Type, which a plain `curl -d` gets wrong."""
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
    if not isinstance(body, dict):
        raise Invalid("The body must be a JSON object.")
    if is_too_deep(body):
        raise Invalid(f"The body's JSON is {TOO_DEEP}.")
    return body


def _refuse_constant(name: str) -> NoReturn:
    raise NotJson(f"The body is not valid JSON: {name} is not a JSON number.")
