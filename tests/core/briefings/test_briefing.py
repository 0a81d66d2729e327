from dataclasses import asdict

import pytest

from accounts.refusals import Forbidden, Invalid, StaleEdit
from memory.core import index
from memory.core.access import with_inherited
from memory.core.briefings.composing import budget_warnings, compose
from memory.core.files import knowledge
from memory.core.memories import archiving, editing, notes
from memory.rules import limits
from tests.factories import add_many, add_memory, make_key_actor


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
    earlier = index.snapshot(scopes)
    editing.edit_memory(admin, edited, content="Changed elsewhere")
    archiving.archive(admin, [archived])
    notes.remember(agent, scope, content="New")
    knowledge.write_file(admin, scope, "rules.md", content="Rule")

    caught_up = asdict(index.snapshot(scopes))
    index.forget_all()
    assert caught_up == asdict(index.snapshot(scopes))
    assert (len(earlier.own), len(caught_up["own"])) == (3, 2)


def test_a_warning_for_each_budget_that_no_longer_holds_every_high_memory(admin, scope):
    assert budget_warnings(admin, scope) == []
    add_many(admin, scope, 12, content="word " * 700)
    assert budget_warnings(admin, scope) == []
    for memory in scope.memories.all():
        editing.edit_memory(admin, memory, importance="high")
    assert [warning.split()[1] for warning in budget_warnings(admin, scope)] == ["MCP", "hook"]
    assert not compose(admin, scope).plan.omitted_count
    assert compose(admin, scope, budget=9_000).plan.omitted_count
