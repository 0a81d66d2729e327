"""Rows that are inserted without the ORM."""

import copy
import uuid

import pytest
from django.utils import timezone

from memory.core.memories import records
from memory.database.direct_sql import insert
from memory.models import Memory


def memories_of(scope, count):
    def memory(number):
        fields = {"title": f"It's 100% {number}", "content": "Grüße %s ?", "category": "project"}
        if number % 2:
            fields |= {"paths": ["a/**"], "origin": {"file": "ü.md"}, "expires_at": timezone.now()}
        return records.draft(scope, importance="low", **fields)

    return [memory(number) for number in range(count)]


@pytest.mark.parametrize("count", [0, 1, 500])
def test_rows_are_stored_as_the_orm_stores_them(scope, count):
    ours = memories_of(scope, count)
    theirs = [copy.copy(memory) for memory in ours]
    for memory in theirs:
        memory.pk = uuid.uuid4()
    insert(Memory, ours)
    Memory.objects.bulk_create(theirs)
    stored = {row.pop("id"): row for row in Memory.objects.values()}
    assert len(stored) == 2 * count
    assert [stored[memory.pk] for memory in ours] == [stored[memory.pk] for memory in theirs]
    # An empty origin must be SQL's NULL, and not JSON's.
    assert Memory.objects.filter(origin__isnull=False).count() == count // 2 * 2


def test_saving_an_inserted_row_updates_it(scope):
    [memory] = memories_of(scope, 1)
    insert(Memory, [memory])
    memory.title = "Changed"
    memory.save()
    assert Memory.objects.get().title == "Changed"
