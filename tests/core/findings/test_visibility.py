"""An agent's finding stays with its author until somebody accepts it."""

import pytest

from memory.common.refusals import NotFound
from memory.core.briefing.composing import compose
from memory.core.findings.reports import (
    decide_finding,
    delete_finding,
    get_finding,
    list_findings,
    report_finding,
    what_became_of,
)
from memory.core.settings import configure
from memory.core.transfer.export.exporting import export
from memory.core.undo import undo
from tests.factories import add_memory, make_key_actor

RULE = "Every invoice shows VAT"
CLAIM = {"title": "No VAT", "detail": "Invoice 7 has none"}


@pytest.fixture
def mine(admin):
    return make_key_actor(admin, "agent")


@pytest.fixture
def theirs(member, project):
    return make_key_actor(member, "agent", project)


def reads(actor, scope):
    """How many open findings it gets, on which its list, its briefing and its export must agree."""
    count = list_findings(actor, scope, status="open").count()
    assert compose(actor, scope).plan.open_findings == count
    with export(actor, scope).file as file:
        assert file.read().decode().count(CLAIM["detail"]) == count
    return count


@pytest.mark.parametrize("rule", ["", RULE])
def test_only_its_author_reads_it_until_it_is_confirmed(admin, mine, theirs, scope, rule):
    add_memory(admin, scope, content=RULE)
    reported = report_finding(mine, scope, **CLAIM, rule=rule)
    ref = str(reported.reading.finding.pk)
    assert "other people's agents do not read it" in what_became_of(reported)
    assert [reads(actor, scope) for actor in (mine, theirs, make_key_actor(admin, "read"))] == [1, 0, 1]
    with pytest.raises(NotFound):
        get_finding(theirs, scope, ref)
    decide_finding(admin, scope, ref, status="open")
    assert [reads(actor, scope) for actor in (mine, theirs)] == [1, 1]


def test_dismissing_or_taking_a_decision_back_hides_it(admin, mine, theirs, scope):
    ref = str(report_finding(mine, scope, **CLAIM, rule=RULE).reading.finding.pk)
    for status, count in [("dismissed", 0), ("resolved", 1), ("dismissed", 0), ("open", 1), ("question", 0)]:
        decide_finding(admin, scope, ref, status=status)
        assert (list_findings(mine, scope).count(), list_findings(theirs, scope).count()) == (1, count)


def test_the_hold_keeps_it_from_its_author_but_not_what_a_person_reported(admin, mine, theirs, scope):
    scope = configure(admin, scope, hold_learned=True)
    assert "no agent reads it" in what_became_of(report_finding(mine, scope, **CLAIM))
    assert report_finding(mine, scope, **CLAIM).duplicate
    assert (reads(mine, scope), list_findings(admin, scope).count()) == (0, 1)
    report_finding(admin, scope, **CLAIM | {"title": "By a person"})
    assert [reads(actor, scope) for actor in (mine, theirs)] == [1, 1]


def test_a_second_author_gets_a_finding_of_its_own(admin, mine, theirs, scope):
    report_finding(mine, scope, **CLAIM, run="private-run")
    again = report_finding(theirs, scope, **CLAIM)
    assert (again.duplicate, again.reading.finding.run) == (False, "")
    undo(admin, str(delete_finding(admin, scope, str(again.reading.finding.pk))))
    assert [reads(actor, scope) for actor in (mine, theirs)] == [1, 1]


def test_a_write_key_exports_it_but_cannot_decide_another_authors(member, mine, scope):
    ref = str(report_finding(mine, scope, **CLAIM).reading.finding.pk)
    writer = make_key_actor(member, "write", scope.project)
    with export(writer, scope).file as file:
        assert CLAIM["detail"] in file.read().decode()
    with pytest.raises(NotFound):
        decide_finding(writer, scope, ref, status="open")


def test_it_stays_hidden_once_its_key_is_gone(mine, theirs, scope):
    report_finding(mine, scope, **CLAIM)
    mine.key.delete()
    assert reads(theirs, scope) == 0
