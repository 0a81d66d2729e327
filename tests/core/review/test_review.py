from datetime import timedelta

import pytest
from django.utils import timezone

from memory.common import limits
from memory.common.refusals import Forbidden, LimitReached, NotFound, StaleEdit
from memory.core import settings, undo
from memory.core.briefing.composing import compose
from memory.core.files import code_maps, knowledge
from memory.core.memories import editing, notes
from memory.core.review.decisions import decide
from memory.core.review.evidence import cases
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import find_items, organization_queue, review_queue, waiting_count
from memory.core.search.results import search
from memory.core.transfer.importing.imports import ImportRequest, Upload, run_import
from memory.models import Memory
from tests.factories import add_memory, new_scope

DEPLOYS = "Deploys go out from the main branch every weekday morning"


def reasons(actor, scope):
    return [item.reason for item in review_queue(actor, scope)]


def decide_first(actor, scope, verdict, **wording):
    return decide(actor, [(scope, review_queue(actor, scope)[0])], verdict, **wording)


def upload(actor, scope, *routes, **options):
    routes = [{"methods": ["GET"], "path": path, "file": "a.py", "line": 1, "auth": "x"} for path in routes]
    data = {"routes": routes, "models": [], "components": [], "warnings": []}
    return code_maps.put_map(actor, scope, "web", data, **options)


def test_a_flag_disputes_a_memory_where_it_was_raised_until_it_is_decided(
    admin, reviewer, agent, scope, org_scope
):
    memory = add_memory(admin, org_scope, content="Port 80")
    flag_memory(agent, scope, memory.short_id, reason="Refused there", correction="Port 443", run="r1")
    text = compose(agent, scope).text
    assert "disputed" in text
    assert "Refused" not in text
    assert "disputed" not in compose(admin, new_scope(admin)).text
    assert "in run r1: Refused there" in cases(reviewer, organization_queue(reviewer))[0].detail

    outcome = decide_first(reviewer, scope, Verdict.ACCEPT)
    assert (outcome.memory.content, waiting_count(reviewer, scope)) == ("Port 443", 0)
    undo.undo(admin, str(outcome.batch))
    scope.refresh_from_db()
    assert compose(agent, scope).text == text


def test_a_kept_flag_does_not_come_back_and_a_key_has_a_limit(reviewer, agent, scope, monkeypatch):
    monkeypatch.setattr(limits, "UNDECIDED_PER_KEY", 1)
    memory = add_memory(reviewer, scope)
    flag_memory(agent, scope, memory.short_id, reason="Wrong")
    with pytest.raises(LimitReached):
        flag_memory(agent, scope, memory.short_id, reason="Still wrong")
    decide_first(reviewer, scope, Verdict.KEEP)
    assert flag_memory(agent, scope, memory.short_id, reason="Wrong").duplicate
    assert reasons(reviewer, scope) == []


def test_a_flagged_note_is_withheld_and_its_correction_approves_it(reviewer, agent, scope):
    note = notes.remember(agent, scope, content="Cache is Redis").memory
    flag_memory(agent, scope, note.short_id, reason="No", correction="Cache is Valkey")
    assert "Redis" not in compose(agent, scope).text
    assert search(agent, scope, "redis").hits == []
    approved = decide_first(reviewer, scope, Verdict.ACCEPT).memory
    assert (approved.source, approved.title) == ("manual", "Cache is Valkey")


def test_a_key_sees_no_held_note_in_the_queue(admin, agent, scope):
    settings.configure(admin, scope, hold_learned=True)
    note = notes.remember(agent, scope, content="Held").memory
    assert (reasons(agent, scope), reasons(admin, scope)) == ([], ["learned"])
    with pytest.raises(NotFound):
        flag_memory(agent, scope, note.short_id, reason="No")


def test_keeping_both_sticks_until_a_text_changes(reviewer, scope):
    first = add_memory(reviewer, scope, title="Deploys", content=DEPLOYS)
    add_memory(reviewer, scope, title="Deploys", content=f"{DEPLOYS}.")
    decide_first(reviewer, scope, Verdict.KEEP)
    editing.edit_memory(reviewer, first, importance="high")
    assert reasons(reviewer, scope) == []
    editing.edit_memory(reviewer, first, content=f"{DEPLOYS}!")
    assert reasons(reviewer, scope) == ["duplicate"]
    editing.archive(reviewer, [first])
    assert reasons(reviewer, scope) == []


@pytest.mark.parametrize("imported", [False, True])
def test_duplicates_on_both_sides_do_not_hide_a_conflict(admin, agent, scope, imported):
    titles = ("Staging", "Staging port", "Port", "Port of staging")
    facts = [(title, f"Staging listens on port {port}.") for title in titles for port in (8000, 9000)]
    if imported:
        text = "".join(f"# {title}\n{content}\n" for title, content in facts)
        run_import(admin, scope, ImportRequest([Upload("facts.md", text.encode())]))
    else:
        for title, content in facts:
            add_memory(admin, scope, title=title, content=content)
    conflicts = [item for item in review_queue(admin, scope) if item.reason == "conflict"]
    assert len({entry.id for item in conflicts for entry in item.entries}) == len(facts)
    assert compose(agent, scope).text.count("conflicts with") == len(facts)


def test_merging_keeps_the_wider_memory_at_the_higher_importance(admin, member, scope, org_scope):
    own = add_memory(admin, scope, title="Deploys", content=DEPLOYS, importance="high")
    shared = add_memory(admin, org_scope, title="Deploys", content=f"{DEPLOYS}.", importance="low")
    with pytest.raises(Forbidden):
        decide_first(member, scope, Verdict.MERGE)
    decide_first(admin, scope, Verdict.MERGE)
    assert Memory.objects.get(pk=shared.pk).importance == "high"
    assert Memory.objects.get(pk=own.pk).archive_reason == "superseded"


def test_drift_follows_the_map(admin, scope):
    add_memory(admin, scope, content="Login is at /login.")
    add_memory(admin, scope, content="Logs are in /var/log")
    knowledge.write_file(admin, scope, "rules.md", content="Never delete /users/42")
    upload(admin, scope, "/login", "/users/<id>")
    assert len(upload(admin, scope, "/auth/login", dry_run=True).drift) == 2
    assert reasons(admin, scope) == []

    upload(admin, scope, "/auth/login")
    assert compose(admin, scope).text.count("possibly outdated") == 2
    assert any("/auth/login appeared" in case.detail for case in cases(admin, organization_queue(admin)))
    assert upload(admin, scope, "/auth/login", "/new").drift == []
    decide_first(admin, scope, Verdict.KEEP)
    assert compose(admin, scope).text.count("possibly outdated") == 1


def test_confirming_starts_the_time_until_review_again(reviewer, agent, scope):
    add_memory(reviewer, scope)
    Memory.objects.update(updated_at=timezone.now() - timedelta(days=91))
    assert reasons(reviewer, scope) == ["stale"]
    decide_first(reviewer, scope, Verdict.KEEP)
    assert reasons(reviewer, scope) == []
    scope.decisions.update(created_at=timezone.now() - timedelta(days=91))
    assert reasons(reviewer, scope) == ["stale"]


def test_an_item_that_changed_since_it_was_shown_is_not_decided(reviewer, agent, scope):
    memory = add_memory(reviewer, scope)
    flag_memory(agent, scope, memory.short_id, reason="Wrong")
    [item] = review_queue(reviewer, scope)
    editing.edit_memory(reviewer, memory, content="Mended")
    with pytest.raises(NotFound):
        find_items(reviewer, scope, [item.key])
    with pytest.raises(StaleEdit):
        decide(reviewer, [(scope, item)], Verdict.ARCHIVE)


def test_undoing_an_edit_leaves_a_stale_memory_stale(reviewer, scope):
    memory = add_memory(reviewer, scope, content="Old")
    Memory.objects.update(updated_at=timezone.now() - timedelta(days=91))
    for _ in range(2):
        outcome = decide_first(reviewer, scope, Verdict.EDIT, content="New")
        assert reasons(reviewer, scope) == []
        undo.undo(reviewer, str(outcome.batch))
        scope.refresh_from_db()
        assert (reasons(reviewer, scope), waiting_count(reviewer, scope)) == (["stale"], 1)

    for content in ("New", "Old"):
        memory.refresh_from_db()
        editing.edit_memory(reviewer, memory, content=content)
    assert reasons(reviewer, scope) == []
