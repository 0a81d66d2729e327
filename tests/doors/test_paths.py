"""Where a memory applies, through every door."""

import pytest

from memory.core.memories import reading
from memory.models import Memory
from tests.admin.helpers import stored
from tests.doors.common import FACT
from tests.factories import add_memory, fake_token

PATHS = ["web/**/*.{ts,vue}", "!web/gen/"]


def test_paths_are_set_kept_changed_and_cleared(door, admin, scope):
    driver = door(admin)
    assert driver.add(scope, **FACT, paths=PATHS).accepted
    memory = Memory.objects.get()
    for change, then in [({"title": "New"}, PATHS), ({"paths": ["a b/"]}, ["a b/"]), ({"paths": []}, [])]:
        assert driver.edit(stored(memory), **change).accepted
        assert stored(memory).paths == then
    assert [old.paths for old in reading.list_revisions(admin, memory)] == [["a b/"], PATHS, PATHS]


@pytest.mark.parametrize(
    ("paths", "cause"),
    [
        (["../other"], "checkout's root"),
        (["web/", fake_token()], "GitHub token on line 2 of the paths"),
        ([f"{n}/" for n in range(21)], "the limit is 20"),
    ],
    ids=["outside", "secret", "many"],
)
def test_bad_paths_are_refused(door, admin, scope, paths, cause):
    memory = add_memory(admin, scope)
    driver = door(admin)
    assert driver.add(scope, **FACT, paths=paths).refuses(400, naming=cause)
    assert driver.edit(memory, paths=paths).refuses(400, naming=cause)
    assert list(Memory.objects.values_list("paths", flat=True)) == [[]]
