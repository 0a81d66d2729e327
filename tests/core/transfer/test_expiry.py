import pytest

from memory.common.expiry import written
from memory.core.briefing.composing import compose
from memory.core.memories.editing import edit_memory
from memory.core.transfer.importing import imports
from memory.core.undo import undo_import
from tests.clock import DAY, END, LATER_DAY, move_clock
from tests.core.transfer.helpers import bring, exported
from tests.factories import add_memory, new_scope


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


@pytest.mark.parametrize("expiry", ["soon", 1_900_000_000])
def test_an_expiry_that_is_no_date_is_named_and_the_row_arrives(admin, scope, expiry):
    result = bring(admin, scope, [{"memory": "A trial runs"}, {"memory": "B is on leave", "expires": expiry}])
    assert held(scope) == [("", None)] * 2
    assert any("will not expire: 1" in warning and "record 2" in warning for warning in result.warnings)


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
