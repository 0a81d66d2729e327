"""Times the Review tab against the Memory tab, with 1,000 memories: python -m tests.bench.review_queue"""

import random
import re
import statistics
import string
import tempfile
import time
from pathlib import Path
from urllib.request import HTTPCookieProcessor

from tests.bench.carryover import log_in
from tests.installation import Installation

ROUNDS = 31
PAIRS, SINGLES = 250, 500
API = "/api/v1/projects/shop"
PAGES = ["", "review/", "review/?reason=conflict"]


def facts():
    """Half of the pairs are conflicts, and half duplicates."""
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(5_000)]
    for number in range(PAIRS + SINGLES):
        title, content = (" ".join(chance.choices(words, k=length)) for length in (4, 40))
        yield f"# {title}\n{content} on port 80\n"
        if number < PAIRS:
            yield f"# {title}\n{content} on port {'443' if number % 2 else '80.'}\n"


def fetch(browser, url):
    start = time.perf_counter()
    with browser.open(url) as page:
        text = page.read().decode()
    return time.perf_counter() - start, text


def main():
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(folder, XDG_CACHE_HOME=folder)
        key = installation.bootstrap()
        file = Path(folder, "facts.md")
        file.write_text("".join(facts()))
        with installation.serve() as server:
            assert server.call("PATCH", API, key, {"maxMemories": 1_000})[0] == 200
            installation.env |= {
                "CARRYOVER_URL": server.url,
                "CARRYOVER_API_KEY": key,
                "CARRYOVER_PROJECT": "shop",
            }
            installation.run("import", file, check=True)
            browser = log_in(server.url, HTTPCookieProcessor())
            urls = [f"{server.url}/o/acme/p/shop/{page}" for page in PAGES]
            first, text = fetch(browser, urls[1])
            print(f"first page after the import: {first * 1000:.0f} ms")
            print(re.findall(r">(\w+) <span>([\d,]+)</span>", text))
            rounds = [[fetch(browser, url)[0] for url in urls] for _ in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for page, median in zip(PAGES, medians, strict=True):
        print(f"{page or 'Memory tab':24} {median * 1000:6.0f} ms  {median / medians[0]:.2f}")
    raise SystemExit(max(medians) > 2 * medians[0])


if __name__ == "__main__":
    main()
