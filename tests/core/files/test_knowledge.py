import pytest
from django.utils import timezone

from memory.common import knowledge_paths, limits
from memory.common.refusals import Forbidden, Invalid, LimitReached, NotFound, TooLarge
from memory.core import undo
from memory.core.briefing.composing import compose
from memory.core.files import knowledge
from memory.core.memories import erasing
from memory.models import FileRevision


def paths_of(actor, scope):
    return [file.path for file in knowledge.list_files(actor, scope)]


def test_an_agent_writes_notes_and_nothing_else(agent, member, scope):
    knowledge.write_file(agent, scope, "notes/login.md", content="One", append=True)
    assert (
        knowledge.write_file(agent, scope, "notes/login.md", content="Two", append=True).file.content
        == "One\n\nTwo"
    )
    for path in ("rules.md", "imported/guide.md"):
        with pytest.raises(Forbidden):
            knowledge.write_file(agent, scope, path, content="x")
    with pytest.raises(Forbidden):
        knowledge.delete_file(agent, scope, "notes/login.md")
    for path in ("code/shop/routes.md", "archive/api-2026-01-01.md"):
        with pytest.raises(Forbidden):
            knowledge.write_file(member, scope, path, content="x")
    with pytest.raises(Invalid, match=r"\.\."):
        knowledge.write_file(member, scope, "notes/../rules.md", content="x")


def test_overflow_goes_to_the_archive_of_the_day(agent, scope):
    entries = [f"Entry {number}\n\n{'word ' * 2_000}end" for number in range(8)]
    replies = [knowledge.write_file(agent, scope, "api.md", content=entry, append=True) for entry in entries]
    archive = knowledge.get_file(agent, scope, f"archive/api-{timezone.now().date()}.md")
    assert f"{archive.content}\n\n{replies[-1].file.content}" == "\n\n".join(entries)
    assert archive.path in replies[6].warnings[0]
    with pytest.raises(TooLarge):
        knowledge.write_file(agent, scope, "api.md", content="字" * (limits.NOTES_BYTES // 2), append=True)


def test_a_full_archive_starts_another_and_the_oldest_goes(agent, scope, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", limits.NOTES_BYTES)
    monkeypatch.setattr(limits, "ARCHIVE_FILES", 2)
    for number in range(4):
        reply = knowledge.write_file(agent, scope, "ui.md", content=f"{number} " * 20_000, append=True)
    kept = [knowledge.get_file(agent, scope, path).content[0] for path in paths_of(agent, scope)]
    assert kept == ["3", "1", "2"]
    assert "was dropped" in reply.warnings[1]


def test_the_number_of_files_is_limited(member, scope, monkeypatch):
    monkeypatch.setitem(
        knowledge_paths.ALLOWANCES, knowledge_paths.Kind.NOTES, knowledge_paths.Allowance(100, 1)
    )
    knowledge.write_file(member, scope, "api.md", content="x")
    with pytest.raises(LimitReached):
        knowledge.write_file(member, scope, "ui.md", content="x")
    knowledge.delete_file(member, scope, "api.md")
    knowledge.write_file(member, scope, "ui.md", content="x")
    with pytest.raises(LimitReached):
        knowledge.restore_file(member, scope, "api.md")


def test_a_deleted_file_can_come_back_until_it_is_erased(admin, member, scope):
    knowledge.write_file(member, scope, "api.md", content="First")
    knowledge.write_file(member, scope, "api.md", content="Second")
    deleted = knowledge.delete_file(member, scope, "api.md")
    with pytest.raises(NotFound):
        knowledge.get_file(member, scope, "api.md")
    undo.undo(member, str(deleted.batch))
    assert knowledge.restore_file_revision(member, scope, "api.md", 1).file.content == "First"
    with pytest.raises(Forbidden):
        erasing.erase_file(member, scope, "api.md")
    erasing.erase_file(admin, scope, "api.md")
    assert (paths_of(admin, scope), FileRevision.objects.count()) == ([], 0)


def test_a_write_to_a_deleted_path_starts_afresh_and_keeps_the_old_text(member, scope):
    knowledge.write_file(member, scope, "api.md", content="Old")
    knowledge.delete_file(member, scope, "api.md")
    assert (
        knowledge.write_file(member, scope, "api.md", content="New", append=True, version=0).file.content
        == "New"
    )
    assert knowledge.get_file_revision(member, scope, "api.md", 1).content == "Old"


def test_the_briefing_names_the_on_demand_files(member, scope):
    knowledge.write_file(member, scope, "notes/login.md", content="Secret sauce")
    text = compose(member, scope).text
    assert "- notes/login.md" in text
    assert "sauce" not in text
    assert "notes/login.md" not in compose(member, scope, stable=True).text
