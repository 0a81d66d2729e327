"""Times a 2 MiB document from its upload to a search that finds it: python -m tests.bench.document_search"""

import random
import statistics
import string
import tempfile
import time
from urllib.request import Request, urlopen

from memory.common.limits import DOCUMENT_BYTES
from tests.formats.documents.files import docx, page, paragraph, pdf
from tests.installation import Installation

ROUNDS = 3
TARGET_SECONDS = 5
PROJECT = "/api/v1/projects/shop"


def in_groups(lines, size):
    return [lines[start : start + size] for start in range(0, len(lines), size)]


def paragraphs(lines):
    return map(" ".join, in_groups(lines, 4))


WRITERS = {
    "md": lambda lines: "\n\n".join(paragraphs(lines)).encode(),
    "html": lambda lines: "".join(f"<p>{text}</p>" for text in paragraphs(lines)).encode(),
    "docx": lambda lines: docx(*map(paragraph, paragraphs(lines))),
    "pdf": lambda lines: pdf(*(page(*group) for group in in_groups(lines, 50))),
}


def prose(last_word):
    chance = random.Random(last_word)
    words = ["".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(20_000)]
    return [*(" ".join(chance.choices(words, k=12)) + "." for _ in range(DOCUMENT_BYTES // 86)), last_word]


def seconds(server, key, suffix, number):
    word = f"needle{suffix}{number}"
    head = f'--edge\r\nContent-Disposition: form-data; name="file"; filename="{suffix}.{suffix}"\r\n\r\n'
    body = head.encode() + WRITERS[suffix](prose(word)) + b"\r\n--edge--\r\n"
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "multipart/form-data; boundary=edge"}
    start = time.perf_counter()
    with urlopen(Request(f"{server.url}{PROJECT}/documents", body, headers)) as reply:
        reply.read()
    uploaded = time.perf_counter() - start
    _, found = server.call("GET", f"{PROJECT}/search?q={word}", key)
    assert word in found["results"][0]["text"], found
    return uploaded, time.perf_counter() - start


def main():
    slowest = 0
    for suffix in WRITERS:
        with tempfile.TemporaryDirectory() as folder:
            installation = Installation(folder)
            key = installation.bootstrap()
            with installation.serve() as server:
                rounds = [seconds(server, key, suffix, number) for number in range(ROUNDS)]
        uploads, totals = zip(*rounds, strict=True)
        print(
            f"{suffix:5} uploaded {statistics.median(uploads):.1f} s  "
            f"found {statistics.median(totals):.1f} s  slowest {max(totals):.1f} s"
        )
        slowest = max(slowest, *totals)
    raise SystemExit(slowest > TARGET_SECONDS)


if __name__ == "__main__":
    main()
