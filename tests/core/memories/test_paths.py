import pytest

from memory.common.refusals import Duplicate, Invalid
from memory.common.text import digest, repeat_key
from memory.core import settings
from memory.core.memories import editing, history, notes, reading
from memory.core.review import decisions
from memory.core.review.flags import flag_memory
from memory.core.review.queue import review_queue
from memory.core.undo import undo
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


@pytest.mark.parametrize(
    ("filters", "titles"),
    [
        ({"applies": "scoped"}, {"web", "vue"}),
        ({"applies": "everywhere"}, {"all"}),
        ({"path": "wéb/a.vue"}, {"all", "web", "vue"}),
        ({"path": ".\\wéb\\gen\\a.vue"}, {"all", "vue"}),
        ({"path": "wéb/", "applies": "scoped"}, {"web"}),
        ({"path": "api/a.py", "applies": "scoped"}, set()),
    ],
)
def test_filters(admin, scope, filters, titles):
    for title, paths in {"all": [], "web": ["wéb/", "!gen/"], "vue": ["*.vue"]}.items():
        add_memory(admin, scope, title=title, paths=paths)
    assert {memory.title for memory in reading.list_memories(admin, scope, **filters)} == titles


def test_undo_and_an_earlier_version_bring_paths_back(admin, scope):
    memory = add_memory(admin, scope)
    edits = [editing.edit_memory(admin, memory, paths=[folder]) for folder in ("é/", "b/")]
    for edit, paths in zip(reversed(edits), (["é/"], []), strict=True):
        undo(admin, str(edit.batch))
        memory.refresh_from_db()
        assert memory.paths == paths
    assert history.restore_version(admin, memory, 3, current=5).memory.paths == ["b/"]
    assert history.restore_version(admin, memory, 1, current=6).memory.paths == []


def test_a_note_says_when_others_get_it(agent, scope):
    def reply(**more):
        return notes.what_became_of(notes.remember(agent, scope, content="Tabs", **more))

    assert "paths" not in reply()
    assert "one of its paths" in reply(paths=["*.go"])


def test_a_repeated_note_says_if_nobody_gets_it(admin, agent, scope):
    note = notes.remember(agent, scope, content="Tabs").memory
    flag_memory(admin, scope, str(note.pk), reason="Spaces")
    assert "no agent gets it" in notes.remember(agent, scope, content="Tabs").warnings[0]
    held = settings.configure(admin, scope, hold_learned=True)
    assert "is held" in notes.what_became_of(notes.remember(agent, held, content="Tabs"))


def test_a_notes_paths_count_towards_the_cap(agent, scope):
    with pytest.raises(Invalid, match="one author's notes"):
        notes.remember(agent, scope, content="😀" * 4000, paths=[f"{n}{'😀' * 190}" for n in range(20)])
