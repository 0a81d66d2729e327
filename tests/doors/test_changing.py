"""Editing, archiving, restoring and deleting a memory, through every door."""

import pytest

from memory.core import settings
from memory.core.access import project_scope
from memory.core.briefing.composing import compose
from memory.core.memories import editing, reading
from memory.models import Event, Memory
from tests.admin.helpers import stored
from tests.doors.common import FACT
from tests.doors.drivers import Web
from tests.factories import add_many, add_memory, fake_token

NEW = "Deploys run from a release tag."
CHANGES = {
    "edit": lambda driver, memory: driver.edit(memory, content=NEW),
    "archive": lambda driver, memory: driver.archive(memory),
    "restore": lambda driver, memory: driver.restore(memory),
    "delete": lambda driver, memory: driver.delete(memory),
}


@pytest.fixture
def memory(door, admin, scope):
    return add_memory(admin, scope, **FACT)


@pytest.fixture
def archived(admin, memory):
    return editing.archive(admin, [memory]).memory


def briefing(person):
    return compose(person, project_scope(person, "shop")).text


def everything():
    # A driver makes its key when it is first used.
    return list(Memory.objects.order_by("pk").values()), Event.objects.exclude(subject="apikey").count()


def assert_refused(attempt, *statuses, naming=""):
    before = everything()
    reply = attempt()
    assert reply.refuses(*statuses, naming=naming), reply
    assert everything() == before


def test_an_edit_reaches_the_briefing_and_keeps_the_old_text(door, admin, memory):
    assert door(admin).edit(memory, content=NEW, importance="high").accepted

    now = stored(memory)
    assert (now.title, now.content, now.importance, now.version) == (FACT["title"], NEW, "high", 2)
    assert [old.content for old in reading.list_revisions(admin, memory)] == [FACT["content"]]
    assert NEW in briefing(admin)
    assert FACT["content"] not in briefing(admin)


def test_an_edit_that_changes_nothing_makes_no_version(door, admin, memory):
    before = everything()
    assert door(admin).edit(memory, content=FACT["content"]).accepted
    assert everything() == before


def test_an_edit_from_an_older_version_is_refused(door, admin, memory):
    editing.edit_memory(admin, memory, content="Deploys are paused.")
    assert_refused(lambda: door(admin).edit(memory, content=NEW, version=1), 409, naming="version 2")


def test_an_edit_into_a_repeat_is_refused(door, admin, scope, memory):
    other = add_memory(admin, scope, **FACT | {"content": NEW})
    assert_refused(lambda: door(admin).edit(memory, content=NEW), 409, naming=other.short_id)


def test_an_edit_with_a_secret_is_refused(door, admin, memory):
    content = f"Use this:\n{fake_token()}"
    assert_refused(lambda: door(admin).edit(memory, content=content), 400, naming="GitHub token on line 2")


def test_archiving_and_restoring_twice_each_happen_once(door, admin, memory):
    driver = door(admin)
    for change, status in [(driver.archive, "archived"), (driver.restore, "active")]:
        assert change(memory).accepted
        once = everything()
        assert change(memory).accepted
        assert everything() == once
        assert (stored(memory).status, stored(memory).version) == (status, 1)
        assert (FACT["content"] in briefing(admin)) == (status == "active")


def test_a_restore_into_full_slots_prunes_and_says_what(door, admin, scope, archived):
    settings.configure(admin, scope, max_memories=10)
    oldest = add_many(admin, scope, 10, "low")[-1]

    reply = door(admin).restore(archived)

    assert reply.accepted
    assert oldest.title in reply.text or oldest.short_id in reply.text
    assert list(reading.list_memories(admin, scope, status="archived")) == [oldest]


def test_a_restore_is_refused_when_nothing_gives_way(door, admin, scope, archived):
    settings.configure(admin, scope, max_memories=10)
    add_many(admin, scope, 10, "high")
    assert_refused(lambda: door(admin).restore(archived), 409, naming="All 10 slots")


def test_a_restore_into_a_repeat_is_refused(door, admin, scope, archived):
    twin = add_memory(admin, scope, **FACT)
    assert_refused(lambda: door(admin).restore(archived), 409, naming=twin.short_id)


def test_a_deleted_memory_waits_in_the_trash(door, admin, scope, memory):
    assert door(admin).delete(memory).accepted
    assert list(reading.list_trash(admin, scope)) == [memory]
    assert FACT["content"] not in briefing(admin)


def test_only_a_person_restores_from_the_trash(door, admin, memory):
    editing.delete(admin, [memory])
    driver = door(admin)
    if isinstance(driver, Web):
        assert driver.restore(memory).accepted
        assert stored(memory).status == "active"
    else:
        assert_refused(lambda: driver.restore(memory), 404)


@pytest.mark.parametrize("change", CHANGES)
def test_an_outsider_changes_nothing(door, outsider, memory, change):
    assert_refused(lambda: CHANGES[change](door(outsider), memory), 404)


@pytest.mark.parametrize("change", CHANGES)
def test_a_member_may_not_change_the_organizations(door, admin, member, scope, org_scope, change):
    shared = add_memory(admin, org_scope, **FACT)
    assert_refused(lambda: CHANGES[change](door(member), shared), 403, naming="admin")


@pytest.mark.parametrize("place", ["scope", "org_scope"])
def test_each_event_names_the_action_and_the_door(door, request, admin, place):
    memory = add_memory(admin, request.getfixturevalue(place), **FACT)
    driver = door(admin)
    for change in CHANGES.values():
        assert change(driver, memory).accepted
    events = Event.objects.filter(before__isnull=False).order_by("pk").values_list("action", "door")
    assert list(events) == [(action, type(driver).__name__.lower()) for action in CHANGES]
