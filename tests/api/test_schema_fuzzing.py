"""Schemathesis makes requests, valid and invalid, from the published schema, and holds each reply to it."""

import os
from collections import defaultdict

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.access import world
from tests.factories import make_token

EXAMPLES = int(os.environ.get("SCHEMA_EXAMPLES", "5"))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
HARD_TO_SATISFY = {
    "POST /api/v1/projects/{project}/documents",
    "POST /api/v1/projects/{project}/import",
    "POST /api/v1/organization/import",
    "PUT /api/v1/projects/{project}/code/{repo}",
}
# The object that `{id}` names, by the segment before it.
ID_AFTER = {"memories": "memory", "findings": "finding", "receipts": "receipt", "imports": "import"}


@pytest.fixture
def ids(admin, member, project):
    return world.build(admin, member, project)


@pytest.fixture
def schema(ids, settings):
    """As under Django's test client, a request leaves the test's connection open."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    settings.RATE_LIMIT = 0
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", WSGIHandler())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def _real_parameters(operation, ids):
    own = ids["organization" if "/organization" in operation.path else "project"]
    kind = operation.path.partition("/{id}")[0].rpartition("/")[2]
    values = {
        "project": own["project"],
        "id": own.get(ID_AFTER.get(kind)),
        "path": "imported/spec.md" if operation.method.upper() == "PATCH" else "rules.md",
        "repo": "web",
    }
    return {name: str(value) for name, value in values.items() if f"{{{name}}}" in operation.path}


def test_generated_requests_get_no_server_error_and_no_reply_outside_the_schema(schema, ids, admin):
    headers = {"Authorization": f"Bearer {make_token(admin)}"}
    statuses = defaultdict(set)

    def fuzz(operation, strategy):
        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(strategy)
        def send(case):
            with world.undone_afterwards():
                reply = case.call(headers=headers)
            statuses[operation.label].add(reply.status_code)
            case.validate_response(reply, checks=CHECKS)

        send()

    for operation in (result.ok() for result in schema.get_all_operations()):
        real = _real_parameters(operation, ids)
        fuzz(operation, operation.as_strategy(path_parameters=real))
        if operation.body or operation.query:
            fuzz(operation, operation.as_strategy(GenerationMode.NEGATIVE, path_parameters=real))
        if real.keys() - {"project"}:
            in_project = {name: value for name, value in real.items() if name == "project"}
            fuzz(operation, operation.as_strategy(path_parameters=in_project))

    never_served = {label: seen for label, seen in statuses.items() if min(seen) >= 300}
    assert statuses
    # Random bytes are seldom a file that can be read, and a random object is seldom a code map.
    assert never_served.keys() <= HARD_TO_SATISFY
    assert not [label for label, seen in never_served.items() if 404 in seen and 400 not in seen]
