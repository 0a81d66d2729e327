"""Importing one of our own exports never makes an archived or unreviewed text an active memory."""

import pytest

from accounts.refusals import Invalid
from memory.core.files import knowledge
from memory.core.memories import archiving, notes
from memory.core.settings import configure
from memory.core.transfer.imports import ImportRequest, Upload, run_import
from memory.rules.vocabulary import ArchiveReason
from tests.factories import add_memory, make_key_actor, new_scope
from tests.transfer.helpers import exported


def bring_file(actor, scope, name, data):
    return run_import(actor, scope, ImportRequest([Upload(name, data)]))


def standings(scope):
    return sorted(scope.memories.values_list("content", "status", "archive_reason", "source"))


@pytest.mark.parametrize(
    ("format", "name"), [("markdown", "a.md"), ("markdown", "a.txt"), ("csv", "a.csv"), ("csv", "a.txt")]
)
def test_a_file_that_cannot_keep_a_note_a_note_is_refused(admin, agent, scope, format, name):
    add_memory(admin, scope)
    notes.remember(agent, scope, content="Unreviewed")
    target = new_scope(admin)
    with pytest.raises(Invalid, match="JSON"):
        bring_file(admin, target, name, exported(admin, scope, format))
    assert standings(target) == []


def test_markdown_is_known_by_its_opening_or_by_its_entries(admin, scope):
    knowledge.write_file(admin, scope, "api.md", content="Refunds take five days.")
    only_files = exported(admin, scope, "markdown")
    archiving.archive(admin, [add_memory(admin, scope)])
    entries = b"".join(exported(admin, scope, "markdown").partition(b"## ")[1:])
    for data in (only_files, entries.replace(b"\n", b"\r\n")):
        with pytest.raises(Invalid, match="as JSON"):
            bring_file(admin, new_scope(admin), "a.md", data)


def test_csv_keeps_why_each_memory_was_archived(admin, scope):
    add_memory(admin, scope, content="Active")
    for reason in ArchiveReason:
        memory = add_memory(admin, scope, content=f"Archived as {reason}")
        scope.memories.filter(pk=memory.pk).update(status="archived", archive_reason=reason)
    bring_file(admin, target := new_scope(admin), "a.csv", exported(admin, scope, "csv"))
    assert standings(target) == standings(scope)


def test_a_write_key_exports_everything_that_a_person_does(admin, agent, scope):
    configure(admin, scope, hold_learned=True)
    notes.remember(agent, scope, content="Unreviewed")
    assert b"Unreviewed" in exported(admin, scope)
    assert exported(make_key_actor(admin, "write"), scope) == exported(admin, scope)
    assert b"Unreviewed" not in exported(make_key_actor(admin, "read"), scope)
