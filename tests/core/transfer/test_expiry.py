import pytest

from memory.common.expiry import written
from memory.common.refusals import Invalid
from memory.core.briefing.composing import compose
from memory.core.memories.editing import edit_memory
from memory.core.transfer.importing import imports
from memory.core.undo import undo_import
from tests.clock import DAY, END, LATER_DAY, move_clock
from tests.core.transfer.helpers import bring, exported
from tests.factories import add_memory, new_scope
from tests.formats.helpers import read_file


def held(scope):
    return list(scope.memories.order_by("content").values_list("archive_reason", "expires_at"))


@pytest.mark.parametrize("format", ["json", "csv"])
def test_an_export_carries_it_and_one_that_has_passed_arrives_archived(admin, scope, monkeypatch, format):
    add_memory(admin, scope, content="A", expires_at=DAY)
    add_memory(admin, scope, content="B")
    request = imports.ImportRequest([imports.Upload(f"shop.{format}", exported(admin, scope, format))])
    for reason in ("", "expired"):
        imports.run_import(admin, target := new_scope(admin), request)
        assert held(target) == [(reason, END), ("", None)]
        move_clock(monkeypatch)


def test_a_mem0_record_keeps_its_own(admin, scope):
    records = [
        {"memory": "A trial runs", "expiration_date": DAY},
        {"memory": "B is on leave", "metadata": {"expiration_date": "2020-01-01"}},
        {"memory": "C likes tea", "expiration_date": None, "metadata": None},
    ]
    bring(admin, scope, {"results": records})
    assert [reason for reason, _ in held(scope)] == ["", "expired", ""]


def test_importing_again_updates_it_unless_it_was_edited_here(admin, scope):
    def expiry_after_importing(day):
        result = bring(admin, scope, [{"memory": "Deploys are frozen", "expires": day}])
        return result, written(scope.memories.get().expires_at)

    expiry_after_importing(None)
    for day in (LATER_DAY, DAY, LATER_DAY):
        result, expiry = expiry_after_importing(day)
        assert (len(result.updated), result.warnings, expiry) == (1, [], day)
    undo_import(admin, scope, str(result.batch))
    assert written(scope.memories.get().expires_at) == DAY
    assert expiry_after_importing(LATER_DAY)[1] == LATER_DAY
    assert expiry_after_importing(LATER_DAY)[0].updated == []

    edit_memory(admin, scope.memories.get(), expires_at="never")
    result, expiry = expiry_after_importing(LATER_DAY)
    assert (expiry, "keeps another expiry: 1" in result.warnings[0]) == ("never", True)


@pytest.mark.parametrize("expiry", ["soon", 1_900_000_000, "1901011200000", "31.02.2041", "14/03/41"])
def test_an_expiry_that_is_no_date_is_refused_by_name(admin, scope, expiry):
    with pytest.raises(Invalid, match="record 2: expires "):
        bring(admin, scope, [{"memory": "A trial runs"}, {"memory": "B is on leave", "expires": expiry}])
    assert held(scope) == []


def test_a_date_with_two_meanings_is_refused_with_both(admin, scope):
    with pytest.raises(Invalid, match="“03/04/2041” could be 2041-03-04 or 2041-04-03"):
        bring(admin, scope, [{"memory": "A trial runs", "expires": "03/04/2041"}])


@pytest.mark.parametrize("column", ["expiresAt", "Expires at", "Expiry date", "Valid until"])
def test_every_spelling_with_one_meaning_is_read(column):
    days = ["14.03.2041", "3/14/2041", "2041/3/14", "14-Mar-2041", "March 14, 2041", "20410314"]
    times = ["14.03.2041 17:00", "3/14/2041 5:00 PM", "2041-03-14 17:00:00 UTC", "2041-03-14T19:00+02:00"]
    table = f"title;content;{column}\n" + "".join(f"A;B;{text}\n" for text in days + times)
    read = [written(draft.expires_at) for draft in read_file("a.csv", table.encode()).drafts]
    assert read == ["2041-03-14"] * len(days) + ["2041-03-14T17:00Z"] * len(times)


def test_a_records_time_with_no_zone_is_in_utc(admin, scope):
    bring(admin, scope, [{"memory": "A trial runs", "expiration_date": f"{DAY}T23:59:59.999123"}])
    assert held(scope) == [("", END)]


def test_importing_again_with_a_date_that_has_passed_ends_the_memory(admin, scope):
    bring(admin, scope, [{"memory": "Deploys are frozen", "expires": DAY}])
    ended = [{"memory": "Deploys are frozen", "expires": "2020-01-01"}]
    assert len(bring(admin, scope, ended).updated) == 1
    assert "frozen" not in compose(admin, scope).text
    again = bring(admin, scope, ended)
    assert (again.created, again.updated, again.warnings) == ([], [], [])
    assert [reason for reason, _ in held(scope)] == ["expired"]
