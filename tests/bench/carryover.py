"""Carryover as the benchmarks use it: the real server with one worker, through HTTP."""

import contextlib
import http.client
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, build_opener

from memory.common.limits import MOST_SLOTS
from tests.installation import PASSWORD, Installation

API = "/api/v1/projects/shop"
PAGES = "/o/acme/p/shop/"
LISTED = 50


def log_in(url, cookies):
    browser = build_opener(cookies)
    with browser.open(url) as page:
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.read().decode())[1]
    form = {"login": "admin@example.com", "password": PASSWORD, "csrfmiddlewaretoken": token}
    browser.open(page.url, urlencode(form).encode()).close()
    return browser


def session_headers(url):
    """The headers with which the admin's browser would ask for a page or post a form."""
    cookies = HTTPCookieProcessor()
    log_in(url, cookies)
    values = {cookie.name: cookie.value for cookie in cookies.cookiejar}
    token = next(value for name, value in values.items() if "csrf" in name)
    return {"Cookie": "; ".join(f"{name}={value}" for name, value in values.items()), "X-CSRFToken": token}


class Connection(http.client.HTTPConnection):
    """Kept alive, as an agent's client would."""

    def __init__(self, port, key):
        super().__init__("127.0.0.1", port, timeout=300)
        self.headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}

    def fetch(self, method, path, body=None, headers=None):
        self.request(method, path, body, self.headers | (headers or {}))
        response = self.getresponse()
        reply = response.read()
        assert response.status < 300, (path, response.status, reply[:500])
        return reply

    def get(self, path, **query):
        return json.loads(self.fetch("GET", f"{API}/{path}?{urlencode(query)}"))

    def write(self, method, path, body):
        return json.loads(self.fetch(method, API + path, json.dumps(body).encode()))


class Carryover:
    def __init__(self, folder, model="", **variables):
        self.model = model
        self.installation = Installation(
            folder, CARRYOVER_RATE_LIMIT="0", CARRYOVER_EMBEDDING_MODEL=model, **variables
        )
        self.key = self.installation.bootstrap()

    @contextlib.contextmanager
    def running(self):
        with self.installation.serve("--workers", "1") as self.server, self.connect() as self.connection:
            self.pid = self.server.process.pid
            yield

    def connect(self):
        return contextlib.closing(Connection(self.server.port, self.key))

    def cpu_seconds(self):
        """The processor time that the worker has used so far. Linux only."""
        [worker] = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
        threads = Path("/proc", worker).glob("task/*/schedstat")
        return sum(int(path.read_text().split()[0]) for path in threads) / 1e9

    def fill(self, facts):
        with self.running():
            self.upload(facts)
            self.settle()

    def upload(self, facts):
        self.connection.write("PATCH", "", {"maxMemories": MOST_SLOTS})
        file = json.dumps([as_memory(*fact) for fact in facts])
        head = '--edge\r\nContent-Disposition: form-data; name="file"; filename="facts.json"\r\n\r\n'
        multipart = {"Content-Type": "multipart/form-data; boundary=edge"}
        body = f"{head}{file}\r\n--edge--\r\n".encode()
        reply = json.loads(self.connection.fetch("POST", f"{API}/import", body, multipart))
        assert reply["created"] == len(facts), reply["warnings"]

    def add_project(self, name):
        """Returns the new project's id."""
        # The server may have dropped the connection while it was idle.
        self.connection.close()
        body = json.dumps({"name": name}).encode()
        return json.loads(self.connection.fetch("POST", "/api/v1/projects", body))["project"]["shortId"]

    def settle(self, project="shop"):
        """Waits until the model is loaded and every memory has its vector."""
        while self.model:
            reply = json.loads(self.connection.fetch("GET", f"/api/v1/projects/{project}/search?q=ready"))
            if reply["semantic"] and not reply["pending"]:
                return
            assert "did not load" not in self.server.output, self.server.output
            time.sleep(0.5 if reply["pending"] > 100 else 0.05)

    def add(self, title, text):
        self.connection.write("POST", "/memories", as_memory(title, text))

    def search(self, query, limit):
        return [found["title"] for found in self.connection.get("search", q=query, limit=limit)["results"]]

    def other_reads(self):
        """What the peers have no match for. Each takes a query."""
        session = session_headers(self.server.url)
        # The server may have dropped it while it was idle.
        self.connection.close()
        # So that what MCP loads counts as memory.
        call = {"name": "search_memory", "arguments": {"query": "ready"}}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        self.connection.fetch("POST", "/mcp", json.dumps(message).encode())
        return {
            "list": lambda _: self.connection.get("memories", limit=LISTED),
            "Memory tab": lambda _: self.connection.fetch("GET", PAGES, headers=session),
            "briefing": lambda _: self.brief(),
            "briefing, task": lambda query: self.brief(task=query),
        }

    def brief(self, **options):
        assert self.connection.get("briefing", **options)["receiptId"]

    def searches_a_second(self, batches):
        """One client for each batch of queries, all at once."""

        def ask(queries):
            with self.connect() as connection:
                for query in queries:
                    connection.get("search", q=query)

        start = time.perf_counter()
        with ThreadPoolExecutor(len(batches)) as clients:
            list(clients.map(ask, batches))
        return sum(map(len, batches)) / (time.perf_counter() - start)


def as_memory(title, text):
    return {"category": "project", "title": title, "content": text}
