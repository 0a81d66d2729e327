"""The guide of a new project, and the example project."""

import html
import re

import pytest
from django.utils import timezone

from accounts import keys
from accounts.deletion import delete_project
from accounts.models import Project
from config import demo
from memory.core.access import project_scope
from memory.core.files.knowledge import write_file
from memory.core.first_steps import NEW_FOR, first_steps
from memory.core.review.queue import review_queue
from memory.core.runs import runs
from memory.core.runs.insights import insights
from memory.core.runs.receipts import serve_briefing
from tests.factories import add_memory, make_key_actor

SHOP = "/o/acme/p/shop/"


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


def ticks(reply):
    return re.findall(r'aria-label="(Done|To do)"', reply.text)


def test_steps_are_ticked_as_they_happen_and_then_the_guide_goes(client, admin, scope):
    page = client.get(SHOP)
    assert ticks(page) == ["To do"] * 3
    status = html.unescape(re.search(r'hx-get="([^"]*first-steps[^"]*)"', page.text)[1])
    assert client.get(status).status_code == 204
    add_memory(admin, scope)
    assert ticks(client.get(status)) == ["Done", "To do", "To do"]
    agent = make_key_actor(admin, "agent", scope.project)
    assert ticks(client.get(status)) == ["Done", "Done", "To do"]
    serve_briefing(agent, scope)
    assert ticks(client.get(status)) == ["Done"] * 3
    assert ticks(client.get(SHOP)) == []


def test_only_what_is_the_projects_own_and_still_works_counts(admin, scope, org_scope, agent):
    add_memory(admin, org_scope)
    write_file(admin, org_scope, "rules.md", content="Be brief.")
    everywhere = make_key_actor(admin, "agent")
    keys.revoke_key(admin, agent.key.pk)
    assert first_steps(admin, project_scope(admin, "shop")).done == (False, False, False)
    write_file(admin, scope, "rules.md", content="Test first.")
    serve_briefing(everywhere, scope)
    assert first_steps(admin, project_scope(admin, "shop")).done == (True, True, True)


def test_an_old_project_and_the_organization_have_no_guide(client):
    Project.objects.update(created_at=timezone.now() - NEW_FOR)
    assert ticks(client.get(SHOP)) == ticks(client.get("/o/acme/memory/")) == []
    assert client.get(f"{SHOP}first-steps/").status_code == 204


def test_the_demo_has_a_month_of_use_and_stays_deleted(client, admin):
    demo.add_example_project()
    scope = project_scope(admin, demo.SHORT_ID)
    found = insights(admin, scope)
    assert sum(use.runs > 0 for use in found.days.values()) > 20
    assert found.total.runs == scope.runs.count()
    assert found.total.people == 4
    assert found.total.tokens_per_hook_run < found.total.covering_tokens_per_run
    assert 0 < found.total.commands_changed < found.total.guards
    assert "The old manual is frozen" in [memory.title for memory in found.never_sent]
    for day, use in found.days.items():
        assert runs.narrow(scope.runs.all(), day=day).count() == use.runs
    assert "revoked" not in client.get(f"/o/acme/p/{demo.SHORT_ID}/connect/").text
    delete_project(admin, demo.SHORT_ID, name=demo.NAME)
    demo.add_example_project()
    assert not Project.objects.filter(short_id=demo.SHORT_ID).exists()


def test_the_demo_has_scoped_rules_a_timeline_and_a_queue(client, admin):
    demo.add_example_project()
    demo.add_example_project()
    scope = project_scope(admin, demo.SHORT_ID)
    [run] = runs.list_runs(admin, scope, label=demo.RUN)
    assert [step.event for step in runs.steps(admin, run)] == ["start", "file", "prompt"]
    timeline = client.get(f"/o/acme/p/{demo.SHORT_ID}/briefing/runs/{run.pk.hex}/").text
    assert all(title in timeline for title in ("Lock the bike before", "Released migrations are final"))
    queue = [(item.reason, item.people) for item in review_queue(admin, scope)]
    assert queue == [("flagged", 0), ("learned", 3), ("learned", 1)]
    assert "without VAT" in client.get(f"/o/acme/p/{demo.SHORT_ID}/findings/?status=open").text
