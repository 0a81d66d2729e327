"""The WSGI application: Django's own, except that requests are always read as UTF-8."""

from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.http import HttpRequest, HttpResponseBase

# The WSGI environ key under which the server finds the route that a request matched.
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
        """Frees the body at once. In a reference cycle it would otherwise wait for the garbage collector."""
        super().close()
        vars(self).clear()


class Application(WSGIHandler):
    request_class = Utf8Request

    def get_response(self, request: HttpRequest) -> HttpResponseBase:
        response = super().get_response(request)
        request.META[MATCH] = request.resolver_match
        return response
