"""A server looks for an import's duplicates and conflicts after its reply."""

from datetime import timedelta
from queue import SimpleQueue
from unittest.mock import Mock

import pytest

from memory.core.briefing.composing import compose
from memory.core.recall import warming
from memory.core.snapshot import cache
from memory.core.transfer.importing.imports import run_import
from memory.models import Pair
from tests.core.transfer.test_checkouts import request

PORTS = {"AGENTS.md": "# Port\nStaging listens on port 8000.\n# Staging\nStaging listens on port 9000.\n"}


@pytest.fixture(autouse=True)
def in_a_server(monkeypatch):
    monkeypatch.setattr(warming, "_thread_is_running", Mock())
    monkeypatch.setattr(warming, "_imported", SimpleQueue())
    monkeypatch.setattr(warming, "_warmed", {})


def stored_reasons():
    return [pair.reason for pair in Pair.objects.all()]


def test_a_briefing_is_the_same_before_and_after_the_pairs_are_stored(admin, agent, scope):
    run_import(admin, scope, request(PORTS))
    sooner = compose(agent, scope).text
    assert "conflicts with" in sooner
    assert stored_reasons() == []
    warming._compare_next_import(wait=timedelta())
    assert stored_reasons() == ["conflict"]
    cache.forget_all()
    scope.refresh_from_db()
    assert compose(agent, scope).text == sooner


def test_a_restart_stores_the_pairs_that_the_stopped_server_had_not(admin, scope):
    run_import(admin, scope, request(PORTS))
    cache.forget_all()
    warming.warm_up()
    assert stored_reasons() == ["conflict"]


@pytest.mark.parametrize("limit", ["MOST_MEMORIES_IN_BACKGROUND", "MOST_BYTES_IN_BACKGROUND"])
def test_an_import_that_a_briefing_could_not_wait_for_is_compared_at_once(admin, scope, monkeypatch, limit):
    monkeypatch.setattr(warming, limit, 1)
    run_import(admin, scope, request(PORTS))
    assert stored_reasons() == ["conflict"]


def test_imports_do_not_pile_up_in_the_background(admin, scope):
    run_import(admin, scope, request({"AGENTS.md": "# Tabs\nIndent with tabs.\n"}))
    run_import(admin, scope, request(PORTS))
    assert stored_reasons() == ["conflict"]


def test_a_project_that_is_deleted_before_its_turn_is_passed_over(admin, scope, caplog):
    run_import(admin, scope, request(PORTS))
    scope.project.delete()
    warming._compare_next_import(wait=timedelta())
    assert warming._imported.empty()
    assert not caplog.text
