"""Long work in one scope holds no lock that a reader of another needs."""

import threading

import pytest

from memory.core import index
from memory.core.briefings.composing import compose
from memory.core.briefings.recall import compose_recall
from memory.core.index import scopes as indexes
from memory.core.index.entries import EntryIndex
from memory.core.index.turns import TurnLock
from memory.core.memories.editing import create_memory
from memory.rules.likeness import index as likeness
from memory.rules.quotes import QuoteFinder
from memory.rules.recall.piece_index import PieceIndex
from memory.rules.search import TextIndex

TEXT = "Invoices are kept in the ledger for seven years."


def add(actor, scope, content=TEXT):
    return create_memory(actor, scope, title="Invoices", content=content, category="project").memory


def search(actor, scopes):
    index.score(scopes, "invoises", None, memories=True, notes=True, files=True, respell=True)


def recall(actor, scopes):
    compose_recall(actor, scopes[-1], prompt="Where are invoices kept?", seen={})


@pytest.mark.parametrize(
    ("owner", "step", "work"),
    [
        (EntryIndex, "load", lambda actor, scopes: index.snapshot(scopes)),
        (likeness.LikenessIndex, "settle", lambda actor, scopes: index.look_alikes(scopes, "Invoices", TEXT)),
        (TextIndex, "settle", lambda actor, scopes: index.nearest(scopes, TEXT, notes=True)),
        (TextIndex, "settle", search),
        (TextIndex, "vocabulary", search),
        (TextIndex, "settle", recall),
        (PieceIndex, "settle", recall),
        (QuoteFinder, "settle", lambda actor, scopes: index.place_of(scopes, TEXT)),
    ],
)
def test_a_project_is_analysed_without_the_organizations_lock(
    admin, scope, org_scope, monkeypatch, owner, step, work
):
    add(admin, scope)
    index.forget_all()
    shared, own = indexes.unlocked([org_scope, scope])
    real, held = getattr(owner, step), {}

    def watched(self, *arguments):
        # The first call on each part is the one that does the work.
        if own.lock.locked():
            held.setdefault(self, shared.lock.locked())
        return real(self, *arguments)

    monkeypatch.setattr(owner, step, watched)
    work(admin, [org_scope, scope])
    parts = [own.entries, *vars(own.entries).values(), own.entries.memory_pieces.words]
    assert {held[part] for part in parts if isinstance(part, owner) and part in held} == {False}


def test_waiting_for_a_busy_project_leaves_the_organization_free(admin, scope, org_scope, monkeypatch):
    index.snapshot([org_scope, scope])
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
    monkeypatch.setattr(EntryIndex, "load", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        index.snapshot([org_scope, scope])
    assert len(index.snapshot([org_scope]).own) == 1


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
