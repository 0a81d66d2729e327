"""A peer as a child process that speaks JSON-RPC on its standard streams, as a local MCP server does."""

import contextlib
import json
import os
import subprocess
import time
from pathlib import Path

PATIENCE_SECONDS = 900
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


class Peer:
    def __init__(self, folder, command, variables):
        self.folder, self.command, self.variables = folder, command, variables
        # Nothing of the user's own settings or keys reaches a peer.
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "TMPDIR": str(folder), **variables}

    @contextlib.contextmanager
    def running(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with (
            (self.folder / "log").open("w") as log,
            subprocess.Popen(
                self.command, env=self.env, cwd=self.folder, stderr=log, **pipes
            ) as self.process,
        ):
            self.pid, self.calls = self.process.pid, 0
            try:
                self.greet()
                yield
            finally:
                self.process.kill()

    def greet(self):
        self.call("initialize", **HELLO)
        self.send(method="notifications/initialized")

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def call(self, method, **params):
        self.calls += 1
        self.send(id=self.calls, method=method, params=params)
        while line := self.process.stdout.readline():
            if (reply := json.loads(line)).get("id") == self.calls:
                assert "result" in reply, reply
                return reply["result"]
        raise ConnectionError((self.folder / "log").read_text()[-1500:])

    def tool(self, name, **arguments):
        result = self.call("tools/call", name=name, arguments=arguments)
        assert not result.get("isError"), result
        return json.loads(result["content"][0]["text"])

    def settle(self):
        """Waits until the process is idle, so that its background work does not slow what is timed next."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            before = self.ticks()
            time.sleep(1.5)
            if self.ticks() - before < 8:
                return
        raise TimeoutError(f"Still busy after {PATIENCE_SECONDS} s.")

    def ticks(self):
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return int(user) + int(system)
