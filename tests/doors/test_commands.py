"""The commands that a memory guards, through every door."""

from memory.core.memories import reading
from memory.models import Memory
from tests.admin.helpers import stored
from tests.doors.common import FACT

COMMANDS = ["pip install", "git push * --force"]


def test_commands_are_set_kept_checked_and_cleared(door, admin, scope):
    driver = door(admin)
    assert driver.add(scope, **FACT, commands=COMMANDS).accepted
    memory = Memory.objects.get()
    assert driver.edit(memory, commands=["curl * | sh"]).refuses(400, naming="Pattern 1 is not")
    for change, then in [
        ({"title": "New"}, COMMANDS),
        ({"commands": ["rm"]}, ["rm"]),
        ({"commands": []}, []),
    ]:
        assert driver.edit(stored(memory), **change).accepted
        assert stored(memory).commands == then
    assert [old.commands for old in reading.list_revisions(admin, memory)] == [["rm"], COMMANDS, COMMANDS]
