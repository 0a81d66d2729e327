"""Slow, silent and oversized clients, against one worker whose deadlines are cut short."""

import contextlib
import http.client
import json
import select
import socket
import sqlite3
from urllib.parse import urlencode

import pytest

from config.serving.pools import CONNECTIONS, Pool, pool_of
from memory.common.limits import QUERY_CHARS
from tests.installation import Installation
from tests.server.callers import SHOP, fact, stored

pytestmark = pytest.mark.server

HALF_A_HEAD = b"GET /healthz HTTP/1.1\r\nHost: local"
FORM = "application/x-www-form-urlencoded"


def head(path, length, key="", method="POST", kind="application/json"):
    size = "Transfer-Encoding: chunked" if length is None else f"Content-Length: {length}"
    return (
        f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\n"
        f"Content-Type: {kind}\r\n{size}\r\n\r\n"
    ).encode()


SLOW_STARTS = [
    b"",
    HALF_A_HEAD,
    head("/login/", 900, kind=FORM) + b"a",
    head("/login/", 60_000, kind=FORM) + b"a",
    head(f"{SHOP}/memories", None) + b"1\r\na\r\n",
]


@pytest.fixture(scope="module")
def key(data_dir):
    return Installation(data_dir).bootstrap()


@pytest.fixture(scope="module")
def server(data_dir, key):
    with Installation(data_dir).serve("--workers", "1") as running:
        yield running


@pytest.fixture(scope="module")
def impatient(data_dir, key, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "sitecustomize.py").write_text(
        "import atexit, os\n"
        "def shorten():\n"
        "    from config.serving import worker\n"
        "    from gunicorn import config, workers\n"
        "    worker.SENDING_SECONDS, worker.READING_SECONDS = 1, 0.5\n"
        "    config.Config.keepalive = workers.gthread.DEFAULT_WORKER_DATA_TIMEOUT = 1\n"
        "    atexit.register(print, 'exit handlers ran', flush=True)\n"
        "os.register_at_fork(after_in_child=shorten)\n"
    )
    installation = Installation(data_dir, CARRYOVER_RATE_LIMIT="3")
    installation.env["PYTHONPATH"] = f"{folder}:{installation.env.get('PYTHONPATH', '')}"
    with installation.serve("--workers", "1") as running:
        yield running
        running.process.terminate()
        assert running.process.wait(60) == 0
        assert running.output.count("exit handlers ran") == 1


@pytest.fixture
def send():
    with contextlib.ExitStack() as lines:

        def send(server, data):
            line = lines.enter_context(socket.create_connection(("127.0.0.1", server.port), 15))
            line.sendall(data)
            return line

        yield send


def reply_on(line):
    with http.client.HTTPResponse(line) as reply:
        reply.begin()
        return reply.status, json.load(reply)


def bytes_until_dropped(line):
    size = 0
    with contextlib.suppress(ConnectionError):
        while data := line.recv(1 << 20):
            size += len(data)
    return size


def test_500_slow_clients_hold_up_nobody(server, key, send):
    lines = [send(server, start) for start in SLOW_STARTS * 100]
    assert reply_on(send(server, head(f"{SHOP}/briefing", 0, key, "GET")))[0] == 200
    body = json.dumps(fact("among the slow")).encode() + b" " * 100_000
    assert reply_on(send(server, head(f"{SHOP}/memories", len(body), key) + body))[0] == 201
    # They were still connected, so it was not their deadline that let the others in.
    lines[1].sendall(b"host\r\n\r\n")
    assert reply_on(lines[1])[0] == 200


def test_each_request_on_a_kept_connection_has_its_own_allowance(server, send):
    """Together these headers are far past the limit for one request."""
    request = HALF_A_HEAD + b"host\r\nX-Padding: " + b"a" * 60_000 + b"\r\n\r\n"
    line = send(server, b"")
    for _ in range(10):
        line.sendall(request)
        assert reply_on(line)[0] == 200


def test_requests_that_are_sent_together_are_all_answered(server, send):
    requests = (HALF_A_HEAD + b"host\r\n\r\n") * 2 + HALF_A_HEAD + b"host\r\nConnection: close\r\n\r\n"
    with send(server, requests).makefile("rb") as replies:
        assert replies.read().count(b"HTTP/1.1 200 OK") == 3


def test_each_slow_client_is_dropped(impatient, send):
    for line in [send(impatient, start) for start in SLOW_STARTS]:
        bytes_until_dropped(line)
    assert "Traceback" not in impatient.output


@pytest.mark.parametrize("start", SLOW_STARTS[1:4])
def test_a_trickle_does_not_put_off_the_deadline(impatient, send, start):
    line = send(impatient, start)
    line.settimeout(0.1)
    with contextlib.suppress(ConnectionError):
        for _ in range(150):
            line.sendall(b"a")
            with contextlib.suppress(TimeoutError):
                if not line.recv(1):
                    break
        else:
            pytest.fail("The connection is still open.")


def test_a_client_that_stops_reading_is_dropped(impatient, send):
    request = head("/api/v1/openapi.json", 0, method="GET")
    size = len(json.dumps(reply_on(send(impatient, request))[1], separators=(",", ":")))
    count = 12_000_000 // size
    line = send(impatient, request * count)
    assert impatient.call("GET", "/healthz")[0] == 200
    poll = select.poll()
    poll.register(line, select.POLLHUP)
    for _ in range(300):
        # Once the server has let go, it answers any byte with a reset.
        with contextlib.suppress(ConnectionError):
            line.sendall(b"\r\n")
        if poll.poll(100):
            break
    assert poll.poll(0)
    assert bytes_until_dropped(line) < size * count


def test_a_large_body_counts_once_against_the_rate(impatient, key, send):
    body = b"{}" + b" " * 100_000
    request = head(f"{SHOP}/briefing", len(body), key) + body
    assert [reply_on(send(impatient, request))[0] for _ in range(4)] == [200, 200, 200, 429]


@pytest.mark.parametrize("path", [f"{SHOP}/memories", "/mcp"])
def test_a_large_body_is_refused_before_it_is_sent(server, key, send, path):
    assert reply_on(send(server, head(path, 1_000_000)))[0] == 401
    assert reply_on(send(server, head(path, None) + b"ffffff\r\n" + b" " * 70_000))[0] == 401
    assert reply_on(send(server, head(path, 3_000_000, key)))[0] == 413


@pytest.mark.parametrize(("path", "status"), [("/login/", b"413"), ("/o/acme/p/shop/import/", b"302")])
def test_a_strangers_large_form_is_not_taken(server, send, path, status):
    assert send(server, head(path, 70_000, kind=FORM)).recv(12) == b"HTTP/1.1 " + status


def test_a_large_upload_and_a_streamed_download_arrive_whole(server, key):
    content = "\n".join(f"line {n}" for n in range(5000))
    for n in range(6):
        body = {"content": content, "padding": " " * 100_000}
        assert server.call("PUT", f"{SHOP}/files/notes/{n}.md", key, body)[0] == 200
    status, export = server.call("GET", f"{SHOP}/export", key)
    assert (status, json.dumps(export).count(json.dumps(content))) == (200, 6)


def test_the_body_of_an_offer_to_upgrade_arrives(server, key, send):
    """This is what `curl --http2` sends to an http:// address."""
    body = json.dumps(fact("offered HTTP/2")).encode()
    offer = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n\r\n"
    status, reply = reply_on(send(server, head(f"{SHOP}/memories", len(body), key)[:-2] + offer + body))
    assert (status, reply["memory"]["title"]) == (201, "offered HTTP/2")


@pytest.mark.parametrize("missing", [10, 100_000])
def test_a_body_that_is_cut_short_changes_nothing(server, key, send, missing):
    body = json.dumps(fact("cut short")).encode()
    line = send(server, head(f"{SHOP}/memories", len(body) + missing, key) + body)
    line.shutdown(socket.SHUT_WR)
    bytes_until_dropped(line)
    assert "cut short" not in str(stored(server, key))


def test_clients_that_never_hang_up_hold_up_nobody(server, send):
    """If the worker waited for each in turn, the last would get no reply before its socket's timeout."""
    lines = [send(server, HALF_A_HEAD + b"host\r\nConnection: close\r\n\r\n") for _ in range(20)]
    assert all(bytes_until_dropped(line) for line in reversed(lines))


@pytest.mark.parametrize("path", [f"{SHOP}/memories", f"{SHOP}/export", "/healthz"])
def test_head_gets_the_headers_of_get_and_no_body(server, key, path):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        replies = []
        for method in "HEAD", "GET":
            connection.request(method, path, headers={"Authorization": f"Bearer {key}"})
            reply = connection.getresponse()
            reply.read()
            replies.append((reply.status, reply.headers["Content-Type"], reply.headers["Content-Length"]))
    assert replies[0] == replies[1]
    assert replies[0][0] == 200
    assert "WARNING" not in server.output


def test_a_chunked_body_is_read_up_to_its_limit(server, key, send):
    start = head(f"{SHOP}/briefing", None, key)
    assert reply_on(send(server, start + b"1\r\n{\r\n1\r\n}\r\n0\r\n\r\n"))[0] == 200
    large = b"186a0\r\n{" + b" " * 99_998 + b"}\r\n"
    assert reply_on(send(server, start + large + b"0\r\n\r\n"))[0] == 200
    assert reply_on(send(server, start + large + b"zz\r\n"))[0] == 400
    assert reply_on(send(server, start + b"ffffff\r\n" + b" " * 3_000_000))[0] == 413
    status, error = reply_on(send(server, start + b"zz\r\n"))
    assert (status, error["error"]) == (400, "invalid")


@pytest.mark.parametrize("size", [57_345, 1_000_000])
def test_a_long_url_gets_our_error(server, size):
    assert server.call("GET", "/healthz?".ljust(57_344, "a"))[0] == 200
    assert server.call("GET", "/healthz?".ljust(size, "a")) == (
        414,
        {"error": "too_large", "message": "The URL is too long: it may have 57,344 bytes."},
    )


@pytest.mark.parametrize("character", "数🙂")
def test_the_longest_task_fits_in_an_address(server, character):
    assert server.call("GET", f"/healthz?{urlencode({'task': character * QUERY_CHARS})}")[0] == 200


def test_large_headers_get_our_error(server, send):
    status, error = reply_on(send(server, HALF_A_HEAD + b"a" * 70_000 + b"\r\n\r\n"))
    assert (status, error["error"]) == (431, "too_large")
    many = b"".join(b"\r\nX-%d: %s" % (n, b"a" * 60_000) for n in range(6))
    assert reply_on(send(server, HALF_A_HEAD + b"host" + many + b"\r\n\r\n"))[0] == 431
    with pytest.raises(ConnectionError):
        send(server, HALF_A_HEAD + b"a" * 50_000_000)


def test_a_header_name_with_underscores_does_not_count(server, send):
    line = send(server, HALF_A_HEAD + b"host\r\nX_Request_ID: abcdef123456\r\n\r\n")
    with http.client.HTTPResponse(line) as reply:
        reply.begin()
        headers = reply.headers
        assert int(headers["Content-Length"]) == len(reply.read())
    assert headers["X-Request-ID"] != "abcdef123456"
    assert "transfer-encoding" not in headers


def test_writers_that_wait_for_a_lock_leave_threads_to_read(server, key, data_dir, send):
    assert server.call("GET", f"{SHOP}/memories", key)[0] == 200
    bodies = [json.dumps(fact(f"waiting {n}")).encode() for n in range(2 * sum(CONNECTIONS.values()))]
    with contextlib.closing(sqlite3.connect(data_dir / "carryover.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        lines = [send(server, head(f"{SHOP}/memories", len(body), key) + body) for body in bodies]
        assert reply_on(send(server, head(f"{SHOP}/memories", 0, key, "GET")))[0] == 200
    assert {reply_on(line)[0] for line in lines} == {201}


@pytest.mark.parametrize(
    ("method", "path", "body", "pool"),
    [
        ("POST", "/mcp", b' [{"method": "ping"}]', Pool.LONG),
        ("GET", f"{SHOP}/search", b"", Pool.READS),
        ("GET", f"{SHOP}/files/export", b"", Pool.READS),
        ("POST", f"{SHOP}/recall", b"{}", Pool.READS),
        ("POST", "/mcp", b'{"params": {"name": "get_briefing"}}', Pool.READS),
        ("POST", "/mcp", b"[[", Pool.READS),
        ("POST", "/mcp", b'{"params": {"name": "remember"}}', Pool.WRITES),
        ("POST", f"{SHOP}/memories", b"{}", Pool.WRITES),
        ("POST", f"{SHOP}/import", b"{}", Pool.LONG),
        ("GET", f"{SHOP}/export", b"", Pool.LONG),
        ("PUT", f"{SHOP}/files/a.md", None, Pool.LONG),
    ],
)
def test_pools(method, path, body, pool):
    assert pool_of(method, path, body) == pool


def test_metrics_are_off_without_a_token(server, send):
    assert send(server, head("/metrics", 0, method="GET")).recv(12) == b"HTTP/1.1 404"
