"""The one place where a refusal, or any other failure, becomes something that an agent can act on."""

import logging
from collections.abc import Mapping

from django.http import HttpResponse

from accounts.refusals import Refusal, StaleEdit
from memory.mcp.paging import fitting
from memory.wire.failures import as_refusal, refusal_reply

logger = logging.getLogger(__name__)

_INVALID_REQUEST, _INTERNAL_ERROR = -32600, -32603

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


def http_error(failure: Exception) -> HttpResponse:
    """For a request that never reached the protocol. Clients show the message of a JSON-RPC error."""
    refusal = _logged(failure)
    code = _INTERNAL_ERROR if refusal.status >= 500 else _INVALID_REQUEST
    error = {"code": code, "message": refusal.message, "data": {"error": refusal.code}}
    return refusal_reply(refusal, {"jsonrpc": "2.0", "id": None, "error": error})


def _logged(failure: Exception) -> Refusal:
    refusal = as_refusal(failure)
    if refusal.status >= 500:
        logger.error("An MCP request failed", exc_info=failure)
    return refusal
