"""The REST API's URLs and authentication. A module's routes are published by importing it here."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NoReturn

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponseBase
from django.http.request import HttpHeaders
from django.urls import URLPattern, path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from ninja import NinjaAPI, Swagger
from ninja.errors import HttpError, ValidationError
from ninja.parser import Parser
from ninja.security.http import HttpAuthBase

from accounts.actor import Actor, Door
from accounts.keys import authenticate
from memory.api import briefings, code_maps, files, memories, projects, receipts, review, transfer  # noqa: F401
from memory.api.routing import error_reply, router
from memory.common.rights import ACCESS_HEADER
from memory.wire.http import MethodNotAllowed, check_body_size, json_object

View = Callable[..., HttpResponseBase]

_HEADERS = [HttpHeaders.to_wsgi_name(name) for name in ("User-Agent", "Authorization", ACCESS_HEADER)]


class ApiKey(HttpAuthBase):
    openapi_scheme = "bearer"

    def __call__(self, request: HttpRequest) -> Actor:
        # `request.headers` would first copy every header, which is a noticeable part of a quick request.
        agent, authorization, most_access = (request.META.get(name, "") for name in _HEADERS)
        door = Door.CLI if agent.startswith("carryover-cli/") else Door.REST
        actor = authenticate(authorization, door, most_access)
        # Check the body only after the key, so that an unauthenticated caller's body is never read.
        check_body_size(request, takes_a_file=files.takes_a_file(request))
        return actor


class JsonParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        return json_object(request)


def _without_session(view: View) -> View:
    """Exempt a view from login and CSRF checks, and give ninja's own 404 and 405 replies our error format."""

    @csrf_exempt
    @login_not_required
    def wrapped(request: HttpRequest, **params: Any) -> HttpResponseBase:
        method = request.method
        # HEAD is answered as GET, and the server leaves out the body.
        request.method = "GET" if method == "HEAD" else method
        try:
            reply = view(request, **params)
        except Http404 as failure:
            return error_reply(request, failure)
        finally:
            request.method = method
        if reply.status_code == 405:
            return error_reply(request, MethodNotAllowed(reply["Allow"].replace("GET", "GET, HEAD")))
        return reply

    return wrapped


def _unknown_path(request: HttpRequest) -> NoReturn:
    raise Http404


api = NinjaAPI(
    title="Carryover",
    version=version("carryover"),
    description="A self-hosted memory for a team's AI agents. Send `Authorization: Bearer KEY`.",
    urls_namespace="api",
    auth=ApiKey(),
    parser=JsonParser(),
    docs=Swagger(settings={"validatorUrl": None}),
    docs_decorator=require_safe,
    default_router=router,
)
for _failure in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(_failure, error_reply)

_urls = api.urls
for _pattern in _urls[0]:
    assert isinstance(_pattern, URLPattern)
    _pattern.callback = _without_session(_pattern.callback)

urlpatterns = [path("api/v1/", _urls), re_path(r"^api/v1(?:/|$)", _without_session(_unknown_path))]
