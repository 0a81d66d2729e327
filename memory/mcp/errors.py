"""Turning a refusal or any other exception into an MCP error that tells the agent what to do next."""

import contextlib
import logging
from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse, UnreadablePostError

from memory.common.limits import KIB
from memory.common.refusals import Refusal, StaleEdit
from memory.mcp.paging import cut_to_fit
from memory.wire.http import NotJson, as_refusal, declared_length, json_object, refusal_reply

logger = logging.getLogger(__name__)

_PARSE_ERROR, _INVALID_REQUEST, _INVALID_PARAMS, _INTERNAL_ERROR = -32700, -32600, -32602, -32603
# A refused request is parsed for its id only up to this size, because its sender may have no key.
_READ_FOR_ID_BYTES = 64 * KIB

_NEXT_STEPS = {
    "invalid": "Correct that and call again.",
    "secret_found": "You may say where the value is kept. Then call again.",
    "forbidden": "Do not retry: tell the person you work for what you wanted to do.",
    "not_found": "Check the name or id against a listing, and call again.",
    "memory_full": "Save it with remember, which takes no slot, or ask a person to make room.",
    "duplicate": "Keep the existing one, or say something that it does not.",
    "limit_reached": "Do not retry: tell the person you work for, who can make room in the dashboard.",
    "too_large": "Send less, and call again.",
    "internal": "Carry on without it, and tell the person you work for.",
}


def tool_error(failure: Exception, names: Mapping[str, str]) -> str:
    """The text of a failed tool call. `names` maps the core's field names to the tool's argument names."""
    refusal = _logged(failure)
    message = refusal.naming(names.get(refusal.field, refusal.field)) if refusal.field else refusal.message
    if isinstance(refusal, StaleEdit):
        stored = f"{refusal.title}\n{refusal.content}".strip()
        step = f"Merge your change into the text below, and send version {refusal.version}.\n\n{stored}"
    else:
        step = _NEXT_STEPS.get(refusal.code, "")
    return cut_to_fit(f"{refusal.code}: {message} {step}".strip())


def protocol_error(failure: Exception) -> tuple[int, str]:
    """The JSON-RPC code and message for a failed resource or prompt, which have no error result."""
    code = _INTERNAL_ERROR if as_refusal(failure).status >= 500 else _INVALID_PARAMS
    return code, tool_error(failure, {})


def http_error(failure: Exception, request: HttpRequest) -> HttpResponse:
    """The reply to a request refused before the SDK saw it. It is a JSON-RPC error, which clients display."""
    refusal = _logged(failure)
    code = _PARSE_ERROR if isinstance(refusal, NotJson) else _INVALID_REQUEST
    error = {
        "code": _INTERNAL_ERROR if refusal.status >= 500 else code,
        "message": refusal.message,
        "data": {"error": refusal.code},
    }
    return refusal_reply(refusal, {"jsonrpc": "2.0", **_id_of(request), "error": error})


def _id_of(request: HttpRequest) -> dict[str, str | int]:
    """Return the request's id as a dict. It is empty if the id is unknown, because MCP forbids a null id."""
    with contextlib.suppress(Refusal, UnreadablePostError):
        if declared_length(request) <= _READ_FOR_ID_BYTES:
            sent = json_object(request).get("id")
            if isinstance(sent, str | int) and not isinstance(sent, bool):
                return {"id": sent}
    return {}


def _logged(failure: Exception) -> Refusal:
    refusal = as_refusal(failure)
    if refusal.status >= 500:
        logger.error("An MCP request failed", exc_info=failure)
    return refusal
