"""What the tests of faults send to a running server."""

import contextlib

import httpx2

from tests.installation import PASSWORD

SHOP = "/api/v1/projects/shop"


def fact(title):
    return {"category": "infra", "title": title, "content": f"Fact {title}"}


def add(server, key, title):
    return server.call("POST", f"{SHOP}/memories", key, fact(title))


def stored(server, key):
    """Every memory, by its id."""
    memories = server.call("GET", f"{SHOP}/memories?status=all", key)[1]["memories"]
    return {memory["id"]: memory for memory in memories}


def call_tool(server, key, name, **arguments):
    body = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": name, "arguments": arguments},
    }
    headers = {"Authorization": f"Bearer {key}", "Accept": "application/json, text/event-stream"}
    return httpx2.post(f"{server.url}/mcp", json=body, headers=headers, timeout=60, trust_env=False)


def browser():
    """Cookies ignore ports, so one of these moves between servers as it would behind a balancer."""
    return contextlib.closing(httpx2.Client(follow_redirects=True, timeout=60, trust_env=False))


def post_form(person, url, headers=None, **fields):
    return person.post(
        url, data={"csrfmiddlewaretoken": person.cookies["csrftoken"], **fields}, headers=headers
    )


def log_in(person, server, password=PASSWORD):
    return post_form(person, person.get(server.url).url, login="admin@example.com", password=password)
