"""Importing one of our own exports never makes an archived or unreviewed text an active memory."""

import pytest

from memory.common.refusals import Invalid
from memory.common.vocabulary import ArchiveReason
from memory.core.briefing.composing import compose
from memory.core.files import knowledge
from memory.core.findings import reports
from memory.core.memories import editing, notes
from memory.core.review.flags import flag_memory
from memory.core.review.queue import review_queue
from memory.core.settings import configure
from memory.core.transfer.importing.imports import ImportRequest, Upload, run_import
from tests.core.transfer.helpers import bring, exported
from tests.factories import add_memory, make_key_actor, make_person, new_scope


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
    editing.archive(admin, [add_memory(admin, scope)])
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


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize("by_key", [False, True])
def test_what_agents_wrote_waits_for_review_once_imported(admin, member, agent, scope, held, by_key):
    configure(admin, scope, hold_learned=held)
    memory = add_memory(admin, scope, content="The proxy listens on 80")
    notes.remember(agent, scope, content="Zebra note")
    flag_memory(agent, scope, memory.short_id, reason="Zebra reason", correction="Zebra correction")
    knowledge.write_file(agent, scope, "api.md", content="Zebra file")
    reports.report_finding(agent, scope, title="Zebra title", detail="Zebra detail")
    target = new_scope(admin)
    bring(
        make_key_actor(member, "write", target.project) if by_key else member, target, exported(admin, scope)
    )

    readers = [make_key_actor(person, "agent", target.project) for person in (admin, member)]
    for reader in readers:
        assert "Zebra" not in compose(reader, target).text
        assert b"Zebra" not in exported(reader, target)
    kept = exported(admin, target).decode()
    assert all(f"Zebra {part}" in kept for part in ("note", "reason", "correction", "file", "detail"))
    assert {"learned", "flagged"} <= {item.reason for item in review_queue(admin, target)}
    notes.approve(admin, [target.memories.get(source="learned")], "medium")
    assert all("Zebra note" in compose(reader, target).text for reader in readers)


def test_the_notes_of_many_authors_all_arrive_active(admin, scope):
    for author in range(3):
        agent = make_key_actor(make_person(admin.organization), "agent", scope.project)
        for number in range(6):
            notes.remember(agent, scope, title="Note", content=f"{author} {number} " + "x" * 3990)
    bring(admin, target := new_scope(admin), exported(admin, scope))
    assert target.memories.filter(status="active").count() == 18


def test_a_read_key_exports_only_its_own_authors_unreviewed_text(admin, member, scope):
    memory = add_memory(admin, scope)
    for person, word in ((admin, "Mine"), (member, "Theirs")):
        agent = make_key_actor(person, "agent", scope.project)
        notes.remember(agent, scope, content=f"{word} note")
        flag_memory(agent, scope, memory.short_id, reason=f"{word} reason")
        knowledge.write_file(agent, scope, f"notes/{word}.md", content=f"{word} file")
        reports.report_finding(agent, scope, title=f"{word} title", detail=f"{word} detail")
    for format in ("json", "markdown", "csv"):
        text = exported(make_key_actor(admin, "read"), scope, format).decode()
        assert "Mine note" in text
        assert "Theirs" not in text
