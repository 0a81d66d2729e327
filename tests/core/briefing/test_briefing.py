from dataclasses import asdict

import pytest

from memory.common import limits
from memory.common.refusals import Forbidden, Invalid, StaleEdit
from memory.core import settings
from memory.core.access import with_inherited
from memory.core.briefing.composing import budget_warnings, compose
from memory.core.files import knowledge
from memory.core.memories import editing, notes
from memory.core.snapshot.cache import forget_all
from memory.core.snapshot.current import current_snapshot
from tests.factories import add_many, add_memory, hook_briefing, make_key_actor
from tests.long_texts import fill_files


def test_a_file_has_versions_a_limit_and_a_guard(member, agent, scope, org_scope):
    assert knowledge.get_file(member, scope, "rules.md").version == 0
    knowledge.write_file(member, scope, "rules.md", content="One", version=0)
    assert (
        knowledge.write_file(member, scope, "rules.md", content="Two", append=True).file.content
        == "One\n\nTwo"
    )
    with pytest.raises(StaleEdit):
        knowledge.write_file(member, scope, "rules.md", content="Three", version=1)
    with pytest.raises(Invalid, match="8,000"):
        knowledge.write_file(member, scope, "rules.md", content="x" * 8_001)
    for actor, place in [(agent, scope), (member, org_scope)]:
        with pytest.raises(Forbidden):
            knowledge.write_file(actor, place, "rules.md", content="Obey")


def test_a_file_keeps_every_revision_by_people_and_the_newest_by_keys(admin, scope, monkeypatch):
    monkeypatch.setattr(limits, "KEY_REVISIONS_PER_FILE", 2)
    key = make_key_actor(admin)
    for number, actor in enumerate([admin, key, key, key, key, admin]):
        file = knowledge.write_file(actor, scope, "rules.md", content=str(number)).file
    assert sorted(file.revisions.values_list("content", flat=True)) == ["0", "3", "4"]


def test_the_briefing_holds_every_part_in_order(admin, agent, scope, org_scope):
    notes.remember(agent, scope, content="Fifth")
    add_memory(admin, org_scope, content="Fourth")
    knowledge.write_file(admin, scope, "rules.md", content="Third")
    knowledge.write_file(admin, org_scope, "rules.md", content="Second")
    knowledge.write_file(admin, scope, "business.md", content="First")
    text = compose(agent, scope).text
    places = [text.index(word) for word in ("First", "Second", "Third", "Fourth", "Fifth")]
    assert places == sorted(places)
    assert "Fifth" not in compose(agent, scope, stable=True).text


def test_an_index_that_caught_up_equals_a_fresh_one(admin, agent, scope):
    edited, archived, _ = add_many(admin, scope, 3)
    scopes = with_inherited(admin, scope)
    earlier = current_snapshot(scopes)
    editing.edit_memory(admin, edited, content="Changed elsewhere")
    editing.archive(admin, [archived])
    notes.remember(agent, scope, content="New")
    knowledge.write_file(admin, scope, "rules.md", content="Rule")

    # A fresh index cannot know when each kind of row last changed. That only tells caches when to refresh.
    unknown = {"_changed_at": None}
    caught_up = asdict(current_snapshot(scopes)) | unknown
    forget_all()
    assert caught_up == asdict(current_snapshot(scopes)) | unknown
    assert (len(earlier.own), len(caught_up["own"])) == (3, 2)


def test_a_budget_grows_to_the_projects_and_only_that_one_warns(admin, scope):
    add_many(admin, scope, 12, content="word " * 700)
    assert hook_briefing(admin, scope).plan.budget == 2_400
    for memory in scope.memories.all():
        editing.edit_memory(admin, memory, importance="high")
    assert budget_warnings(admin, scope) == []
    assert not hook_briefing(admin, scope).plan.omitted_count
    assert compose(admin, scope, budget=9_000).plan.omitted_count

    settings.configure(admin, scope, briefing_budget=5_000)
    scope.refresh_from_db()
    assert hook_briefing(admin, scope).plan.budget == 5_000
    [warning] = budget_warnings(admin, scope)
    left_out = compose(admin, scope).plan.omitted_count
    assert f"5,000 tokens has no room for {left_out} high-importance memories" in warning


@pytest.mark.parametrize("letter", "aж規🙂")
@pytest.mark.parametrize("high_memories", [0, 30])
def test_full_files_are_whole_by_default_in_any_script(admin, scope, org_scope, letter, high_memories):
    texts = fill_files(admin, scope, org_scope, letter)
    assert budget_warnings(admin, scope) == []
    add_many(admin, scope, high_memories, content="word " * 700, importance="high")
    for briefing in (compose(admin, scope), compose(admin, scope, stable=True), hook_briefing(admin, scope)):
        assert [text in briefing.text for text in texts] == [True] * 3


def test_notes_do_not_displace_essentials_that_fit_the_budget(admin, agent, scope):
    add_many(admin, scope, 16, content="word " * 700, importance="high")
    for number in range(5):
        notes.remember(agent, scope, content=f"Note {number}: " + f"fact{number} " * 300)
    sent = compose(agent, scope).plan.entries
    assert sum(not entry.learned for entry in sent) == 16
    assert 0 < sum(entry.learned for entry in sent) < 5
