from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts import invitations
from accounts.models import Invitation
from config import housekeeping
from memory.core import retention
from memory.core.briefings import receipts
from memory.core.files import file_trash, knowledge
from memory.core.memories import trash
from memory.models import Event, FileRevision, KnowledgeFile, Memory, Receipt
from memory.rules import limits
from tests.factories import add_memory, make_key_actor


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_old_trash_goes_with_events_and_nothing_else(admin, scope, org_scope, client, monkeypatch):
    monkeypatch.setattr(retention, "ROWS_A_WRITE", 1)
    active, recent, *old = [add_memory(admin, home) for home in (scope, scope, scope, scope, org_scope)]
    trash.delete(admin, [recent, *old])
    for path in ("notes/old.md", "notes/recent.md"):
        knowledge.write_file(admin, scope, path, content="One")
        knowledge.write_file(admin, scope, path, content="Two")
        file_trash.delete_file(admin, scope, path)
    Memory.objects.filter(pk=recent.pk).update(trashed_at=days_ago(29))
    Memory.objects.filter(pk__in=[memory.pk for memory in old]).update(trashed_at=days_ago(31))
    KnowledgeFile.objects.filter(path="notes/old.md").update(trashed_at=days_ago(31))

    retention.sweep()
    retention.sweep()

    assert set(Memory.objects.all()) == {active, recent}
    assert [file.path for file in KnowledgeFile.objects.all()] == ["notes/recent.md"]
    assert FileRevision.objects.count() == 1
    expired = Event.objects.filter(action="expire")
    assert list(expired.values_list("actor", "door")) == [("Carryover", "server")] * 4
    client.force_login(admin.user)
    assert "Expired" in client.get("/o/acme/p/shop/activity/").text


def test_only_the_newest_receipts_and_archives_stay(admin, agent, scope, monkeypatch):
    served = [receipts.serve_briefing(agent, scope).receipt_id for _ in range(3)]
    of_another_key = receipts.serve_briefing(make_key_actor(admin), scope).receipt_id
    for day in (1, 2, 3):
        path = f"archive/notes-2026-01-0{day}.md"
        KnowledgeFile.objects.create(scope=scope, path=path, updated_at=days_ago(10 - day))
    monkeypatch.setattr(limits, "RUNS_PER_KEY", 2)
    monkeypatch.setattr(limits, "ARCHIVE_FILES", 1)
    retention.sweep()
    assert {receipt.pk for receipt in Receipt.objects.all()} == {*served[1:], of_another_key}
    assert KnowledgeFile.objects.get().path == "archive/notes-2026-01-03.md"


def test_expired_sessions_and_invitations_go(admin):
    for name, days in (("old", 1), ("live", -1)):
        Session.objects.create(session_key=name, expire_date=days_ago(days))
        invitation, _ = invitations.invite(admin, email=f"{name}@example.com", role="member")
        Invitation.objects.filter(pk=invitation.pk).update(expires_at=days_ago(days))
    housekeeping.sweep()
    assert (Session.objects.get().pk, Invitation.objects.get().email) == ("live", "live@example.com")


def test_a_sweep_with_nothing_to_do_only_reads(admin, scope, django_assert_num_queries):
    add_memory(admin, scope)
    with django_assert_num_queries(5):
        retention.sweep()
