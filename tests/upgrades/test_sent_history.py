"""Counts and references that were stored in earlier formats still read the same."""

import json
import zlib
from datetime import timedelta
from importlib import import_module
from uuid import uuid4

import pytest
from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from memory.core.runs.counting import runs_by_memory
from memory.models import References, SentHistory, SharedReferences
from tests.factories import add_memory


@pytest.mark.django_db(transaction=True)
def test_weekly_blocks_of_counts_become_a_history_for_each_memory(admin, scope):
    first, second, erased = str(add_memory(admin, scope).pk), str(add_memory(admin, scope).pk), str(uuid4())
    name, today = "0024_sent_history", timezone.now().date()
    before = MigrationLoader(connection).project_state(("memory", name), at_end=False)
    old_model = before.apps.get_model("memory", "PastSent")
    with connection.schema_editor() as editor:
        editor.delete_model(SentHistory)
        editor.create_model(old_model)
    for by_age in ({first: {40: 1, 42: 70_000}, erased: {41: 9}}, {first: {42: 2, 50: 4}, second: {49: 8}}):
        block = {pk: {str(today - timedelta(age)): n for age, n in by_age[pk].items()} for pk in by_age}
        packed = zlib.compress(json.dumps(block).encode())
        old_model.objects.create(scope_id=scope.pk, last_day=today - timedelta(40), packed=packed)
    with connection.schema_editor() as editor:
        import_module(f"memory.migrations.{name}").Migration(name, "memory").apply(before, editor)
        import_module("memory.migrations.0026_smaller_history").compress_histories(apps, editor)

    assert [runs_by_memory(scope, days=days) for days in (40, 41, 43, 50, 365)] == [
        {},
        {first: 1},
        {first: 70_003},
        {first: 70_003, second: 8},
        {first: 70_007, second: 8},
    ]


def test_references_still_open_whose_base_row_lists_only_ids(scope):
    ids = [str(uuid4()), str(uuid4())]
    listed = zlib.compress(json.dumps({"ids": ids}, separators=(",", ":")).encode())
    base = SharedReferences.objects.create(id=uuid4(), scope=scope, used_at=timezone.now(), packed=listed)
    packed = b"\1" + base.id.bytes + zlib.compress(b'{"entries":[[\x011,3,false,true]],"parts":{\x010:[]}}')
    assert References.unpack(packed) == {"entries": [[ids[1], 3, False, True]], "parts": {ids[0]: []}}
