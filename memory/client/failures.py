"""What stops a command: one sentence with the cause and the next step, and exit code 1."""

# The HTTP statuses which mean that a key can no longer reach its project.
ACCESS_IS_GONE = (401, 403, 404)


class Failure(Exception):
    """`status` and `body` are the server's, if it answered with an error of the API."""

    def __init__(self, message: str, *, status: int | None = None, body: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.status = status
        self.body = body


class Outage(Failure):
    """No connection, no answer in time, 429 or 5xx: the same request may work later."""


class NotCarryover(Failure):
    """Something answered at the address, but not in the form that Carryover's server uses."""

    def __init__(self, address: str) -> None:
        super().__init__(f"{address} did not answer as Carryover does: check --base-url or CARRYOVER_URL.")
