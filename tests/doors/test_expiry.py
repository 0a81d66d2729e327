"""A memory's expiry, through every door."""

from memory.common.expiry import written
from memory.core.memories import reading
from memory.models import Memory
from tests.admin.helpers import stored
from tests.clock import DAY, END, LATER_DAY, move_clock
from tests.doors.common import FACT
from tests.factories import add_memory


def test_an_expiry_is_set_kept_changed_and_cleared(door, admin, scope):
    driver = door(admin)
    assert driver.add(scope, **FACT, expires_at=DAY).accepted
    memory, noon = Memory.objects.get(), f"{LATER_DAY}T12:00Z"
    assert memory.expires_at == END
    for change, then in [
        ({"title": "New"}, DAY),
        ({"expires_at": noon}, noon),
        ({"expires_at": "never"}, "never"),
    ]:
        assert driver.edit(stored(memory), **change).accepted
        assert written(stored(memory).expires_at) == then
    assert [written(old.expires_at) for old in reading.list_revisions(admin, memory)] == [noon, DAY, DAY]


def test_a_bad_expiry_is_refused(door, admin, scope):
    memory, driver = add_memory(admin, scope), door(admin)
    for given, cause in [("2020-01-01", "has passed"), (f"{DAY}T12:00", "no time zone"), ("soon", "a date")]:
        assert driver.add(scope, **FACT, expires_at=given).refuses(400, naming=cause)
        assert driver.edit(memory, expires_at=given).refuses(400, naming=cause)
    assert list(Memory.objects.values_list("expires_at", flat=True)) == [None]


def test_restoring_removes_an_expiry_that_has_passed(door, admin, scope, monkeypatch):
    memory, driver = add_memory(admin, scope, expires_at=DAY), door(admin)
    move_clock(monkeypatch)
    add_memory(admin, scope)
    assert "now has no expiry" in driver.restore(memory).text
    assert (stored(memory).status, stored(memory).expires_at) == ("active", None)
