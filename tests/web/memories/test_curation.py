"""Look-alikes, actions on a selection, and cleaning up after a run."""

import pytest

from memory.core.memories import editing, notes
from memory.core.review.flags import flag_memory
from memory.core.runs.receipts import serve_briefing
from memory.core.settings import configure
from memory.models import Memory
from tests.factories import add_many, add_memory, fake_token, new_scope

TAB = "/o/acme/p/shop/"
OLD = "The staging database runs Postgres 14 on port 5432"
NEW = {"title": "New", "content": OLD.replace("14", "15"), "category": "infra", "importance": "low"}


@pytest.fixture
def post(client, admin, scope):
    client.force_login(admin.user)
    return lambda path, **data: client.post(
        path if path.startswith("/") else TAB + path, data, headers={"HX-Request": "true"}
    )


def state():
    kept = Memory.objects.exclude(status="trashed")
    return set(kept.values_list("pk", "scope", "status", "archive_reason", "importance", "source"))


def ids(memories):
    return [memory.pk.hex for memory in memories]


def test_look_alikes_say_how_they_are_alike(post, admin, scope, org_scope):
    own = add_memory(admin, scope, title="<b>Database</b>", content=OLD)
    shared = add_memory(admin, org_scope, title="Database", content=OLD)
    text = post("look-alikes/", **NEW | {"title": "Database"}).text
    assert ">conflict<" in text
    assert "<b>" not in text
    assert f'value="{own.pk}"' in text
    assert f'value="{shared.pk}"' not in text
    assert ">duplicate<" in post("look-alikes/", title="Database", content=OLD).text
    for content in ("", "\0", "x" * 100_000):
        assert post("look-alikes/", content=content).text.strip() == ""


def test_replacing_in_a_full_project_prunes_nothing_and_is_undone_as_one(post, admin, scope):
    configure(admin, scope, max_memories=10)
    add_many(admin, scope, 9, importance="low")
    old = add_memory(admin, scope, title="Old", content=OLD, importance="high")
    before = state()
    response = post("memories/", **NEW, replaces=old.pk)
    assert "Replaced, and now in the archive: “Old”" in response.text
    assert list(Memory.objects.filter(status="archived").values_list("title", "archive_reason")) == [
        ("Old", "superseded")
    ]
    post(response.context["undo_url"])
    assert state() == before


def test_a_replacement_that_is_refused_or_a_repeat_archives_nothing(post, admin, agent, scope, org_scope):
    own, shared, foreign = (add_memory(admin, s, content=OLD) for s in (scope, org_scope, new_scope(admin)))
    note = notes.remember(agent, scope, content="Noted").memory
    before = state()
    for memory, fields, status in [
        (shared, {}, 400),
        (note, {}, 400),
        (foreign, {}, 404),
        (own, {"content": fake_token()}, 400),
        (own, {"title": own.title, "content": OLD}, 200),
    ]:
        assert post("memories/", **NEW | fields, replaces=memory.pk).status_code == status
        assert state() == before


@pytest.mark.parametrize(
    ("action", "said"),
    [
        ("archive", "Archived 2 memories."),
        ("restore", "Restored 2 memories."),
        ("delete", "Moved 2 memories to the trash."),
        ("move", "Moved 2 memories to the organization."),
        ("importance", "Set 2 memories to high importance."),
        ("approve", "Approved 2 memories at high importance."),
    ],
)
def test_each_action_is_one_batch(post, admin, agent, scope, action, said):
    selected = add_many(admin, scope, 3)[:2]
    if action == "restore":
        editing.archive(admin, selected)
    if action == "approve":
        selected = [notes.remember(agent, scope, content=content).memory for content in "ab"]
    before = state()
    response = post(f"selected/{action}/", ids=ids(selected), importance="high")
    assert said in response.text
    assert len(before - state()) == 2
    post(response.context["undo_url"], every_project="yes")
    assert state() == before


def test_a_refused_action_changes_nothing(post, client, admin, member, outsider, agent, scope, org_scope):
    own, shared, foreign = (add_memory(admin, s) for s in (scope, org_scope, new_scope(admin)))
    note = notes.remember(agent, scope, content="Noted").memory
    before = state()
    for actor, action, chosen, status in [
        (member, "archive", ids([own, shared]), 403),
        (member, "move", ids([own]), 403),
        (member, "approve", ids([note]), 403),
        (admin, "importance", ids([own, note]), 400),
        (admin, "delete", ids([own, foreign]), 404),
        (admin, "delete", [own.pk, "x"], 404),
        (admin, "delete", [], 400),
        (outsider, "delete", ids([own]), 404),
    ]:
        client.force_login(actor.user)
        assert post(f"selected/{action}/", ids=chosen, importance="high").status_code == status
        assert state() == before


def test_approving_first_names_what_it_would_prune(post, admin, agent, scope):
    configure(admin, scope, max_memories=10)
    oldest = add_many(admin, scope, 10)[-1]
    note = notes.remember(agent, scope, content="Noted").memory
    before = state()
    text = post("selected/approve/", ids=ids([note])).text
    assert f"High: prunes “{oldest.title}”" in text
    assert "Low: would be refused" in text
    assert state() == before


def test_rows_offer_what_the_role_allows_and_show_doubts(client, admin, member, agent, scope, org_scope):
    add_memory(admin, org_scope)
    own = add_memory(admin, scope)
    flag_memory(agent, scope, own.pk.hex, reason="Wrong")
    for actor, offered in [
        (member, ["archive delete importance paths", ""]),
        (admin, ["archive delete importance paths move", "archive delete importance paths"]),
    ]:
        client.force_login(actor.user)
        response = client.get(TAB)
        assert [row.bulk_actions for row in response.context["rows"]] == offered
        assert response.text.count(">disputed<") == 1
        assert f'href="{TAB}memories/{own.pk.hex}/"' in response.text


def test_a_run_is_cleaned_up_across_pages(post, client, agent, scope):
    notes.remember(agent, scope, content="Sound", run="good")
    for number in range(52):
        notes.remember(agent, scope, content=f"Wrong {number}", run="a&b #1")
    receipt = serve_briefing(agent, scope, run="later").receipt_id
    response = client.get(f"{TAB}?{client.get(TAB).context['rows'][0].run_query}")
    assert "Archive all that match (52)" in response.text
    origin = response.context["origin"]
    assert "Archived 52 notes" in post(origin["archive_url"]).text
    assert Memory.objects.get(status="active").content == "Sound"
    sent = client.get(origin["runs_url"] + "&page=x").text
    assert f"{TAB}briefing/runs/{receipt}/" in sent
    assert "52 of 52" in sent
    assert client.get(TAB, {"view": "auto", "key": "x"}).status_code == 400
