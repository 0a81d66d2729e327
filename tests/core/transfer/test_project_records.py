"""Superlog's lists mix a project's memories with the organization's, whose `projectId` is null."""

import pytest

from memory.common.refusals import Invalid
from memory.core.transfer.importing.imports import Choice
from tests.core.transfer.helpers import bring

RECORDS = [
    {"title": "Reviews", "body": "Two people review each change", "projectId": None},
    {"title": "Shop", "body": "Deploy on Mondays", "projectId": "shop"},
    {"title": "Blog", "body": "Posts are written in Markdown", "projectId": "blog"},
]


def test_a_projects_record_does_not_become_the_organizations(admin, org_scope):
    with pytest.raises(Invalid, match="record 2: this record has a projectId"):
        bring(admin, org_scope, RECORDS[:2])
    bring(admin, org_scope, RECORDS[:2], choices={1: Choice("skip")})
    assert org_scope.memories.get().title == "Reviews"


def test_a_project_takes_the_records_of_one_project(admin, scope):
    with pytest.raises(Invalid, match="record 3: this record has a projectId"):
        bring(admin, scope, RECORDS)
    assert len(bring(admin, scope, RECORDS[:2]).created) == 2
