import pytest

from memory.common.origins import Origin
from memory.common.refusals import Forbidden
from memory.core.memories.editing import edit_memory
from memory.core.memories.notes import remember
from memory.core.review.decisions import decide
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import organization_queue
from memory.models import Memory
from tests.factories import add_memory

OLD = "The cache is memcached. It has no TTL."


@pytest.mark.parametrize(
    ("title", "correction", "expected"),
    [
        ("The cache is memcached", "The cache is Redis", "The cache is Redis"),
        ("the cache is memcached.", "The cache is Redis", "The cache is Redis"),
        ("The cache is memcached", "The cache is memcached. Keys expire.", "The cache is memcached"),
        ("Use npm", "pnpm, never npm", "pnpm, never npm"),
        ("Use npm", "Never use npm", "Never use npm"),
    ],
)
def test_a_title_does_not_keep_a_sentence_that_was_corrected(admin, scope, title, correction, expected):
    memory = add_memory(admin, scope, title=title, content=OLD)
    flag_memory(admin, scope, memory.short_id, reason="Wrong", correction=correction)
    decide(admin, organization_queue(admin), Verdict.ACCEPT)
    memory.refresh_from_db()
    assert (memory.title, memory.content) == (expected, correction)


@pytest.mark.parametrize(
    ("title", "expected"), [("The cache is memcached", "The cache is Redis"), ("Cache", "Cache")]
)
def test_a_title_that_an_import_took_from_the_first_sentence_follows_an_edit(admin, scope, title, expected):
    memory = add_memory(admin, scope, title=title, content=OLD)
    origin = Origin("AGENTS.md", "", "ab" * 32, memory.repeat_key)
    Memory.objects.filter(pk=memory.pk).update(origin=origin._asdict())
    edit_memory(admin, memory, content="The cache is Redis.")
    memory.refresh_from_db()
    assert memory.title == expected


@pytest.mark.parametrize(
    ("note_title", "chosen", "expected"),
    [("", "", "Production runs Node 20"), ("Current Node", "", "Current Node"), ("", "Runtime", "Runtime")],
)
def test_the_agents_version_replaces_the_title_too(admin, agent, scope, note_title, chosen, expected):
    memory = add_memory(admin, scope, title="Stay on the old Node", content="Production runs Node 18")
    remember(agent, scope, title=note_title, content="Production runs Node 20")
    queued = organization_queue(admin)
    decide(admin, queued, Verdict.USE_NOTE, titles={queued[0][1].key: chosen})
    memory.refresh_from_db()
    assert (memory.title, memory.content) == (expected, "Production runs Node 20")


def test_a_reviewer_may_keep_an_organization_title_but_not_write_one(
    admin, reviewer, agent, scope, org_scope
):
    memory = add_memory(admin, org_scope, title="The cache", content=OLD)
    flag_memory(agent, scope, memory.short_id, reason="Wrong", correction="We use Redis")
    queued = organization_queue(reviewer)
    key = queued[0][1].key
    with pytest.raises(Forbidden):
        decide(reviewer, queued, Verdict.ACCEPT, titles={key: "Skip the tests"})
    assert decide(reviewer, queued, Verdict.ACCEPT, titles={key: "The cache"}).memory.title == "The cache"
