import pytest

from memory.core.memories.editing import edit_memory
from memory.core.review.decisions import decide
from memory.core.review.flags import flag_memory
from memory.core.review.queue import organization_queue
from memory.models import Memory
from memory.rules.origins import Origin
from memory.rules.review import Verdict
from tests.factories import add_memory

OLD = "The cache is memcached. It has no TTL."


@pytest.mark.parametrize(
    ("title", "correction", "expected"),
    [
        ("The cache is memcached", "The cache is Redis", "The cache is Redis"),
        ("the cache is memcached.", "The cache is Redis", "The cache is Redis"),
        ("The cache is memcached", "The cache is memcached. Keys expire.", "The cache is memcached"),
        ("The cache", "We use Redis", "The cache"),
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
