import gc
import tracemalloc

import pytest
from django.core.signals import request_finished, request_started
from django.db import close_old_connections

from memory.core.access import with_inherited
from memory.core.files.documents import upload_document
from memory.core.findings.places import place_of
from memory.core.memories import editing
from memory.core.recall.serving import compose_recall
from memory.core.search.results import search
from memory.core.search.words.terms import stem, symbol
from memory.core.similarity.look_alikes import find_look_alikes
from memory.core.snapshot.cache import bytes_held, forget_all
from memory.core.snapshot.current import current_snapshot
from tests.bench.prose import Prose
from tests.factories import add_memory, new_scope


def use_every_index(actor, scope):
    scopes = with_inherited(actor, scope)
    find_look_alikes(scopes, "Fact", "Detail", notes=True)
    place_of(scopes, "a quote that stands nowhere")
    recalled = compose_recall(actor, scope, prompt="Where does the `needle_id` go on staging?", seen={})
    return search(actor, scope, "needle_id stagign").hits, recalled


def held_in_fact(work):
    """What goes when the indexes do."""
    forget_all()
    tracemalloc.start()
    try:
        work()
        stem.cache_clear()
        symbol.cache_clear()
        gc.collect()
        before, counted = tracemalloc.get_traced_memory()[0], bytes_held()
        forget_all()
        gc.collect()
        return counted, before - tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def add_document(actor, scope, size=20_000):
    text = Prose(2_000).document(size) + "\n\nThe needle_id goes in the staging header."
    upload_document(actor, scope, "guide.md", text.encode())
    return len(text)


def test_documents_take_little_memory_and_are_counted(admin, scope):
    size = add_document(admin, scope, 400_000)
    counted, held = held_in_fact(lambda: use_every_index(admin, scope))
    assert held <= 4.5 * size
    assert 0.95 * held <= counted <= 1.2 * held


@pytest.mark.parametrize(("count", "words", "vocabulary"), [(0, 0, 1), (150, 12, 300), (20, 400, 20_000)])
@pytest.mark.parametrize("searched", [False, True])
def test_memories_are_counted(admin, count, words, vocabulary, searched):
    scope, prose = new_scope(admin, max_memories=200), Prose(vocabulary)
    for number in range(count):
        add_memory(admin, scope, content=prose.sentence(words), paths=["src/**"] * (number % 3 == 0))
    scopes = with_inherited(admin, scope)
    counted, held = held_in_fact(
        lambda: use_every_index(admin, scope) if searched else current_snapshot(scopes)
    )
    assert 0.75 * held <= counted <= 3.5 * held + 10_000


def test_the_count_does_not_creep_with_edits(admin, scope):
    memory, sizes = add_memory(admin, scope), []
    for _ in range(3):
        for text in ("Deploys go out on Mondays", "The staging proxy listens on port 80"):
            memory = editing.edit_memory(admin, memory, content=text).memory
            upload_document(admin, scope, "guide.md", text.encode())
            scope.refresh_from_db()
            use_every_index(admin, scope)
        sizes.append(bytes_held())
    assert sizes[1] == sizes[2]


@pytest.mark.parametrize("budget", [0, 50_000, 150_000])
def test_the_budget_holds_and_changes_no_answer(admin, settings, budget):
    scopes = [new_scope(admin) for _ in range(3)]
    for scope in scopes:
        add_memory(admin, scope, content="Staging wants a needle_id")
        add_document(admin, scope)
    forget_all()
    answers = [use_every_index(admin, scope) for scope in scopes]
    assert bytes_held() > budget
    assert len(answers[0][0]) == 2
    forget_all()
    settings.INDEX_BYTES = budget
    for scope, answer in [*zip(scopes, answers, strict=True)] * 2:
        assert use_every_index(admin, scope) == answer
        assert bytes_held() <= budget


def test_documents_past_the_budget_push_out_no_memories(admin, scope, settings, django_assert_num_queries):
    reaches = [with_inherited(admin, each) for each in (new_scope(admin), scope)]
    add_document(admin, scope, 100_000)
    forget_all()
    settings.INDEX_BYTES = 100_000
    current_snapshot(reaches[0])
    assert search(admin, scope, "needle_id").count == 1
    with django_assert_num_queries(0):
        for scopes in reaches:
            current_snapshot(scopes)


def test_a_request_loads_an_index_once_whatever_the_budget(admin, scope, settings):
    settings.INDEX_BYTES, scopes = 0, with_inherited(admin, scope)
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    try:
        request_started.send(None)
        first = current_snapshot(scopes)
        assert current_snapshot(scopes) is first
    finally:
        request_finished.send(None)
        for signal in (request_started, request_finished):
            signal.connect(close_old_connections)
    assert current_snapshot(scopes) is not first
