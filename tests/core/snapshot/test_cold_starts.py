"""What a restart, a full cache and a restored database do to the indexes."""

from datetime import timedelta
from pathlib import Path
from unittest.mock import Mock

import pytest
from django.db import OperationalError, transaction
from django.utils import timezone

from config import environment
from memory.core.access import project_scope, with_inherited
from memory.core.files.documents import upload_document
from memory.core.memories.notes import remember
from memory.core.recall import warming
from memory.core.recall.serving import compose_recall
from memory.core.search.results import search
from memory.core.search.words import text_index
from memory.core.snapshot import cache
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.groups import TEXTS_A_TURN
from memory.core.snapshot.scopes import TurnLock, unlocked
from memory.models import Event
from tests.factories import add_many, add_memory, make_key_actor, new_scope


@pytest.fixture
def warm_up(monkeypatch):
    """Warms up as a worker that has just started."""

    def start():
        monkeypatch.setattr(warming, "_warmed", {})
        warming.warm_up()

    return start


def is_loaded(scope):
    return unlocked([scope])[0].version is not None


def test_after_warming_up_a_recall_analyses_no_text(admin, agent, scope, org_scope, warm_up, monkeypatch):
    add_memory(admin, scope, content="Invoices are kept in the ledger.")
    add_memory(admin, org_scope, content="The ledger of invoices is audited.")
    upload_document(admin, scope, "guide.md", b"Old invoices leave the ledger after seven years.")
    cache.forget_all()
    warm_up()
    monkeypatch.setattr(text_index, "analyse", lambda *_: pytest.fail("A text was analysed."))
    assert len(compose_recall(agent, scope, prompt="invoices in the ledger", seen={}).plan.sent) == 3


def test_warming_up_takes_the_latest_projects_that_fit(admin, settings, warm_up):
    idle, earlier, latest = scopes = [new_scope(admin) for _ in range(3)]
    for scope in scopes:
        add_memory(admin, scope)
    idle.events.update(created_at=timezone.now() - warming.RECENT - timedelta(days=1))
    cache.forget_all()
    warm_up()
    assert list(map(is_loaded, scopes)) == [False, True, True]
    settings.INDEX_BYTES = cache.bytes_held()
    cache.forget_all()
    warm_up()
    assert (is_loaded(earlier), is_loaded(latest), cache.evictions()) == (False, True, 0)


@pytest.mark.parametrize("changed", ["scope", "org_scope"])
def test_a_change_is_indexed_once_it_has_settled(admin, agent, scope, warm_up, changed, request, monkeypatch):
    add_memory(admin, scope, content="Invoices are kept in the ledger.")
    scope.events.update(created_at=timezone.now() - warming.PAUSE)
    warm_up()
    place = request.getfixturevalue(changed)
    add_memory(admin, place, content="Old invoices leave the ledger after seven years.")
    place.events.update(created_at=timezone.now() - warming.PAUSE)
    warming.warm_up(unchanged_for=warming.PAUSE)
    monkeypatch.setattr(text_index, "analyse", lambda *_: pytest.fail("A text was analysed."))
    assert len(compose_recall(agent, scope, prompt="invoices in the ledger", seen={}).plan.sent) == 2


def test_only_a_project_that_has_changed_and_settled_is_warmed_again(admin, warm_up, monkeypatch):
    _, settled, busy = scopes = [new_scope(admin) for _ in range(3)]
    for scope in scopes:
        add_memory(admin, scope)
    warm_up()
    add_memory(admin, settled, content="Another fact.")
    Event.objects.update(created_at=timezone.now() - timedelta(hours=2))
    add_memory(admin, busy, content="Another fact.")
    warmed = []
    monkeypatch.setattr(warming, "compose_recall", lambda _, scope, seen: warmed.append(scope))
    for _ in range(2):
        warming.warm_up(unchanged_for=timedelta(hours=1))
    assert warmed == [settled]


def test_warming_evicts_nothing_and_never_loads_what_cannot_fit(admin, agent, scope, settings, warm_up):
    large = new_scope(admin, max_memories=200)
    add_many(admin, large, 100)
    cache.forget_all()
    compose_recall(agent, scope, seen={})
    settings.INDEX_BYTES = 3 * cache.bytes_held()
    warm_up()
    assert (is_loaded(scope), is_loaded(large), cache.evictions()) == (True, False, 0)


def test_warming_tries_again_after_an_outage(admin, scope, warm_up, monkeypatch):
    add_memory(admin, scope)
    cache.forget_all()
    with monkeypatch.context() as outage:
        # Closing the connection would end the test's transaction.
        outage.setattr(warming.connection, "close", lambda: None)
        outage.setattr(warming, "_bytes_needed", Mock(side_effect=OperationalError))
        warm_up()
    assert not is_loaded(scope)
    warming.warm_up()
    assert is_loaded(scope)


@pytest.mark.parametrize("first", [search, lambda actor, scope, text: remember(actor, scope, content=text)])
def test_the_first_search_or_note_holds_the_lock_for_a_few_texts_at_a_time(admin, first, monkeypatch):
    scope = new_scope(admin, max_memories=200)
    add_many(admin, scope, 3 * TEXTS_A_TURN)
    cache.forget_all()
    turns, enter, analyse = [], TurnLock.__enter__, text_index.analyse
    monkeypatch.setattr(TurnLock, "__enter__", lambda lock: turns.append([]) or enter(lock))
    monkeypatch.setattr(text_index, "analyse", lambda *text: turns[-1].append(text) or analyse(*text))
    first(admin, scope, "A misspelt detial")
    assert sum(map(len, turns)) >= 3 * TEXTS_A_TURN
    assert max(map(len, turns)) <= TEXTS_A_TURN + 1


def test_an_eviction_is_logged_and_counted(admin, settings, caplog):
    reaches = [with_inherited(admin, new_scope(admin)) for _ in range(2)]
    cache.forget_all()
    current_snapshot(reaches[0])
    settings.INDEX_BYTES = cache.bytes_held()
    current_snapshot(reaches[1])
    assert cache.evictions() == caplog.text.count("Raise CARRYOVER_INDEX_BYTES") == 1


def test_a_containers_limit_counts_as_the_memory(monkeypatch):
    monkeypatch.setattr(Path, "read_text", lambda path: "1000\n" if path.name == "memory.max" else "max\n")
    assert environment.memory_bytes() == 1000


@pytest.mark.parametrize("writes_since", [0, 1, 2, 3])
def test_a_restored_database_is_noticed_whatever_its_version(admin, scope, monkeypatch, caplog, writes_since):
    def contents():
        snapshot = current_snapshot(with_inherited(admin, project_scope(admin, "shop")))
        return {memory.content for memory in snapshot.memories}

    add_memory(admin, scope, content="Kept")
    before_the_loss = transaction.savepoint()
    for content in ("Lost", "Also lost"):
        add_memory(admin, scope, content=content)
    assert contents() == {"Kept", "Lost", "Also lost"}
    transaction.savepoint_rollback(before_the_loss)
    new = {f"New {number}" for number in range(writes_since)}
    with monkeypatch.context() as another_worker:
        another_worker.setattr(cache, "_cache", cache.Cache())
        for content in new:
            add_memory(admin, project_scope(admin, "shop"), content=content)
    assert contents() == contents() == {"Kept", *new}
    assert caplog.text.count("restored from an older copy") == 1


def test_a_request_that_began_before_a_write_is_not_taken_for_a_restore(admin, scope, caplog):
    late = with_inherited(admin, project_scope(admin, "shop"))
    add_memory(admin, scope)
    snapshot = current_snapshot(with_inherited(admin, scope))
    assert current_snapshot(late) is snapshot
    assert not caplog.text


def test_a_new_key_is_not_taken_for_a_restore(admin, project, org_scope, caplog):
    for _ in range(2):
        make_key_actor(admin, "agent", project)
        current_snapshot([org_scope])
        add_memory(admin, org_scope)
        current_snapshot([org_scope])
    assert "restored" not in caplog.text
