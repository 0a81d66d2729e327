"""What one project's long work costs another, and what a note costs: python -m tests.bench.neighbours"""

import argparse
import contextlib
import json
import random
import re
import statistics
import string
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import HTTPCookieProcessor

from memory.common.limits import DOCUMENT_BYTES, LEARNED_BYTES, MIB, MOST_SLOTS
from tests.bench.carryover import PAGES, Carryover, log_in
from tests.postgres import Postgres

QUIET = "/api/v1/projects/quiet"
ROUNDS = 9
WORDS = ["".join(random.Random(seed).choices(string.ascii_lowercase, k=6)) for seed in range(20_000)]


def look_alike(number):
    return f"Service {number // 4}", f"The {WORDS[number // 4]} service listens on port {number}."


def prose(seed, words):
    return " ".join(random.Random(seed).choices(WORDS, k=words)) + "."


class Bench(Carryover):
    def prepare(self):
        cookies = HTTPCookieProcessor()
        log_in(self.server.url, cookies)
        jar = {cookie.name: cookie.value for cookie in cookies.cookiejar}
        self.session = {
            "Cookie": "; ".join(map("=".join, jar.items())),
            "X-CSRFToken": next(value for name, value in jar.items() if "csrf" in name),
            "HX-Request": "true",
        }
        self.post("/api/v1/projects", name="Quiet")
        for number in range(100):
            self.post(f"{QUIET}/memories", title=WORDS[number], content=prose(number, 20), category="project")

    def post(self, path, **body):
        self.connection.fetch("POST", path, json.dumps(body).encode())

    def page(self, path=""):
        return self.connection.fetch("GET", PAGES + path, headers={"Cookie": self.session["Cookie"]}).decode()

    def press(self, path):
        return self.connection.fetch("POST", PAGES + path, headers=self.session).decode()

    def beside(self, name, work):
        """Briefs and recalls the quiet project until `work` is done. Returns the slowest answer."""
        times, start = [], time.perf_counter()
        with ThreadPoolExecutor(1) as pool, self.connect() as reader:
            working = pool.submit(work)
            while not working.done():
                recall = json.dumps({"run": f"{name} {len(times)}", "prompt": prose(len(times) % 100, 8)})
                for request in (("GET", f"{QUIET}/briefing"), ("POST", f"{QUIET}/recall", recall.encode())):
                    asked = time.perf_counter()
                    reader.fetch(*request)
                    times.append(time.perf_counter() - asked)
                time.sleep(0.05)
            working.result()
        print(
            f"{name:14} took {time.perf_counter() - start:5.1f} s; worst of {len(times)}: {max(times):.2f} s"
        )
        return max(times)

    def cpu(self, work):
        """The server's processor time, in ms."""
        before = self.cpu_seconds()
        work()
        return (self.cpu_seconds() - before) * 1000

    def remember(self, text, project="/api/v1/projects/shop"):
        self.post(f"{project}/learned", content=text)

    def long_work(self, size, megabytes):
        def undo():
            self.press(re.search(r"undo/[\w-]+/", self.page("activity/"))[0])

        def first_search():
            assert self.connection.get("search", q=WORDS[0])["results"]

        slowest = [
            self.beside("import", lambda: self.upload([look_alike(number) for number in range(size)])),
            self.beside("clear all", lambda: self.press("memories/clear/")),
            self.beside("undo", undo),
            self.beside("open Review", lambda: self.page("review/")),
        ]
        assert self.connection.get("memories", limit=1)["count"] == size
        for number in range(megabytes * MIB // DOCUMENT_BYTES):
            text = "\n\n".join(prose(f"{number} {line}", 50) for line in range(DOCUMENT_BYTES // 353))
            head = f'--edge\r\nContent-Disposition: form-data; name="file"; filename="{number}.md"\r\n\r\n'
            body, kind = (
                f"{head}{text}\r\n--edge--\r\n",
                {"Content-Type": "multipart/form-data; boundary=edge"},
            )
            self.connection.fetch("POST", "/api/v1/projects/shop/documents", body.encode(), kind)
        return max(*slowest, self.beside("first search", first_search))

    def tab_after_a_note(self):
        before, after = [], []
        for number in range(ROUNDS):
            self.page()
            before.append(self.cpu(self.page))
            self.remember(f"The {WORDS[number]} service listens on port {50_000 + number}.")
            after.append(self.cpu(self.page))
        return ratio("Memory tab after a note, to before", after, before)

    def full_notes(self, name, text):
        self.post("/api/v1/projects", name=name)
        project, count = f"/api/v1/projects/{name}", LEARNED_BYTES // len(text(0)) // 2 + 150
        for number in range(count):
            self.remember(text(number), project)
        notes, adds = [], []
        for number in range(count, count + 50):
            notes.append(self.cpu(lambda: self.remember(text(number), project)))  # noqa: B023
            memory = {"title": str(number), "content": prose(-number, 8), "category": "project"}
            adds.append(self.cpu(lambda: self.post(f"{project}/memories", **memory)))  # noqa: B023
        return ratio(f"remember among {name} notes, to an add", notes, adds)


def ratio(name, times, baseline):
    one, other = statistics.median(times), statistics.median(baseline)
    print(f"{name}: {one:.1f} ms / {other:.1f} ms = {one / other:.2f}")
    return one / other


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=MOST_SLOTS, help="memories; 0 leaves the long work out")
    parser.add_argument("--megabytes", type=int, default=20, help="of documents")
    parser.add_argument("--postgres", action="store_true", help="on a throw-away PostgreSQL")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        database = (
            {"DATABASE_URL": stack.enter_context(Postgres()).new_database()} if options.postgres else {}
        )
        bench = Bench(folder, **database)
        stack.enter_context(bench.running())
        bench.prepare()
        slowest = bench.long_work(options.size, options.megabytes) if options.size else 0
        ratios = [
            bench.tab_after_a_note(),
            bench.full_notes("unrelated", lambda number: prose(f"note {number}", 6)),
            bench.full_notes("conflicting", lambda number: f"The gateway listens on port {number}."),
        ]
    raise SystemExit(slowest >= 1 or max(ratios) > 2)


if __name__ == "__main__":
    main()
