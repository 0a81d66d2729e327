"""Findings and code maps that were deleted before the upgrade can still be brought back after it."""

from datetime import datetime
from uuid import uuid4

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from memory.core.files import code_maps
from memory.core.findings import reports
from memory.core.undo import undo
from memory.models import CodeMap, Finding

MAP = {"routes": [], "models": [], "components": [], "warnings": []}


@pytest.mark.django_db(transaction=True)
def test_what_was_deleted_stays_deleted_until_it_is_undone(admin, agent, scope):
    finding = reports.report_finding(agent, scope, title="No cart", detail="After a login").reading.finding
    for repo in ("web", "api"):
        code_maps.put_map(admin, scope, repo, MAP)
    expected = {**Finding.objects.values().get(), "key_id": None}, CodeMap.objects.values().get(repo="web")
    batches = [reports.delete_finding(admin, scope, str(finding.pk))]
    batches += [code_maps.delete_map(admin, scope, repo) for repo in ("web", "api")]
    rows = [*Finding.with_trash.values(), *(CodeMap.with_trash.values().get(repo=r) for r in ("web", "api"))]
    # The key that reported the finding has been deleted since.
    rows[0]["key_id"] = uuid4()
    for model in (Finding, CodeMap):
        model.with_trash.all().delete()
    code_maps.put_map(admin, scope, "api", MAP)

    loader = MigrationLoader(connection)
    [node] = [node for node in loader.graph.nodes if node[1].endswith("_one_trash")]
    migration, before = loader.graph.nodes[node], loader.project_state(node, at_end=False)
    with connection.schema_editor() as editor:
        migration.unapply(before.clone(), editor)
    for subject, batch, row in zip(("finding", "codemap", "codemap"), batches, rows, strict=True):
        deleted_at = row.pop("trashed_at")
        values = {name: v.isoformat() if isinstance(v, datetime) else v for name, v in row.items()}
        before.apps.get_model("memory", "Deleted").objects.create(
            id=row["id"],
            scope_id=scope.pk,
            batch=batch,
            subject=subject,
            values=values,
            deleted_at=deleted_at,
        )
    with connection.schema_editor() as editor:
        migration.apply(before, editor)

    assert not reports.list_findings(admin, scope)
    assert [found.repo for found in code_maps.list_maps(admin, scope)] == ["api"]
    undone = [undo(admin, str(batch)) for batch in batches]
    assert [(each.reversed, each.spared) for each in undone] == [(1, []), (1, []), (0, ["the code map api"])]
    assert (Finding.objects.values().get(), CodeMap.objects.values().get(repo="web")) == expected
