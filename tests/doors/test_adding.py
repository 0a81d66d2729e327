"""Adding a memory, through every door."""

import pytest

from memory.core import settings
from memory.core.memories import reading
from memory.models import Event, Memory
from tests.doors.common import FACT
from tests.factories import add_many, add_memory, fake_token


def assert_refused(reply, *statuses, naming=""):
    assert reply.refuses(*statuses, naming=naming), reply
    assert not Memory.objects.filter(title=FACT["title"]).exists()


@pytest.mark.parametrize(
    ("held", "new", "prunes"),
    [
        ("low", "low", True),
        ("low", "medium", True),
        ("low", "high", True),
        ("medium", "low", False),
        ("medium", "medium", True),
        ("medium", "high", True),
        ("high", "low", False),
        ("high", "medium", False),
        ("high", "high", False),
    ],
)
def test_the_pruning_table(door, admin, scope, held, new, prunes):
    settings.configure(admin, scope, max_memories=10)
    add_many(admin, scope, 8, "high")
    _, oldest = add_many(admin, scope, 2, held)

    reply = door(admin).add(scope, **FACT | {"importance": new})

    assert reading.list_memories(admin, scope).count() == 10
    assert list(reading.list_memories(admin, scope, status="archived")) == ([oldest] if prunes else [])
    if prunes:
        assert reply.accepted
        assert oldest.title in reply.text or oldest.short_id in reply.text
    else:
        assert_refused(reply, 409, naming="All 10 slots")


def test_a_repeat_stores_nothing_and_raises_the_importance(door, admin, scope):
    first = add_memory(admin, scope, **FACT)
    again = FACT | {"title": "DEPLOYS", "content": "Deploys  run\nfrom main.", "importance": "high"}
    assert door(admin).add(scope, **again).accepted
    assert list(Memory.objects.values_list("pk", "importance")) == [(first.pk, "high")]


def test_a_secret_is_refused_by_kind_and_line(door, admin, scope):
    reply = door(admin).add(scope, **FACT | {"content": f"Use this:\n{fake_token()}"})
    assert_refused(reply, 400, naming="GitHub token on line 2")


def test_an_outsider_finds_nothing(door, outsider, scope):
    # In the admin, a foreign project is a choice that the form does not have.
    assert_refused(door(outsider).add(scope, **FACT), 404, 400)


def test_a_member_may_not_write_for_the_organization(door, member, scope, org_scope):
    assert_refused(door(member).add(org_scope, **FACT), 403, naming="admin")


def test_the_event_names_the_door(door, admin, scope):
    driver = door(admin)
    assert driver.add(scope, **FACT).accepted
    assert Event.objects.get(subject="memory").door == type(driver).__name__.lower()
