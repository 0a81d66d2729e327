"""Long work in one scope holds no lock that a reader of another needs, and a note costs little."""

import threading
from unittest.mock import Mock

import pytest
from django.db import OperationalError

from memory.core.access import project_scope, with_inherited
from memory.core.briefing.composing import compose
from memory.core.findings.places import place_of
from memory.core.findings.quotes import QuoteFinder
from memory.core.memories import slots
from memory.core.memories.editing import create_memory, edit_all, edit_memory
from memory.core.memories.notes import remember
from memory.core.recall.indexes import PieceIndex
from memory.core.recall.serving import compose_recall
from memory.core.review.queue import review_queue, waiting_count
from memory.core.search.scoring import score_texts
from memory.core.search.words.text_index import TextIndex
from memory.core.similarity import index as likeness
from memory.core.similarity import pairs
from memory.core.similarity.look_alikes import find_look_alikes, find_nearest
from memory.core.snapshot import scopes as indexes
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.cache import forget_all
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.scopes import ScopeIndex, TurnLock
from memory.core.visibility import marks_in
from memory.models import Memory

TEXT = "Invoices are kept in the ledger for seven years."


def add(actor, scope, content=TEXT):
    return create_memory(actor, scope, title="Invoices", content=content, category="project").memory


def search(actor, scopes):
    score_texts(scopes, "invoises", None, memories=True, notes_of=EVERY_AUTHOR, files=True, respell=True)


def recall(actor, scopes):
    compose_recall(actor, scopes[-1], prompt="Where are invoices kept?", seen={})


@pytest.mark.parametrize(
    ("owner", "step", "work"),
    [
        (ScopeIndex, "load_entries", lambda actor, scopes: current_snapshot(scopes)),
        (likeness.LikenessIndex, "put", lambda actor, scopes: find_look_alikes(scopes, "Invoices", TEXT)),
        (TextIndex, "add", lambda actor, scopes: find_nearest(scopes, TEXT, notes_of=EVERY_AUTHOR)),
        (TextIndex, "add", search),
        (TextIndex, "add", recall),
        (PieceIndex, "put", recall),
        (QuoteFinder, "add", lambda actor, scopes: place_of(scopes, TEXT)),
    ],
)
def test_a_project_is_analysed_without_the_organizations_lock(
    admin, scope, org_scope, monkeypatch, owner, step, work
):
    add(admin, scope)
    forget_all()
    shared, own = indexes.unlocked([org_scope, scope])
    real, held = getattr(owner, step), {}

    def watched(self, *arguments):
        # The first call on each part is the one that does the work.
        if own.lock.locked():
            held.setdefault(self, shared.lock.locked())
        return real(self, *arguments)

    monkeypatch.setattr(owner, step, watched)
    work(admin, [org_scope, scope])
    parts = [
        own,
        *(index for index, _ in own.memories.indexes.values()),
        own.memories.index(PieceIndex).words,
    ]
    assert {held[part] for part in parts if isinstance(part, owner) and part in held} == {False}


def test_waiting_for_a_busy_project_leaves_the_organization_free(admin, scope, org_scope, monkeypatch):
    current_snapshot([org_scope, scope])
    shared, own = indexes.unlocked([org_scope, scope])
    real, held = TurnLock.__enter__, []

    def enter(lock):
        if lock is own.lock:
            held.append(shared.lock.locked())
        real(lock)

    monkeypatch.setattr(TurnLock, "__enter__", enter)
    search(admin, [org_scope, scope])
    assert set(held) == {False}


def test_a_briefing_of_what_has_not_changed_takes_no_lock(admin, scope, org_scope, monkeypatch):
    add(admin, scope)
    compose(admin, scope)
    monkeypatch.setattr(TurnLock, "__enter__", lambda lock: pytest.fail("It took a lock."))
    assert TEXT in compose(admin, scope).text


def test_a_failed_load_of_a_project_keeps_the_organizations_index(admin, scope, org_scope, monkeypatch):
    add(admin, org_scope)
    monkeypatch.setattr(ScopeIndex, "load_entries", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        current_snapshot([org_scope, scope])
    assert len(current_snapshot([org_scope]).own) == 1


def test_whoever_waits_goes_before_the_holders_next_turn():
    lock, order = TurnLock(), []

    def read():
        with lock:
            order.append("reader")

    reader = threading.Thread(target=read)
    with lock:
        reader.start()
        while not lock._next.locked():
            reader.join(0.001)
    with lock:
        order.append("long work")
    reader.join()
    assert order == ["reader", "long work"]


def port(number):
    return f"The gateway listens on port {number}."


def count_calls(monkeypatch, owner, name):
    real, calls = getattr(owner, name), []
    monkeypatch.setattr(owner, name, lambda *given, **named: calls.append(given) or real(*given, **named))
    return calls


def test_after_a_note_only_its_own_pairs_are_read(admin, agent, scope, monkeypatch):
    ids = [str(add(admin, scope, port(number)).pk) for number in range(20)]
    assert waiting_count(admin, scope) > 40
    made = count_calls(monkeypatch, pairs, "pair_of")
    remember(agent, scope, content=port(99))
    waiting_count(admin, scope)
    assert list(marks_in(admin, scope, ids[:1])) == ids[:1]
    assert len(made) == likeness.MOST_NAMED


def test_pairs_that_follow_changes_are_those_read_afresh(admin, agent, scope, org_scope):
    memories = [add(admin, scope, port(number)) for number in range(5)]
    steps = [
        lambda: remember(agent, scope, content=port(99)),
        lambda: edit_memory(admin, memories[0], content=TEXT),
        lambda: add(admin, org_scope, port(7)),
        lambda: edit_all(admin, memories[1:2], importance="high"),
        lambda: edit_memory(admin, memories[2], status="archived"),
        lambda: edit_memory(admin, memories[2], status="active"),
    ]

    def current():
        scopes = with_inherited(admin, project_scope(admin, "shop"))
        pairs.catch_up(scopes)
        found = pairs.current(scopes, current_snapshot(scopes))
        return found.oldest_first, found.by_id

    current()
    for step in steps:
        step()
        followed = current()
        forget_all()
        assert followed == current()


def test_a_change_is_not_compared_again_by_one_who_has_not_seen_that_it_was(admin, scope):
    for number in range(6):
        add(admin, scope, port(number))
    late = project_scope(admin, "shop")
    pairs.catch_up(with_inherited(admin, scope))
    stored = set(scope.pairs.values_list("pk"))
    pairs.catch_up(with_inherited(admin, late))
    assert set(scope.pairs.values_list("pk")) == stored != set()


def test_the_queue_has_the_pairs_that_a_busy_database_does_not_take(admin, scope, monkeypatch):
    monkeypatch.setattr(pairs, "catch_up", Mock(side_effect=OperationalError))
    add(admin, scope, port(80))
    add(admin, scope, port(443))
    assert not scope.pairs.exists()
    assert [item.reason for item in review_queue(admin, scope)] == ["conflict"]


def test_a_note_among_full_notes_loads_only_those_that_give_way(agent, scope, monkeypatch):
    monkeypatch.setattr(slots, "LEARNED_BYTES", 1_500)
    for number in range(100, 125):
        remember(agent, scope, content=port(number))
    loaded = count_calls(monkeypatch, Memory, "from_db")
    remember(agent, scope, content=port(999))
    # The one that gives way, then the index reads that one and the new one.
    assert len(loaded) == 3
