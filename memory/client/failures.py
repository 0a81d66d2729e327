"""The errors that stop a command. Each message names the cause and the next step."""

# The HTTP statuses which mean that a key can no longer reach its project.
ACCESS_IS_GONE = (401, 403, 404)


class Failure(Exception):
    """`status` and `body` are those of the server's reply, if the server refused the request."""

    def __init__(self, message: str, *, status: int | None = None, body: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.status = status
        self.body = body


class Outage(Failure):
    """The server is unreachable, too slow, or answered 429 or 5xx. The same request may work later."""


class NotCarryover(Failure):
    """Something answered at the address, but not in the form that Carryover's server uses."""

    def __init__(self, address: str) -> None:
        super().__init__(f"{address} did not answer as Carryover does: check --base-url or CARRYOVER_URL.")
