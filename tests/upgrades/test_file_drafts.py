"""The upgrade makes drafts of what agents wrote to files."""

from importlib import import_module

import pytest
from django.apps import apps

from memory.core.files import knowledge
from memory.models import Event, KnowledgeFile
from tests.factories import make_key_actor

split_files = import_module("memory.migrations.0018_file_drafts").split_files


@pytest.fixture
def as_released(admin, scope):
    """Appends to the team's file in the actor's name, as every key did before there were drafts."""

    def append(actor, text, path="api.md"):
        written = knowledge.write_file(admin, scope, path, content=text, append=True)
        KnowledgeFile.objects.filter(pk=written.file.pk).update(by_key=actor.is_agent)
        Event.objects.filter(batch=written.batch).update(key=actor.key)

    return append


def read(actor, scope, path="api.md"):
    return knowledge.get_file(actor, scope, path, or_new=True).content


def test_an_agents_text_stays_with_its_author(as_released, admin, agent, member, scope):
    as_released(admin, "Team.")
    as_released(agent, "Walrus.")
    as_released(make_key_actor(admin, "write"), "Script.", "ui.md")
    split_files(apps, None)
    other = make_key_actor(member, "agent", scope.project)
    assert (read(other, scope), read(other, scope, "ui.md")) == ("Team.", "Script.")
    assert read(agent, scope) == "Team.\n\nWalrus."


def test_the_text_of_several_authors_waits_for_a_person(as_released, admin, agent, member, scope):
    as_released(agent, "Walrus.")
    as_released(other := make_key_actor(member, "agent", scope.project), "Otter.")
    split_files(apps, None)
    assert read(agent, scope) == read(other, scope) == ""
    assert [draft.content for draft in knowledge.list_drafts(admin, scope)] == ["Walrus.\n\nOtter."]


def test_a_file_in_the_trash_comes_back_as_a_draft(as_released, admin, agent, scope):
    as_released(agent, "Walrus.")
    knowledge.delete_file(admin, scope, "api.md")
    split_files(apps, None)
    knowledge.restore_file(admin, scope, "api.md")
    assert (read(admin, scope), read(agent, scope)) == ("", "Walrus.")


@pytest.mark.parametrize(("restored", "teams"), [(False, ""), (True, "Team.")])
def test_deleted_text_does_not_become_the_teams_file(as_released, admin, agent, scope, restored, teams):
    as_released(admin, "Team.")
    knowledge.delete_file(admin, scope, "api.md")
    if restored:
        knowledge.restore_file(admin, scope, "api.md")
    as_released(agent, "Walrus.")
    split_files(apps, None)
    assert (read(admin, scope), read(agent, scope)) == (teams, f"{teams}\n\nWalrus.".strip())
    assert [draft.base for draft in knowledge.list_drafts(admin, scope)] == [teams]
