import pytest

from memory.common import limits
from memory.common.refusals import Forbidden, Invalid, LimitReached, NotFound, SecretFound
from memory.core.briefing.composing import compose
from memory.core.files import knowledge
from memory.core.files.documents import upload_document
from memory.core.findings.reports import decide_finding, erase_finding, list_findings, reader, report_finding
from memory.core.memories import editing
from memory.core.memories.notes import remember
from memory.models import Event, Finding
from tests.factories import add_memory, fake_token, make_key_actor, new_scope

RULE = "Every invoice shows VAT"


def report(actor, scope, **fields):
    return report_finding(actor, scope, **{"title": "No VAT", "detail": "Invoice 7 has none", **fields})


def decide(actor, reported, status):
    finding = reported.reading.finding
    return decide_finding(actor, finding.scope, finding.pk.hex[:8], status=status)


def listed(actor, scope, status):
    return list(map(reader(actor, scope), list_findings(actor, scope, status=status)))


def test_the_same_finding_follows_a_documents_switch(admin, agent, scope):
    text = b"# Billing\n\nEVERY invoice\nshows **VAT**.\n"
    path = upload_document(admin, scope, "billing.md", text).file.path
    asked = report(agent, scope, rule=RULE).reading
    assert (asked.status, asked.source, listed(agent, scope, "open")) == ("question", None, [])

    knowledge.set_rules_source(admin, scope, path, on=True)
    [now] = listed(agent, scope, "open")
    assert (now.finding, now.status, now.source.path, now.source.line) == (asked.finding, "open", path, 3)
    assert listed(agent, scope, "question") == []
    assert compose(agent, scope).plan.open_findings == 1

    knowledge.set_rules_source(admin, scope, path, on=False)
    assert [reading.status for reading in listed(agent, scope, "question")] == ["question"]
    assert compose(agent, scope).plan.open_findings == 0


def test_only_what_the_team_said_is_a_source(admin, agent, scope, org_scope):
    remember(agent, scope, content=RULE)
    knowledge.write_file(agent, scope, "api.md", content=RULE)
    assert report(agent, scope, rule=RULE).reading.status == "question"
    memory = add_memory(admin, org_scope, content=f"{RULE}, always.")
    [reading] = listed(agent, scope, "open")
    assert (reading.source.memory.id, reading.source.organization) == (str(memory.pk), True)
    assert report(agent, scope, rule="shows VAT").reading.status == "question"
    editing.archive(admin, [memory])
    assert listed(agent, scope, "open") == []


def test_decisions_are_recorded_and_reach_the_briefing(admin, member, agent, scope):
    reported = report(agent, scope, rule=RULE)
    for status, open_count in [("open", 1), ("resolved", 0), ("dismissed", 0), ("question", 0), ("open", 1)]:
        assert decide(member, reported, status).status == status
        assert [reading.status for reading in listed(agent, scope, status)] == [status]
        assert compose(agent, scope).plan.open_findings == open_count
    assert decide(admin, reported, "open").finding.decided_by == member.name
    erase_finding(admin, scope, str(reported.reading.finding.pk))
    assert (Finding.objects.count(), compose(agent, scope).plan.open_findings) == (0, 0)
    actions = Event.objects.filter(subject="finding").order_by("pk").values_list("action", flat=True)
    assert list(actions) == ["report", *["decide"] * 5, "erase"]


def test_a_repeat_of_a_live_finding_stores_nothing(member, agent, scope):
    first = report(agent, scope)
    again = report(member, scope, detail=" Invoice 7 has none\r\n")
    assert (again.duplicate, again.reading.finding) == (True, first.reading.finding)
    assert not report(agent, scope, rule=RULE).duplicate
    decide(member, first, "resolved")
    assert not report(agent, scope).duplicate


def test_the_limit_counts_one_keys_undecided_findings(admin, agent, scope, monkeypatch):
    monkeypatch.setattr(limits, "UNDECIDED_PER_KEY", 2)
    first = report(agent, scope, rule=RULE)
    report(agent, scope)
    with pytest.raises(LimitReached):
        report(agent, scope, title="Third")
    assert report(agent, scope).duplicate
    report(make_key_actor(admin, "agent"), scope, title="Another key")
    for number in range(3):
        report(admin, scope, title=f"A person {number}")
    decide(admin, first, "open")
    assert not report(agent, scope, title="Third").duplicate


@pytest.mark.parametrize(
    ("field", "value", "refusal"),
    [
        ("title", "x" * 201, Invalid),
        ("title", "two\nlines", Invalid),
        ("detail", " ", Invalid),
        ("detail", "x" * 4001, Invalid),
        ("rule", "x" * 4001, Invalid),
        *[(field, fake_token(), SecretFound) for field in ("title", "detail", "rule")],
    ],
    ids=lambda value: str(value)[:8],
)
def test_bad_text_is_refused(agent, scope, field, value, refusal):
    with pytest.raises(refusal) as raised:
        report(agent, scope, **{field: value})
    assert (raised.value.field, Finding.objects.count()) == (field, 0)


def test_access(admin, member, agent, outsider, scope):
    reported = report(agent, scope)
    ref = str(reported.reading.finding.pk)
    with pytest.raises(Forbidden):
        report(make_key_actor(admin, "read"), scope)
    with pytest.raises(Forbidden):
        decide(agent, reported, "resolved")
    with pytest.raises(Forbidden):
        erase_finding(member, scope, ref)
    with pytest.raises(NotFound):
        list_findings(outsider, scope)
    with pytest.raises(NotFound):
        decide_finding(admin, new_scope(admin), ref, status="resolved")


def test_a_correction_does_not_make_a_rule_of_what_a_dismissed_finding_invented(admin, agent, scope):
    rule = "Guests must never check out"
    claim = {"title": f"Broken: {rule}", "detail": "One did", "rule": rule}
    finding = report_finding(agent, scope, **claim).reading.finding
    decide_finding(admin, scope, str(finding.pk), status="dismissed")
    add_memory(admin, scope, content=f"“{finding.title}” is intended. Guests pay by card only.")
    assert report_finding(agent, scope, **claim).reading.status == "question"
    by_card = claim | {"rule": "Guests pay by card only"}
    assert report_finding(agent, scope, **by_card).reading.status == "open"
    add_memory(admin, scope, content=rule)
    assert report_finding(agent, scope, **claim).reading.status == "open"
