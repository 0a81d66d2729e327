"""Tries an installed Carryover. `.ci/package` runs this in a venv that has no test tools."""

import io
import json
import re
import tempfile
import zipfile
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from tests.formats.documents.files import docx, page, paragraph, pdf
from tests.installation import PASSWORD, Installation

FACT = "Login is at /signin"
DOCUMENTS = {
    "refunds.pdf": pdf(page("Refunds take five days.")),
    "terms.docx": docx(paragraph("Invoices take five days.")),
    "help.html": b"<p>Parcels take five days.</p>",
}
SOURCES = {
    "app.py": "from flask import Flask\napp = Flask(__name__)\n@app.get('/cart')\ndef cart(): ...",
    "app.js": "require('express')().get('/pay', pay)",
    "Row.tsx": "export const Row = () => <li />",
}


def command(installation, *arguments):
    done = installation.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def check_dashboard(url):
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    login = browser.open(url)
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', login.read().decode())[1]
    form = {"csrfmiddlewaretoken": token, "login": "admin@example.com", "password": PASSWORD}
    home = browser.open(login.url, urlencode(form).encode()).read().decode()
    tab = browser.open(url + re.search(r'href="(/[^"]*/shop/[^"]*)"', home)[1])
    html = tab.read().decode()
    assert FACT in html, tab.url
    assets = re.findall(r'"(/static/[^"]+)"', html)
    kinds = {browser.open(url + asset).headers.get_content_type() for asset in assets}
    assert kinds >= {"text/css", "text/javascript"}, kinds


def check_documents(installation, folder):
    for name, data in DOCUMENTS.items():
        (folder / name).write_bytes(data)
        command(installation, "knowledge", "upload", str(folder / name))
    found = command(installation, "search", "five days", "--json")
    assert all(word in found for word in ("Refunds", "Invoices", "Parcels")), found


def check_code_map(installation, folder):
    for name, source in SOURCES.items():
        (folder / name).write_text(source)
    mapped = command(installation, "map", str(folder), "--json")
    assert all(name in mapped for name in ("/cart", "/pay", "Row")), mapped


def check_mcp(url, key):
    call = {"name": "get_briefing", "arguments": {}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}).encode()
    headers = {
        "Authorization": f"Bearer {key}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    reply = build_opener(ProxyHandler({})).open(Request(f"{url}/mcp", body, headers)).read().decode()
    assert FACT in reply, reply


def check_client_package(url):
    wheel = zipfile.ZipFile(io.BytesIO(build_opener(ProxyHandler({})).open(f"{url}/client").read()))
    assert {"memory/client/main.py", "memory/formats/clients/opencode_plugin.js"} <= set(wheel.namelist())


def main(folder):
    installation = Installation(folder / "data")
    # The help imports every client command.
    command(installation, "--help")
    key = installation.bootstrap("--project-key")
    with installation.serve("--workers", "1") as server:
        installation.env |= {
            "CARRYOVER_URL": server.url,
            "CARRYOVER_API_KEY": key,
            "CARRYOVER_PROJECT": "shop",
        }
        fact = {"category": "project", "title": "Login", "content": FACT}
        assert server.call("POST", "/api/v1/projects/shop/memories", key, fact)[0] == 201
        assert FACT in command(installation, "briefing")
        check_dashboard(server.url)
        check_documents(installation, folder)
        check_code_map(installation, folder)
        check_mcp(server.url, key)
        check_client_package(server.url)
    print("The installed package serves the dashboard, a briefing, documents, a code map and MCP.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
