"""What stops a command: one sentence with the cause and the next step, and exit code 1."""


class Failure(Exception):
    """`status` and `body` are the server's, if it answered with an error of the API."""

    def __init__(self, message: str, *, status: int | None = None, body: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.status = status
        self.body = body


class Outage(Failure):
    """No connection, no answer in time, 429 or 5xx: the same request may work later."""
