from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memory.core.memories import editing, notes
from memory.models import Memory
from tests.admin.helpers import LIST, listed
from tests.factories import add_many, add_memory


def test_search_ignores_case_and_accents_in_any_script(client, admin, scope):
    add_memory(admin, scope, title="École", content="Привет Straße 数据 100%")
    add_memory(admin, scope)
    for query in ("ecole", "ПРИВЕТ", "STRASSE", "数据", "%"):
        assert listed(client, q=query) == ["École"]


def test_filters(client, admin, agent, scope, org_scope):
    old = add_memory(admin, scope, title="old", category="infra", importance="high")
    Memory.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=100))
    add_memory(admin, org_scope, title="shared")
    notes.remember(agent, scope, content="note")
    editing.archive(admin, [add_memory(admin, scope, title="shelved")])
    editing.delete(admin, [add_memory(admin, scope, title="gone")])
    assert listed(client) == ["shelved", "note", "shared", "old"]
    assert listed(client, project="shop") == ["shelved", "note", "old"]
    assert listed(client, scope="organization") == ["shared"]
    assert listed(client, category="infra") == listed(client, importance="high") == ["old"]
    assert listed(client, source="learned") == ["note"]
    assert listed(client, status="archived") == ["shelved"]
    assert listed(client, status="trashed") == ["gone"]
    assert listed(client, age="over-90") == ["old"]
    assert listed(client, age="under-7", status="active", scope="project") == ["note"]
    assert listed(client, o="-5") == ["old", "shelved", "shared", "note"]


def test_more_rows_take_no_more_queries(client, admin, scope, org_scope):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            client.get(LIST)
        return len(captured)

    add_memory(admin, scope)
    few = queries()
    add_many(admin, scope, 40)
    add_many(admin, org_scope, 40)
    assert queries() == few
    assert len(listed(client)) == len(listed(client, p="99")) == 50


def test_bad_query_strings_name_the_cause(client, scope):
    causes = {
        "q=%00": "NUL",
        "q=" + "x" * 4001: "the limit is 4,000",
        "project=%00": "project filter",
        "age=-1": "age filter",
        "key__token_hash__startswith=a": "no filter named",
        "_to_field=x": "no filter named",
        "%00=1": "no filter named",
    }
    for query, cause in causes.items():
        response = client.get(f"{LIST}?{query}")
        assert (response.status_code, cause in response.text) == (400, True), query


def test_odd_paging_and_ordering_are_ignored(client, admin, scope):
    add_many(admin, scope, 51)
    for query in (
        "p=x",
        "p=-1",
        "p=" + "9" * 30,
        "o=x",
        "o=0",
        "o=2",
        "o=99.-.--1",
        "o=%00",
        "all=",
        "status=",
    ):
        assert client.get(f"{LIST}?{query}").status_code == 200, query
    for back in ("%00", "%0d%0ax=1", "//[", "a=%ff"):
        assert client.get(f"{LIST}add/?_changelist_filters={back}").status_code == 200, back


@pytest.mark.parametrize("ref", ["nope", "%00", "0" * 32])
def test_a_malformed_id_is_not_found(client, ref):
    for page in ("change", "history", "delete"):
        assert client.get(f"{LIST}{ref}/{page}/").status_code == 404
    assert client.post(LIST, {"action": "archive", "index": 0, "_selected_action": ref}).status_code == 404
