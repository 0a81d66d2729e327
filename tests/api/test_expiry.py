from datetime import timedelta

import pytest
from django.db import OperationalError, connection

from memory.models import Memory
from tests.api.client import ok
from tests.clock import DAY, END, move_clock

SHOP = "/projects/shop"
FREEZE = {"title": "Deploy freeze", "content": "Nobody deploys the warehouse service during the audit."}
NOTE = "The warehouse service deploys need the mirror registry."


def test_null_clears_the_expiry_and_nothing_else(api):
    memory = api.add(expiresAt=DAY)
    assert memory["expiresAt"] == f"{DAY}T23:59:59.999Z"
    path = f"{SHOP}/memories/{memory['id']}"
    assert ok(api.patch(path, {"expiresAt": memory["expiresAt"]}))["memory"]["version"] == 1
    cleared = ok(api.patch(path, {"expiresAt": None, "title": None}))["memory"]
    assert (cleared["expiresAt"], cleared["title"]) == (None, memory["title"])


def _refuse_writes(execute, sql, *more):
    if sql.startswith(("INSERT", "UPDATE", "DELETE")) and "memory_" in sql:
        raise OperationalError("database or disk is full")
    return execute(sql, *more)


@pytest.mark.parametrize("takes_writes", [True, False])
def test_no_agent_gets_it_from_that_instant(api, place, monkeypatch, takes_writes):
    memory = api.add(place, **FREEZE, expiresAt=DAY)
    assert DAY in ok(api.post(f"{SHOP}/learned", {"content": NOTE, "expiresAt": DAY}), 201)["message"]

    def replies():
        return [
            api.get(f"{SHOP}/briefing").text,
            api.get(f"{SHOP}/search?q=deploys").text,
            api.get(f"{place}/memories").text,
            api.post(
                f"{SHOP}/recall", {"run": "new", "prompt": "Deploy the warehouse service", "seen": []}
            ).text,
        ]

    move_clock(monkeypatch, END - timedelta(milliseconds=1))
    assert all("warehouse" in text and DAY in text for text in replies())
    ok(api.post(f"{SHOP}/briefing", {"run": "r"}))
    move_clock(monkeypatch)
    with connection.execute_wrapper((lambda run, *a: run(*a)) if takes_writes else _refuse_writes):
        assert not any("warehouse" in text or '"error"' in text for text in replies())
        told = ok(api.post(f"{SHOP}/recall", {"run": "r", "prompt": "yes"}))["text"]
    assert "Expired, so it no longer holds" in told
    assert memory["id"][:8] in told
    assert set(Memory.objects.values_list("archive_reason", flat=True)) == {"expired" if takes_writes else ""}
    [archived] = ok(api.get(f"{place}/memories?status=archived"))["memories"]
    assert archived["archiveReason"] == "expired"


def test_a_run_hears_of_a_new_expiry(api):
    memory = api.add(**FREEZE)
    ok(api.post(f"{SHOP}/briefing", {"run": "r"}))
    ok(api.patch(f"{SHOP}/memories/{memory['id']}", {"expiresAt": DAY}))
    assert f"until {DAY}" in ok(api.post(f"{SHOP}/recall", {"run": "r", "prompt": "yes"}))["text"]
