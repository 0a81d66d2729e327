from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts import invitations
from accounts.models import Invitation
from config import housekeeping
from memory.common import limits
from memory.core import retention
from memory.core.access import Need
from memory.core.changes import writing
from memory.core.files import knowledge
from memory.core.memories import editing
from memory.core.runs import receipts
from memory.core.similarity import pairs
from memory.core.snapshot.current import current_snapshot
from memory.models import Action, Event, FileRevision, KnowledgeFile, Memory, Receipt
from tests.core.transfer.helpers import bring, exported
from tests.factories import add_memory, make_key_actor


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_old_trash_goes_with_events_and_nothing_else(admin, scope, org_scope, client, monkeypatch):
    monkeypatch.setattr(retention, "ROWS_A_WRITE", 1)
    active, recent, *old = [add_memory(admin, home) for home in (scope, scope, scope, scope, org_scope)]
    editing.delete(admin, [recent, *old])
    for path in ("notes/old.md", "notes/recent.md"):
        knowledge.write_file(admin, scope, path, content="One")
        knowledge.write_file(admin, scope, path, content="Two")
        knowledge.delete_file(admin, scope, path)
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


def test_events_go_after_a_year_but_for_the_latest_writes(admin, scope, client, monkeypatch):
    monkeypatch.setattr(limits, "WRITES_KEPT", 2)
    old, recent, *latest = [add_memory(admin, scope) for _ in range(4)]
    Event.objects.update(created_at=days_ago(366))
    Event.objects.filter(subject_id=recent.pk).update(created_at=days_ago(364))
    retention.sweep()
    assert {event.subject_id for event in Event.objects.all()} == {each.pk for each in (recent, *latest)}
    client.force_login(admin.user)
    for page in ("activity/", f"memories/{old.pk}/"):
        assert client.get(f"/o/acme/p/shop/{page}").status_code == 200


def test_an_idle_index_and_the_pairs_miss_nothing_whose_event_went(admin, scope, org_scope, monkeypatch):
    monkeypatch.setattr(limits, "WRITES_KEPT", 1)
    own = add_memory(admin, scope, title="Cache", content="The cache is Redis, on port 6379.")
    pairs.catch_up([org_scope, scope])
    inherited = add_memory(admin, org_scope)
    current_snapshot([org_scope, scope])
    # As another worker would, whose write this one's index does not see.
    with writing(admin, Need.WRITE, org_scope) as change:
        Memory.objects.filter(pk=inherited.pk).update(title=own.title, content=own.content, version=2)
        change.record(org_scope.pk, inherited, Action.EDIT)
    with writing(admin, Need.WRITE, org_scope) as change:
        change.record(org_scope.pk, org_scope, Action.CONFIGURE)
    Event.objects.update(created_at=days_ago(366))
    retention.sweep()
    assert not Event.objects.filter(subject_id=inherited.pk)
    assert current_snapshot([org_scope, scope]).entry(str(inherited.pk)).content == own.content
    assert {scope.pairs.get().first, scope.pairs.get().second} == {own.pk, inherited.pk}


def test_an_index_that_is_behind_the_kept_events_loads_afresh(admin, scope, org_scope, monkeypatch):
    monkeypatch.setattr(limits, "WRITES_KEPT", 1)
    memory = add_memory(admin, scope)
    current_snapshot([org_scope, scope])
    Memory.objects.update(content="Changed", version=2)
    scope.version += 2
    assert current_snapshot([org_scope, scope]).entry(str(memory.pk)).content == "Changed"


def test_old_events_stay_where_an_export_or_an_import_needs_them(admin, scope, monkeypatch):
    monkeypatch.setattr(limits, "WRITES_KEPT", 0)
    knowledge.write_file(admin, scope, "notes/a.md", content="Deleted text")
    knowledge.delete_file(admin, scope, "notes/a.md")
    knowledge.write_file(admin, scope, "notes/a.md", content="New text")
    bring(admin, scope, [{"title": "Cache", "content": "The cache is Redis."}])
    Event.objects.update(created_at=days_ago(366))
    retention.sweep()
    assert sorted(Event.objects.values_list("subject", flat=True)) == ["knowledgefile", "memory"]
    assert b"Deleted text" not in exported(make_key_actor(admin, "read"), scope)


def test_expired_sessions_and_invitations_go(admin):
    for name, days in (("old", 1), ("live", -1)):
        Session.objects.create(session_key=name, expire_date=days_ago(days))
        invitation, _ = invitations.invite(admin, email=f"{name}@example.com", role="member")
        Invitation.objects.filter(pk=invitation.pk).update(expires_at=days_ago(days))
    housekeeping.sweep()
    assert (Session.objects.get().pk, Invitation.objects.get().email) == ("live", "live@example.com")


def test_a_sweep_with_nothing_to_do_only_reads(admin, scope, django_assert_num_queries):
    add_memory(admin, scope)
    with django_assert_num_queries(15):
        retention.sweep()
