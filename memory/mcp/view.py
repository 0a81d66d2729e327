"""`/mcp`: checks the origin, the key and the body, then hands the request to the SDK."""

import codecs

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from accounts.actor import Door
from accounts.oauth import resource
from accounts.oauth.grants import authenticate
from memory.common.limits import QUERY_CHARS
from memory.common.mcp_batches import LAST_VERSION, batch_problem
from memory.common.refusals import Forbidden, Invalid
from memory.common.rights import ACCESS_HEADER
from memory.mcp import briefings
from memory.mcp.errors import http_error
from memory.mcp.paging import result_size_limit
from memory.wire.http import MethodNotAllowed, check_body_size, json_body


@csrf_exempt
@login_not_required
def endpoint(request: HttpRequest) -> HttpResponse:
    try:
        _refuse_foreign_origin(request)
        most_access = request.headers.get(ACCESS_HEADER, "")
        actor = authenticate(request.META.get("HTTP_AUTHORIZATION", ""), Door.MCP, most_access)
        # This server keeps no MCP sessions, so it has no use for the protocol's GET and DELETE.
        if request.method != "POST":
            raise MethodNotAllowed("POST")
        check_body_size(request)
        # Parse the body here for a helpful error message. The SDK would say only "Parse error".
        sent = json_body(request)
        version = request.headers.get("MCP-Protocol-Version", LAST_VERSION)
        if isinstance(sent, list) and (problem := batch_problem(sent, version)):
            raise Invalid(problem)

        # The SDK is slow to import. `serve` preloads it, and other commands never need it.
        from memory.mcp import server

        service = server.Service(actor, default_project=request.GET.get("project", ""))
        briefings.repository.set(request.GET.get("repository", "")[:QUERY_CHARS])
        with result_size_limit(request.GET.get("resultBytes", "")):
            if isinstance(sent, list):
                return server.exchange_batch(service.server(), request, sent)
            return server.exchange(service.server(), request, request.body.removeprefix(codecs.BOM_UTF8))
    except Exception as failure:
        reply = http_error(failure, request)
        if reply.status_code == 401:
            reply["WWW-Authenticate"] = resource.challenge(request)
        return reply


def _refuse_foreign_origin(request: HttpRequest) -> None:
    own = [f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS]
    if request.headers.get("Origin") not in (None, *own):
        raise Forbidden(
            "The Origin header names another site, whose pages may not call this server: "
            "connect from an MCP client that sends no Origin."
        )
