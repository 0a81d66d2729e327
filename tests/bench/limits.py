"""Tries each limit at ten times its size, on a server with capped memory: python -m tests.bench.limits"""

import contextlib
import http.client
import io
import itertools
import json
import re
import resource
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode
from zipfile import ZIP_DEFLATED, ZipFile

from memory.common import limits
from tests.formats.documents.files import docx
from tests.installation import PASSWORD, Installation

CAP_BYTES = 512 * limits.MIB
TARGET_SECONDS = 2
KEPT_MIB = 64
API, PAGES = "/api/v1/projects/shop", "/o/acme/p/shop"
JSON, FORM = "application/json", "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data; boundary=b"
CSRF_TOKEN = "a" * 32


def text(limit):
    return "some words" * limit


def as_json(**fields):
    return JSON, json.dumps(fields).encode()


def upload(name, content, count=1):
    head = f'--b\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'.encode()
    content = content if isinstance(content, bytes) else content.encode()
    return MULTIPART, b"".join([head, content, b"\r\n"] * count + [b"--b--\r\n"])


def attempts():
    """Each is a name, a method, a path, a content type and a body."""
    fact = {"title": "A title", "content": "A fact", "category": "infra"}
    nested = b'{"a":' * 10 * limits.JSON_DEPTH + b"1" + b"}" * 10 * limits.JSON_DEPTH
    large = as_json(content=text(limits.BODY_BYTES))
    for door, path in ("REST", f"{API}/memories"), ("MCP", "/mcp"):
        yield f"{door} body", "POST", path, *large
        yield f"{door} body, chunked", "POST", path, JSON, iter([large[1]])
        yield f"{door} nesting", "POST", path, JSON, nested
    yield "Form", "POST", f"{PAGES}/memories/", FORM, b"content=" + large[1]
    yield "Login form", "POST", "/login/", FORM, b"login=" + large[1]
    yield "Form fields", "POST", f"{PAGES}/memories/", FORM, b"a=1&" * 10_000
    yield "URL", "GET", f"{API}/search?q={'a' * 81_900}", JSON, b""
    for field, limit in ("title", limits.TITLE_CHARS), ("content", limits.CONTENT_CHARS):
        yield f"Memory {field}", "POST", f"{API}/memories", *as_json(**fact | {field: text(limit)})
    yield "Run label", "POST", f"{API}/learned", *as_json(content="A note", run=text(limits.RUN_CHARS))
    call = {"name": "search_memory", "arguments": {"project_id": "shop", "query": text(limits.QUERY_CHARS)}}
    yield "Query", "POST", "/mcp", *as_json(jsonrpc="2.0", id=1, method="tools/call", params=call)
    yield "Search results", "GET", f"{API}/search?q=a&limit={10 * limits.MOST_SEARCH_RESULTS}", JSON, b""
    yield "Budget", "GET", f"{API}/briefing?budget={10 * limits.MOST_BUDGET}", JSON, b""
    for name, path, limit in [
        ("Instructions", "rules.md", limits.ALWAYS_LOADED_CHARS),
        ("Notes file", "api.md", limits.NOTES_BYTES),
        ("Document text", "imported/a.md", limits.DOCUMENT_BYTES),
        ("File body", "imported/a.md", 13 * limits.MIB),
    ]:
        yield name, "PUT", f"{API}/files/{path}", *as_json(content=text(limit))
    yield "Map entries", "PUT", f"{API}/code/a", *as_json(routes=[{"path": "/"}] * 10 * limits.MAP_ENTRIES)
    yield "Map text", "PUT", f"{API}/code/a", *as_json(routes=[{"path": text(limits.MAP_TEXT_CHARS)}])
    large = upload("a.md", text(limits.UPLOAD_BYTES))
    for door, paths in (
        ("REST", (f"{API}/import", f"{API}/documents")),
        ("Page", (f"{PAGES}/import/", f"{PAGES}/knowledge/upload/")),
    ):
        yield f"{door} import", "POST", paths[0], *large
        yield f"{door} import files", "POST", paths[0], *upload("a.md", "A fact", 10 * limits.UPLOAD_FILES)
        yield f"{door} upload", "POST", paths[1], *large
    yield "Import nesting", "POST", f"{API}/import", *upload("a.json", nested)
    rows = "".join(f"# Fact {n}\nDetail {n}\n" for n in range(10 * limits.MOST_SLOTS))
    yield "Import rows", "POST", f"{API}/import", *upload("a.md", rows)
    documents = f"{API}/documents"
    yield "Uploaded text", "POST", documents, *upload("a.md", text(limits.DOCUMENT_BYTES))
    # Ten times the tags would be past the upload's own limit, so this is as many as fit.
    yield "HTML tags", "POST", documents, *upload("a.html", "<b>" * (limits.UPLOAD_BYTES // 3))
    yield "DOCX tags", "POST", documents, *upload("a.docx", docx("<w:p/>" * 10 * limits.DOCX_TAGS))
    yield "DOCX unpacked", "POST", documents, *upload("a.docx", padded_docx(10 * limits.DOCX_UNPACKED_BYTES))


def filled(piece, size):
    return piece * (size // len(piece) - 1)


def dense_attempts():
    """Each is within the limit on bytes, and holds as many small things as fit."""
    most, imports, documents = limits.UPLOAD_BYTES - limits.KIB, f"{API}/import", f"{API}/documents"
    for piece in "<b>", "<br>", "<li>a", "<h1>abcdefghijklmnopqrstuvwxyz</h1>":
        yield f"HTML {piece[:5]}", "POST", documents, *upload("a.html", filled(piece, 3 * limits.MIB))
    yield "HTML text", "POST", documents, *upload("a.html", filled("<p>some words to read</p>", most))
    section = "## A rule\n\n" + "Run `make` for the token, and the key of some words.\n" * 20
    for name, piece in [
        ("headings", "# a\nb\n"),
        ("sections", section),
        ("rules", "---\n"),
        ("code", "`a` "),
        ("comments", "<!---->"),
    ]:
        yield f"Markdown {name}", "POST", imports, *upload("a.md", filled(piece, most))
    bullets = upload("a.md", filled("- Some words that make a rule of the team\n", most))
    yield "Markdown bullets", "POST", f"{imports}?split=bullet", *bullets
    yield "Markdown files", "POST", imports, *upload("a.md", filled(section, most // 100), 100)
    for name, piece in ("lines", "\n"), ("cells", ","), ("rows", "a,b\n"):
        yield f"CSV {name}", "POST", imports, *upload("a.csv", "title,content\n" + filled(piece, most))
    export = '{"format":"carryover","version":1,"memories":[%s0]}'
    for piece in "[],", "0,":
        yield f"JSON of {piece}", "POST", imports, *upload("a.json", f"[{filled(piece, most)}0]")
        yield f"Export of {piece}", "POST", imports, *upload("a.json", export % filled(piece, most))
        body = f'{{"content":[{filled(piece, limits.FILE_BODY_BYTES - limits.KIB)}0]}}'
        yield f"File of {piece}", "PUT", f"{API}/files/a.md", JSON, body.encode()
    # Just few enough to be parsed, and each one is a mistake.
    yield (
        "Export mistakes",
        "POST",
        imports,
        *upload("a.json", export % ("{}," * (limits.IMPORT_BRACKETS // 2))),
    )
    keys = ",".join(f'"{number}":0' for number in range(limits.IMPORT_VALUES // 2))
    yield "Export fields", "POST", imports, *upload("a.json", export % f"{{{keys}}},")
    zeros = [0] * (limits.BODY_VALUES - 100)
    yield "Recall mistakes", "POST", f"{API}/recall", *as_json(run="a", seen=zeros)
    yield "Memory mistakes", "POST", f"{API}/memories", *as_json(title="a", content="a", paths=zeros)
    yield "Map mistakes", "PUT", f"{API}/code/a", *as_json(routes=zeros)
    call = {"name": "remember", "arguments": {"project_id": "shop", "content": "a", "paths": [[]] * 200_000}}
    yield "MCP mistakes", "POST", "/mcp", *as_json(jsonrpc="2.0", id=1, method="tools/call", params=call)


def resident_mib(pid, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // limits.KIB


def padded_docx(size):
    buffer = io.BytesIO(docx())
    with ZipFile(buffer, "a", ZIP_DEFLATED) as zipped, zipped.open("word/styles.xml", "w") as part:
        for _ in range(size // limits.MIB):
            part.write(b" " * limits.MIB)
    return buffer.getvalue()


def send(server, headers, method, path, content_type, body):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        # The server answers and hangs up without reading what is past the limit.
        with contextlib.suppress(BrokenPipeError, ConnectionResetError):
            connection.request(method, path, body, {**headers, "Content-Type": content_type})
        reply = connection.getresponse()
        return reply, reply.read().decode()


def credentials(server, key):
    """Headers that open every door."""
    headers = {"Cookie": f"csrftoken={CSRF_TOKEN}", "X-CSRFToken": CSRF_TOKEN}
    form = urlencode({"login": "admin@example.com", "password": PASSWORD})
    reply, _ = send(server, headers, "POST", "/login/", FORM, form)
    headers["Cookie"] += "; " + re.search(r"sessionid=\w+", reply.getheader("Set-Cookie"))[0]
    return {**headers, "Authorization": f"Bearer {key}", "Accept": f"{JSON}, text/event-stream"}


def main():
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(folder)
        key = installation.bootstrap()
        with installation.serve("--workers", "1") as server:
            master = server.process.pid
            worker = int(Path(f"/proc/{master}/task/{master}/children").read_text())
            resource.prlimit(worker, resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
            headers = credentials(server, key)
            # A worker loads the MCP library on its first call, which is no part of a refusal.
            send(server, headers, "POST", "/mcp", *as_json(jsonrpc="2.0", id=1, method="tools/list"))
            missed, before = [], resident_mib(worker, "VmRSS")
            for name, *request in itertools.chain(attempts(), dense_attempts()):
                started = time.perf_counter()
                reply, answer = send(server, headers, *request)
                seconds = time.perf_counter() - started
                refused = reply.status in (400, 409, 413, 414) or '"isError":true' in answer
                if not refused or seconds > TARGET_SECONDS:
                    missed.append(name)
                said = re.search(r'(?:"message":"|"text":"|error-message">)([^"<]*)', answer)
                held = resident_mib(worker, "VmRSS")
                print(
                    f"{name:20} {reply.status} {seconds:6.3f} s {held:4} MiB  {said[1][:90] if said else ''}"
                )
            peak = resident_mib(worker, "VmHWM")
            print(f"The worker's memory, in MiB: {before} before, {peak} at most, {held} after")
            if held > before + KEPT_MIB:
                missed.append("memory that stays")
            if "Traceback" in server.output:
                missed.append("a traceback in the log")
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
