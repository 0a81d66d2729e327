"""The one place where a refusal, or any other failure, becomes something that an agent can act on."""

import contextlib
import logging
from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse, UnreadablePostError

from memory.common.limits import KIB
from memory.common.refusals import Refusal, StaleEdit
from memory.mcp.paging import fitting
from memory.wire.http import NotJson, as_refusal, declared_length, json_object, refusal_reply

logger = logging.getLogger(__name__)

_PARSE_ERROR, _INVALID_REQUEST, _INVALID_PARAMS, _INTERNAL_ERROR = -32700, -32600, -32602, -32603
# The most that is read of a refused request, whose sender may have no key.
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
    """`names` are the tool's names for those inputs that the core calls something else."""
    refusal = _logged(failure)
    message = refusal.naming(names.get(refusal.field, refusal.field)) if refusal.field else refusal.message
    if isinstance(refusal, StaleEdit):
        stored = f"{refusal.title}\n{refusal.content}".strip()
        step = f"Merge your change into the text below, and send version {refusal.version}.\n\n{stored}"
    else:
        step = _NEXT_STEPS.get(refusal.code, "")
    return fitting(f"{refusal.code}: {message} {step}".strip())


def protocol_error(failure: Exception, names: Mapping[str, str]) -> tuple[int, str]:
    """The code and message for a resource or a prompt, whose results cannot say that they failed."""
    code = _INTERNAL_ERROR if as_refusal(failure).status >= 500 else _INVALID_PARAMS
    return code, tool_error(failure, names)


def http_error(failure: Exception, request: HttpRequest) -> HttpResponse:
    """For a request that never reached the protocol. Clients show the message of a JSON-RPC error."""
    refusal = _logged(failure)
    code = _PARSE_ERROR if isinstance(refusal, NotJson) else _INVALID_REQUEST
    error = {
        "code": _INTERNAL_ERROR if refusal.status >= 500 else code,
        "message": refusal.message,
        "data": {"error": refusal.code},
    }
    return refusal_reply(refusal, {"jsonrpc": "2.0", **_id_of(request), "error": error})


def _id_of(request: HttpRequest) -> dict[str, str | int]:
    """MCP allows no null id, so an unknown one is left out."""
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
