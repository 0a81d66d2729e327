import pytest

from memory.common.origins import Origin
from memory.common.refusals import Invalid, NotFound
from memory.core import settings
from memory.core.briefing.composing import compose
from memory.core.files import knowledge
from memory.core.memories import editing, notes
from memory.core.review.flags import flag_memory
from memory.core.search.results import FileHit, search
from memory.core.snapshot.cache import forget_all
from memory.models import Memory
from tests.factories import add_many, add_memory


def found(actor, scope, query, **options):
    hits = search(actor, scope, query, **options).hits
    return [(hit.path, hit.passage.line) if isinstance(hit, FileHit) else hit.entry.title for hit in hits]


def test_one_search_covers_memories_notes_and_files(admin, agent, scope, org_scope):
    add_memory(admin, scope, title="Refunds", content="Refunds take two days")
    add_memory(admin, org_scope, title="Policy", content="A refund needs a reason")
    notes.remember(agent, scope, title="Seen", content="Refunded twice")
    knowledge.write_file(agent, scope, "api.md", content="# Orders\nList them\n\n# Money\nPOST to refund")
    assert set(found(agent, scope, "refund")) == {"Refunds", "Policy", "Seen", ("api.md", 4)}
    assert found(agent, scope, "refund", only="file") == [("api.md", 4)]


def test_search_follows_every_change(admin, scope):
    memory = add_memory(admin, scope, title="Cache", content="Redis")
    knowledge.write_file(admin, scope, "ui.md", content="Redis")
    assert len(found(admin, scope, "redis")) == 2
    editing.archive(admin, [memory])
    knowledge.write_file(admin, scope, "ui.md", content="Valkey")
    assert (found(admin, scope, "redis"), found(admin, scope, "valkey")) == ([], [("ui.md", 1)])
    knowledge.delete_file(admin, scope, "ui.md")
    assert found(admin, scope, "valkey") == []


def test_held_notes_are_found_by_people_only(admin, agent, outsider, scope):
    settings.configure(admin, scope, hold_learned=True)
    notes.remember(agent, scope, content="Redis")
    assert (found(agent, scope, "redis"), found(admin, scope, "redis")) == ([], ["Redis"])
    with pytest.raises(NotFound):
        search(outsider, scope, "redis")


def test_pages_of_equal_scores_reach_each_result_once(admin, scope):
    titles = [memory.title for memory in add_many(admin, scope, 25)]
    assert [title for start in (0, 10, 20) for title in found(admin, scope, "detail", offset=start)] == titles


def test_any_string_up_to_the_limit_is_a_query(admin, scope):
    add_memory(admin, scope, title="Cache", content="Redis")
    assert found(admin, scope, '\x00"(redis\ud800 OR *') == ["Cache"]
    with pytest.raises(Invalid, match="limit is 4,000"):
        search(admin, scope, "x" * 4_001)


def test_a_task_decides_what_a_small_briefing_holds(admin, agent, scope):
    add_memory(admin, scope, content="Checkout needs the test card", importance="low")
    add_many(admin, scope, 40)
    assert "test card" not in compose(agent, scope, budget=300).text.split("## Left out")[0]
    assert "test card" in compose(agent, scope, budget=300, task="fix checkout").text.split("## Left out")[0]


@pytest.mark.parametrize("count", [1, 60])
def test_a_search_makes_one_query_at_any_size(admin, scope, count, django_assert_num_queries):
    add_many(admin, scope, count)
    search(admin, scope, "detail")
    with django_assert_num_queries(1):
        search(admin, scope, "fact")


@pytest.mark.parametrize("query", ["billing", "*.vue", "payments", "ledger", "invoices"])
def test_paths_and_origin_count_as_words(admin, scope, query):
    memory = add_memory(admin, scope, title="Round", content="Half up", paths=["billing/**", "*.vue"])
    origin = Origin(".cursor/rules/payments.mdc", "Ledger", description="For invoices")
    Memory.objects.filter(pk=memory.pk).update(origin=origin._asdict())
    forget_all()
    assert found(admin, scope, query) == ["Round"]
    editing.archive(admin, [memory])
    assert found(admin, scope, query) == []


def test_a_near_spelling_follows_changes_and_never_comes_from_a_withheld_note(admin, agent, scope):
    def spellings(actor):
        return search(actor, scope, "kuberentes").spellings

    assert spellings(agent) == {}
    note = notes.remember(agent, scope, content="Kubernetes").memory
    assert spellings(agent) == {"kuberentes": "kubernetes"}
    assert found(agent, scope, "kuberentes") == ["Kubernetes"]
    flag_memory(agent, scope, str(note.pk), reason="Wrong")
    assert (spellings(agent), spellings(admin)) == ({}, {"kuberentes": "kubernetes"})


def test_a_task_tries_no_near_spelling(admin, agent, scope):
    add_memory(admin, scope, content="Kubernetes runs the shop", importance="low")
    add_many(admin, scope, 40)
    assert "runs the shop" in compose(agent, scope, budget=300, task="kubernetes").text
    assert "runs the shop" not in compose(agent, scope, budget=300, task="kuberentes").text
