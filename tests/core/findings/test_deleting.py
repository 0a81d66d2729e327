from datetime import timedelta

from django.utils import timezone

from memory.core import retention
from memory.core.activity import list_activity
from memory.core.findings import reports
from memory.core.undo import undo
from memory.models import Finding

TEXTS = {"title": "The cart is empty", "detail": "After a login"}


def report_and_delete(reporter, member, scope):
    finding = reports.report_finding(reporter, scope, **TEXTS).reading.finding
    stored = Finding.objects.values().get()
    return stored, str(reports.delete_finding(member, scope, str(finding.pk)))


def test_undo_brings_it_back_as_it_was_and_once(agent, member, scope):
    stored, batch = report_and_delete(agent, member, scope)
    assert not reports.list_findings(member, scope)
    assert list_activity(member, scope).lines[0].can_undo
    assert [undo(member, batch).reversed for _ in range(2)] == [1, 0]
    assert Finding.objects.values().get() == stored
    assert not any(line.can_undo for line in list_activity(member, scope).lines)


def test_one_that_was_reported_again_is_not_doubled_and_erasing_reaches_both(admin, scope):
    _, batch = report_and_delete(admin, admin, scope)
    again = reports.report_finding(admin, scope, **TEXTS).reading.finding
    assert undo(admin, batch).spared == [TEXTS["title"]]
    reports.erase_finding(admin, scope, str(again.pk))
    assert not Finding.with_trash.exists()


def test_it_is_kept_as_long_as_the_trash(transactional_db, member, scope):
    report_and_delete(member, member, scope)
    for days, kept in ((29, True), (31, False)):
        Finding.with_trash.update(trashed_at=timezone.now() - timedelta(days=days))
        retention.sweep()
        assert Finding.with_trash.exists() == kept
