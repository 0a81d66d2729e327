"""The product as an operator runs it: the `carryover` command, with a data folder of its own."""

import contextlib
import http.client
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.postgres import free_port

CARRYOVER = str(Path(sys.executable).with_name("carryover"))
PASSWORD = "a long test passphrase"


class Installation:
    def __init__(self, data_dir, **variables):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("CARRYOVER_", "DATABASE_URL"))}
        own = {"CARRYOVER_DATA_DIR": str(data_dir), "CARRYOVER_PASSWORD": PASSWORD}
        # No server under test may fetch from a real client's host.
        self.env = {**inherited, **own, "CARRYOVER_OAUTH_CLIENT_HOSTS": "", **variables}

    def run(self, *arguments, **options):
        return subprocess.run(
            [CARRYOVER, *arguments], env=self.env, capture_output=True, text=True, **options
        )

    def migrate(self):
        variables = self.env | {"DJANGO_SETTINGS_MODULE": "config.settings"}
        subprocess.run(
            [sys.executable, "-m", "django", "migrate", "--verbosity=0"], env=variables, check=True
        )

    def bootstrap(self, *more, org="Acme", project="Shop", email="admin@example.com"):
        """Returns the new key."""
        done = self.run("bootstrap", "--email", email, "--org", org, "--project", project, "--json", *more)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["apiKey"]

    @contextlib.contextmanager
    def serve(self, *arguments, port=None):
        server = Server(self.env, arguments, port)
        try:
            server.wait_until_up()
            yield server
        finally:
            server.stop()


class Server:
    def __init__(self, env, arguments, port=None):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        descriptor, self._log = tempfile.mkstemp(prefix="carryover-log-")
        command = [CARRYOVER, "serve", "--port", str(self.port), *arguments]
        self.process = subprocess.Popen(
            command, env=env, stdout=descriptor, stderr=descriptor, start_new_session=True
        )
        os.close(descriptor)

    @property
    def output(self):
        return Path(self._log).read_text()

    def wait_until_up(self):
        for _ in range(6000):
            assert self.process.poll() is None, self.output
            with contextlib.suppress(OSError):
                if self.call("GET", "/healthz")[0] == 200:
                    return
            time.sleep(0.02)
        raise TimeoutError(self.output)

    def stop(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        Path(self._log).unlink(missing_ok=True)

    def call(self, method, path, key="", body=None):
        """The status and the JSON reply."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, json.loads(response.read())
