import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from django.db import connection

from memory.core import settings
from memory.core.briefing.composing import compose
from memory.core.files import knowledge
from memory.core.memories import editing, erasing, notes
from memory.core.memories.notes import remember
from memory.core.recall.serving import serve_recall
from memory.core.review.flags import flag_memory
from memory.core.review.queue import review_queue
from memory.core.search.meaning import backlog
from memory.core.search.results import search
from memory.core.snapshot.current import current_snapshot
from memory.models import Memory, StoredVector
from tests import tiny_model
from tests.core.search.helpers import work_off
from tests.core.search.test_words import found
from tests.factories import add_many, add_memory


def test_memories_notes_and_files_are_found_by_meaning_at_once(admin, agent, scope, org_scope, model):
    add_memory(admin, scope, title="Own", content="Login by link")
    add_memory(admin, org_scope, title="Shared", content="Password rules")
    add_memory(admin, scope, title="Other", content="Refund in two days")
    notes.remember(agent, scope, title="Seen", content="The login is slow")
    knowledge.write_file(agent, scope, "api.md", content="POST the password")
    assert set(found(agent, scope, "authenticate")) == {"Own", "Shared", "Seen", ("api.md", 1)}
    assert search(agent, scope, "authenticate").pending == 0


@pytest.mark.parametrize("query", ["zzkq wvrr", "cello", "?!", ""])
def test_nonsense_and_the_unrelated_find_nothing(admin, scope, model, query):
    add_memory(admin, scope, content="Login by link")
    assert found(admin, scope, query) == []


@pytest.mark.parametrize("literal", ["txn_id", "/api/v1", "=>"])
def test_literals_come_first(admin, scope, model, literal):
    add_memory(admin, scope, title="Close", content="Refund a txn by id in api v1", importance="high")
    add_memory(admin, scope, title="Exact", content=f"Deploy sends {literal} along")
    assert found(admin, scope, f"refund {literal}") == ["Exact", "Close"]


def test_held_and_flagged_notes_stay_hidden_from_agents(admin, agent, scope, model):
    def seen_by_agent():
        briefed = "Login by link" in compose(agent, scope, task="authenticate").text
        return search(agent, scope, "authenticate").count, briefed

    notes.remember(agent, scope, title="Note", content="Login by link")
    assert seen_by_agent() == (1, True)
    settings.configure(admin, scope, hold_learned=True)
    assert seen_by_agent() == (0, False)
    settings.configure(admin, scope, hold_learned=False)
    flag_memory(agent, scope, str(Memory.objects.get().pk), reason="It is a code now")
    assert seen_by_agent() == (0, False)
    assert found(admin, scope, "authenticate") == ["Note"]


def test_a_task_ranks_by_meaning(admin, agent, scope, model):
    add_memory(admin, scope, content="Login needs the test account", importance="low")
    add_many(admin, scope, 40)
    work_off(model)
    for task, included in [("reimburse", False), ("authenticate", True)]:
        briefing = compose(agent, scope, budget=300, task=task).text.split("## Left out")[0]
        assert ("test account" in briefing) is included


def test_texts_in_the_backlog_are_found_by_their_words(admin, scope, model):
    add_many(admin, scope, 40, content="Login")
    results = search(admin, scope, "login")
    assert (results.count, results.pending) == (40, 40)
    backlog.work(model.encoder)
    assert backlog.progress(admin, scope) == backlog.Progress(model, backlog.BATCH, 40)
    work_off(model)
    assert search(admin, scope, "authenticate").count == 40


def test_switching_models_loses_nothing_and_reuses_vectors(admin, scope, model, turn_on, tmp_path, settings):
    add_many(admin, scope, 20, content="Login")
    work_off(model)
    before = search(admin, scope, "authenticate")
    assert before.count == 20

    settings.EMBEDDING_MODEL = ""
    assert (search(admin, scope, "authenticate").count, search(admin, scope, "login").count) == (0, 20)
    work_off(turn_on(tiny_model.build(tmp_path / "other", spare_dimensions=2)))
    assert (search(admin, scope, "authenticate").count, StoredVector.objects.count()) == (20, 40)

    encoder = turn_on(model.name).encoder
    encoder.of_text = Mock()
    work_off(model)
    assert search(admin, scope, "authenticate") == before
    encoder.of_text.assert_not_called()


def test_an_edit_embeds_only_the_passages_that_changed(admin, scope, model):
    knowledge.write_file(admin, scope, "api.md", content="# One\nLogin\n\n# Two\nRefund")
    work_off(model)
    model.encoder.of_text = Mock(wraps=model.encoder.of_text)
    knowledge.write_file(admin, scope, "api.md", content="# One\nDeploy it\n\n# Two\nRefund")
    work_off(model)
    assert (model.encoder.of_text.call_count, StoredVector.objects.count()) == (1, 2)
    assert (found(admin, scope, "authenticate"), found(admin, scope, "repay")) == ([], [("api.md", 4)])


def test_an_archived_memory_is_not_found(admin, scope, model):
    memory = add_memory(admin, scope, content="Login")
    assert found(admin, scope, "authenticate")
    editing.archive(admin, [memory])
    assert found(admin, scope, "authenticate") == []


def test_erasing_removes_the_vectors_of_every_model(admin, scope, model, turn_on, tmp_path):
    memory = add_memory(admin, scope, content="Login")
    knowledge.write_file(admin, scope, "api.md", content="Refund")
    work_off(model)
    work_off(turn_on(tiny_model.build(tmp_path / "other", spare_dimensions=2)))
    assert StoredVector.objects.count() == 4
    erasing.erase(admin, [memory])
    erasing.erase_file(admin, scope, "api.md")
    assert not StoredVector.objects.exists()


def test_a_text_erased_while_the_model_reads_it_leaves_no_vector(admin, scope, model):
    memory, of_text = add_memory(admin, scope, content="Login"), model.encoder.of_text

    def overtaken(title, text):
        erasing.erase(admin, [memory])
        work_off(model)
        return of_text(title, text)

    model.encoder.of_text = overtaken
    work_off(model)
    assert not StoredVector.objects.exists()


def test_a_model_that_breaks_leaves_writes_and_keyword_search_working(admin, scope, model, caplog):
    model.encoder.of_query = Mock(side_effect=RuntimeError("Out of memory"))
    add_memory(admin, scope, title="Kept", content="Login")
    assert found(admin, scope, "login") == ["Kept"]
    assert "Kept" in compose(admin, scope, task="login").text
    assert (model.problem, caplog.text.count("Out of memory")) == ("Out of memory", 1)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("caller", ["backlog", "search"])
def test_a_write_does_not_wait_for_a_slow_model(admin, scope, model, caller):
    reading, written, of_text = threading.Event(), threading.Event(), model.encoder.of_text

    def slow(title, text):
        reading.set()
        assert written.wait(20), "The write waited for the model."
        return of_text(title, text)

    def use_the_model():
        try:
            backlog.work(model.encoder) if caller == "backlog" else search(admin, scope, "login")
        finally:
            connection.close()

    add_memory(admin, scope, content="Login")
    model.encoder.of_text = slow
    with ThreadPoolExecutor(1) as pool:
        using = pool.submit(use_the_model)
        assert reading.wait(20)
        add_memory(admin, scope, content="Refund")
        current_snapshot([scope])
        written.set()
        using.result()
    assert not model.problem


@pytest.mark.parametrize(
    ("count", "backlog_done", "queries"), [(1, True, 1), (600, True, 1), (600, False, 3)]
)
def test_a_search_makes_few_queries(
    admin, scope, model, count, backlog_done, queries, django_assert_num_queries
):
    settings.configure(admin, scope, max_memories=600)
    add_many(admin, scope, count)
    if backlog_done:
        work_off(model)
    search(admin, scope, "detail")
    with django_assert_num_queries(queries):
        search(admin, scope, "fact")


def test_recall_finds_by_meaning_and_is_still_silent_about_the_unrelated(admin, agent, scope, model):
    add_memory(admin, scope, title="Money", content="Refund in two days")
    add_memory(admin, scope, title="Door", content="Login by link")
    texts = [
        serve_recall(agent, scope, run="r", prompt=prompt).text for prompt in ("cello", "Reimburse them")
    ]
    assert (texts[0], "Money" in texts[1], "Door" in texts[1]) == ("", True, False)


def test_review_groups_notes_by_their_meaning(admin, agent, scope, model):
    for content in ("Refund them quickly", "Reimburse customers soon", "Repay fast"):
        remember(agent, scope, content=content)
    scope.refresh_from_db()
    assert len(review_queue(admin, scope)) == 3
    while backlog.work(model.encoder):
        pass
    assert [len(item.repeats) for item in review_queue(admin, scope)] == [2]
