import pytest

from accounts.refusals import Duplicate, Invalid
from memory.core.memories import editing, notes
from memory.core.review import decisions
from memory.core.review.queue import review_queue
from memory.rules.text import digest, repeat_key
from tests.factories import add_memory


def test_order_counts_only_around_an_exclusion():
    assert repeat_key("T", "a  b", []) == digest("t\na b")
    assert repeat_key("T", "C", ["a", "b", "!c", "!d"]) == repeat_key("T", "C", ["b", "a", "!d", "!c"])
    assert repeat_key("T", "C", ["a", "!c", "b"]) != repeat_key("T", "C", ["a", "b", "!c"])


def test_the_same_text_for_other_paths_is_no_repeat(admin, agent, scope):
    def add(*paths):
        return editing.create_memory(admin, scope, title="T", content="Tabs", category="project", paths=paths)

    note = notes.remember(agent, scope, content="Tabs", paths=["*.go"]).memory
    outcomes = [add(), add("*.c", "*.h"), add("*.h", "*.c")]
    assert [outcome.duplicate for outcome in outcomes] == [False, False, True]
    assert not notes.remember(agent, scope, content="Tabs", paths=["*.py"]).duplicate
    assert notes.remember(agent, scope, content="Tabs", paths=["*.go"]).memory == note
    with pytest.raises(Duplicate):
        editing.edit_memory(admin, outcomes[1].memory, paths=[])
    add("*.go")
    note.refresh_from_db()
    assert note.archive_reason == "superseded"


def test_only_memories_with_the_same_paths_conflict_or_merge(admin, scope):
    first = add_memory(admin, scope, title="Port", content="The server listens on port 80", paths=["web/"])
    second = add_memory(admin, scope, title="Port", content="The server listens on port 81", paths=["api/"])
    assert review_queue(admin, scope) == []
    with pytest.raises(Invalid, match="different paths"):
        decisions.merge(admin, [first, second])
    editing.edit_memory(admin, second, paths=["web/"])
    assert [item.reason for item in review_queue(admin, scope)] == ["conflict"]
    editing.edit_memory(admin, second, paths=[])
    assert review_queue(admin, scope) == []
