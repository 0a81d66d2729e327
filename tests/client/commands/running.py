"""Runs the command in this process, always against a server that the test names."""

import contextlib
import http.server
import json
import os
import threading

from click.testing import CliRunner

from config.main import main


def run(*arguments, url, key=None, stdin=None, **variables):
    assert url or "--base-url" in arguments or "--help" in arguments or _has_login()
    env = {"CARRYOVER_URL": url, "CARRYOVER_API_KEY": key, **variables}
    arguments = [str(argument) for argument in arguments]
    return CliRunner().invoke(main, arguments, stdin, env, catch_exceptions=False, prog_name="carryover")


def _has_login():
    return os.path.exists(os.path.join(os.environ["XDG_CONFIG_HOME"], "carryover", "login.json"))


def ok(result):
    assert result.exit_code == 0, result.output
    return result.stdout


def failed(result, code=1):
    """The one line that says why."""
    assert result.exit_code == code, result.output
    [line] = result.stderr.splitlines()
    return line


class Stub(http.server.ThreadingHTTPServer):
    """Gives `answer` to every request, or no answer while that is None."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer = (200, '{"text": "# Briefing: Shop\\n", "projects": []}')
        self.headers = {}
        self.keys = []
        self.posted = []
        self.tunnels = []
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.keys.append(self.headers["Authorization"])
        if self.server.answer is None:
            self.server.stopped.wait()
            return
        status, body = self.server.answer
        with contextlib.suppress(OSError):
            self.send_response(status)
            for header in self.server.headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

    def do_POST(self):
        if not self.path.startswith("/api/"):
            self.send_error(501)
            return
        self.server.posted.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.do_GET()

    def do_CONNECT(self):
        self.server.tunnels.append(
            (self.path, self.headers["Proxy-Authorization"], self.headers["Authorization"])
        )
        self.send_error(407)

    def log_message(self, *_):
        pass
