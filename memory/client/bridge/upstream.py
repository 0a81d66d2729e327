"""The server's `/mcp`. The login is read for each request, so a new one counts with no restart."""

from memory.client.bridge.protocol import HANDSHAKE_VERSIONS, Json, ProtocolError, Request
from memory.client.destination import Destination
from memory.client.failures import Failure
from memory.client.rest import Client


class Upstream:
    def __init__(self, url: str | None, project: str | None) -> None:
        self._url, self._project = url, project
        self.version = HANDSHAKE_VERSIONS[-1]

    def _destination(self) -> Destination:
        return Destination.trusted(self._project, self._url)

    def problem(self) -> str:
        """Why no request can be sent, or nothing. Asks no server."""
        try:
            self._endpoint()
        except Failure as failure:
            return failure.message
        return ""

    def names_project(self) -> bool:
        try:
            return bool(self._destination().named_project)
        except Failure:
            return bool(self._project)

    def ask(self, request: Request, result_bytes: int | None = None) -> Json:
        """The result. The protocol's own errors are a `ProtocolError`, and all else a `Failure`."""
        client, project = self._endpoint()
        message = {"jsonrpc": "2.0", "id": 1, "method": request.method, "params": request.params}
        query = {"project": project or None, "resultBytes": result_bytes}
        match client.rpc("/mcp", message, query, request.headers(self.version)):
            case {"result": dict() as result}:
                return result
            case {"error": {"message": str() as cause, "data": {"error": "unauthorized"}}}:
                source = "CARRYOVER_API_KEY" if self._destination().given_key else "`carryover login`"
                raise Failure(f"{cause} The key came from {source}.")
            case {"error": {"message": str() as cause, "data": {"error": str()}}}:
                raise Failure(cause)
            case {"error": {"code": int() as code, "message": str() as cause} as error}:
                raise ProtocolError(code, cause, error.get("data"))
        raise Failure(f"{client.base_url} did not answer as Carryover does: check --base-url.")

    def _endpoint(self) -> tuple[Client, str]:
        destination = self._destination()
        rest = destination.client
        mcp = Client(rest.base_url, rest.api_key, root="", most_access=rest.most_access)
        return mcp, destination.named_project
