"""Drafts of files in an export."""

import json

import pytest

from memory.common.refusals import Invalid
from memory.core import undo
from memory.core.files import knowledge
from tests.core.transfer.helpers import bring, comparable, exported
from tests.factories import make_key_actor, new_scope


@pytest.fixture
def other(member, project):
    return make_key_actor(member, "agent", project)


@pytest.fixture(autouse=True)
def _drafts(admin, agent, other, scope):
    for actor, text in ((admin, "Team."), (agent, "Walrus."), (other, "Otter.")):
        knowledge.write_file(actor, scope, "api.md", content=text, append=True)


def texts(actor, scope):
    """The team's text, and those of the drafts."""
    drafts = sorted(draft.content for draft in knowledge.list_drafts(actor, scope))
    return knowledge.get_file(actor, scope, "api.md", or_new=True).content, drafts


def test_a_full_export_holds_the_drafts_and_an_import_leaves_them_waiting(admin, scope):
    data, target = exported(make_key_actor(admin, "write"), scope), new_scope(admin)
    first = bring(admin, target, data)
    bring(admin, target, data)
    assert texts(admin, target) == ("Team.", ["Team.\n\nOtter.", "Team.\n\nWalrus."])
    assert comparable(exported(admin, target))["files"] == comparable(data)["files"]
    assert texts(make_key_actor(admin, "agent"), target) == ("Team.", [])
    undo.undo(admin, str(first.batch))
    assert texts(admin, target) == ("", [])


def test_an_imported_draft_changes_the_file_that_is_here(admin, scope):
    knowledge.write_file(admin, target := new_scope(admin), "api.md", content="Ours.")
    bring(admin, target, exported(admin, scope))
    assert texts(admin, target) == ("Ours.", ["Ours.\n\nOtter.", "Ours.\n\nWalrus."])


@pytest.mark.parametrize("format", ["json", "markdown"])
def test_an_agents_export_holds_only_its_own_draft(other, scope, format):
    data = exported(other, scope, format)
    assert b"Otter" in data
    assert b"Walrus" not in data


def test_only_a_file_that_agents_write_to_can_be_a_draft(admin, scope):
    data = json.loads(exported(admin, scope))
    data["files"][-1]["path"] = "rules.md"
    with pytest.raises(Invalid, match="can be a draft"):
        bring(admin, new_scope(admin), json.dumps(data).encode())


@pytest.mark.parametrize(("deleted", "expected"), [(False, "Old."), (True, "")])
def test_an_export_without_drafts_brings_no_deleted_text_back(admin, scope, deleted, expected):
    knowledge.write_file(admin, scope, "ui.md", content="Old.")
    if deleted:
        knowledge.delete_file(admin, scope, "ui.md")
    knowledge.write_file(make_key_actor(admin, "write"), scope, "ui.md", content="New.", append=True)
    data = json.loads(exported(admin, scope))
    data["version"], data["files"] = 2, [file for file in data["files"] if file["path"] == "ui.md"]
    data["files"][0].pop("draft", None)
    data["files"][0]["revisions"][0] |= {"content": "Old."}
    data["files"][0]["revisions"][0].pop("pieces", None)
    bring(admin, target := new_scope(admin), json.dumps(data).encode())
    assert knowledge.get_file(admin, target, "ui.md", or_new=True).content == expected
    assert "New." in knowledge.list_drafts(admin, target).get().content
