from django.core.handlers.wsgi import WSGIHandler, WSGIRequest


class Utf8Request(WSGIRequest):
    """Always UTF-8. Django would decode with any codec that Content-Type names, `base64` included."""

    @property
    def encoding(self) -> None:
        return None

    @encoding.setter
    def encoding(self, value: str) -> None:
        pass


class Application(WSGIHandler):
    request_class = Utf8Request
