import pytest

from memory.core.review.decisions import decide
from memory.core.review.flags import flag_memory
from memory.core.review.queue import organization_queue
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
