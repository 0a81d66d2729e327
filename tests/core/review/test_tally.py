from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.deletion import delete_project
from accounts.models import Project
from memory.core import settings, undo
from memory.core.access import with_inherited
from memory.core.memories import editing, notes
from memory.core.review.decisions import decide
from memory.core.review.items import Verdict
from memory.core.review.queue import organization_queue
from memory.core.review.tally import organization_tally
from memory.core.snapshot.current import current_snapshot
from memory.models import Scope
from tests.factories import ProjectFactory, add_memory, make_key_actor, new_scope
from tests.review_items import raise_one_of_each, tally_is_the_queue


@pytest.fixture
def wait(monkeypatch):
    def days(count):
        later = timezone.now() + timedelta(days=count, seconds=1)
        monkeypatch.setattr(timezone, "now", lambda: later)

    return days


def add_conflict(actor, one, other):
    return [
        add_memory(actor, one, title="Login", content="Login is at /login"),
        add_memory(actor, other, title="Login", content="Login is at /signin"),
    ]


def test_it_follows_each_decision_and_its_undo(admin, agent, scope):
    assert tally_is_the_queue(admin) == 0
    raise_one_of_each(admin, agent, scope)
    for place in range(6):
        assert tally_is_the_queue(admin) == 6
        entry = organization_queue(admin)[place]
        outcome = decide(
            admin, [entry], Verdict.KEEP if Verdict.KEEP in entry[1].verdicts else Verdict.ARCHIVE
        )
        assert tally_is_the_queue(admin) == 5
        undo.undo(admin, str(outcome.batch))


def test_it_follows_the_organizations_memories_and_a_deleted_project(admin, scope, org_scope):
    add_memory(admin, scope, title="Login", content="Login is at /login")
    assert tally_is_the_queue(admin) == 0
    add_memory(admin, org_scope, title="Login", content="Login is at /signin")
    assert tally_is_the_queue(admin) == 1
    delete_project(admin, scope.project.short_id, name=scope.project.name)
    assert tally_is_the_queue(admin) == 0


def test_it_follows_a_decision_that_is_undone_in_another_project(admin, scope):
    both = add_conflict(admin, scope, scope)
    outcome = decide(admin, organization_queue(admin), Verdict.KEEP)
    editing.move(admin, both, new_scope(admin))
    assert tally_is_the_queue(admin) == 0
    undo.undo(admin, str(outcome.batch))
    assert tally_is_the_queue(admin) == 1


def test_it_follows_the_clock_and_the_review_period(admin, scope, wait):
    first, _ = add_conflict(admin, scope, scope)
    editing.edit_memory(admin, first, expires_at=(timezone.now() + timedelta(days=5)).isoformat())
    assert tally_is_the_queue(admin) == 1
    wait(5)
    assert len(organization_tally(admin).lines) == tally_is_the_queue(admin) == 0
    wait(85)
    assert tally_is_the_queue(admin) == 1
    decide(admin, organization_queue(admin), Verdict.KEEP)
    assert tally_is_the_queue(admin) == 0
    wait(90)
    assert tally_is_the_queue(admin) == 1
    settings.configure(admin, scope, review_after_days=365)
    assert tally_is_the_queue(admin) == 0


def test_a_confirmed_note_moves_up(admin, agent, scope):
    for content in ("The cache is Redis", "Invoices are mailed on Fridays"):
        notes.remember(agent, scope, content=content, run="one")
    first, second = organization_tally(admin).lines
    notes.remember(make_key_actor(admin, name="Other"), scope, content=content, run="two")
    assert organization_tally(admin).lines == [second, first]


def test_a_key_for_one_project_counts_no_other(admin, scope):
    other = new_scope(admin)
    add_conflict(admin, other, other)
    assert tally_is_the_queue(admin) == 1
    assert tally_is_the_queue(make_key_actor(admin, project=scope.project)) == 0


@pytest.mark.parametrize("page", ["", "projects/waiting/", "review/count/", "review/?reason=conflict"])
def test_a_pages_queries_do_not_grow_with_the_projects(client, admin, agent, scope, page):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert client.get(f"/o/acme/{page}").status_code == 200
        return len(made)

    client.force_login(admin.user)
    add_conflict(admin, scope, scope)
    counts = []
    for more in (2, 6):
        for _ in range(more):
            notes.remember(admin, new_scope(admin), content="The cache is Redis")
        queries()
        unchanged = queries()
        add_memory(admin, scope)
        counts.append((unchanged, queries()))
    assert counts[0] == counts[1]
    assert page != "review/count/" or counts[0][0] <= 8


def test_300_indexes_are_all_kept(admin, django_assert_num_queries):
    projects = ProjectFactory.build_batch(300, organization=admin.organization)
    Project.objects.bulk_create(projects)
    scopes = Scope.objects.bulk_create(
        Scope(organization=admin.organization, project=each) for each in projects
    )
    organization = with_inherited(admin, scopes[0])[0]
    for scope in scopes:
        current_snapshot([organization, scope])
    with django_assert_num_queries(0):
        for scope in scopes:
            current_snapshot([organization, scope])


@pytest.mark.parametrize("count", [50, 60])
def test_the_switcher_lists_50_projects_and_links_to_the_rest(client, admin, count):
    Project.objects.bulk_create(ProjectFactory.build_batch(count, organization=admin.organization))
    client.force_login(admin.user)
    page = client.get("/o/acme/members/").text
    assert (page.count('href="/o/acme/p/'), "All projects" in page) == (50, count > 50)
