from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.http import HttpRequest, HttpResponseBase

# Where the server finds, in the environ, which route a request took.
MATCH = "carryover.match"


class Utf8Request(WSGIRequest):
    """Always UTF-8. Django would decode with any codec that Content-Type names, `base64` included."""

    @property
    def encoding(self) -> None:
        return None

    @encoding.setter
    def encoding(self, value: str) -> None:
        pass

    def close(self) -> None:
        """A request can be part of a reference cycle, where its body would wait for the collector."""
        super().close()
        vars(self).clear()


class Application(WSGIHandler):
    request_class = Utf8Request

    def get_response(self, request: HttpRequest) -> HttpResponseBase:
        response = super().get_response(request)
        request.META[MATCH] = request.resolver_match
        return response
