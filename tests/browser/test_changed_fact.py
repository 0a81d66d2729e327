"""One fact, from the person who writes it to the run that hears of its correction."""

import pytest
from playwright.sync_api import expect

from tests.factories import add_memory, make_token

OLD, NEW = "Production runs PostgreSQL 15", "Production runs PostgreSQL 17"


@pytest.mark.parametrize(
    ("button", "correction"), [("Use the agent’s version", "It is 17 now"), ("Accept the correction", NEW)]
)
def test_a_changed_fact_reaches_a_running_agent_after_one_decision(
    open_page, admin, reviewer, project, scope, button, correction
):
    fact = add_memory(admin, scope, title="Database", content=OLD)
    headers = {"Authorization": f"Bearer {make_token(admin, 'agent', project)}"}
    client = open_page().request

    def call(path, **body):
        method = "POST" if body else "GET"
        reply = client.fetch(
            f"/api/v1/projects/shop/{path}", method=method, headers=headers, data=body or None
        )
        assert reply.ok, reply.text()
        return reply.json()

    learned = call("learned", content=NEW, run="first")
    note = learned["memory"]["id"]
    assert [(near["text"], near["conflictsWith"]) for near in learned["similar"]] == [(OLD, [note])]
    call(f"memories/{fact.pk}/flags", reason="I looked", correction=correction, run="first")
    assert call(f"memories/{fact.pk}")["marks"] == ["disputed", "conflict"]

    briefing = call("briefing?run=next")["text"]
    assert f"disputed, conflicts with {note[:8]}] Database\n    {OLD}" in briefing
    assert f"conflicts with {fact.short_id}] {NEW}" in briefing

    page = open_page(reviewer, "/o/acme/p/shop/review/")
    expect(page.locator(".review-pair :is(mark, ins, del)")).to_have_text(["15", "17"])
    page.get_by_role("button", name=button).click()
    expect(page.get_by_label("Title")).to_have_value(NEW)
    page.get_by_role("button", name="Keep that title").click()
    expect(page.get_by_label("Title")).to_have_value("Database")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Nothing to review")).to_be_visible()

    heard = call("recall", run="next", prompt="go on")["text"]
    assert (NEW in heard, OLD in heard, "disputed" in heard, "conflict" in heard) == (
        True,
        False,
        False,
        False,
    )
    assert f"Accepted by the team into a memory: {note[:8]}" in heard
    assert call("recall", run="next", prompt="go on")["text"] == ""
    assert [old["content"] for old in call(f"memories/{fact.pk}/revisions")["revisions"]] == [OLD]
