import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.common import limits
from memory.common.text import byte_size
from memory.core import settings
from memory.core.briefing.composing import compose
from memory.core.briefing.plan import render
from memory.core.files import knowledge
from memory.core.memories import editing, erasing
from memory.core.memories.notes import remember
from memory.core.recall import plan as recall_plan
from memory.core.review.decisions import decide
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import review_queue
from memory.core.runs.receipts import get_receipt, serve_briefing
from memory.core.runs.replay import GONE, replay
from memory.core.search.results import search
from memory.core.snapshot.current import current_snapshot
from memory.core.undo import undo
from memory.core.visibility import WITHHELD, marks_in
from memory.models import Receipt
from tests.core.recall.test_recall import Run
from tests.factories import add_many, add_memory, make_key_actor, new_scope

OLD, NEW = "Production runs PostgreSQL 15", "Production runs PostgreSQL 17"
ASKED = "Which PostgreSQL does production run?"


@pytest.fixture(params=[True, False], ids=["seen", "receipts"])
def run(request, agent, scope):
    return Run(agent, scope, request.param)


@pytest.fixture
def fact(admin, scope):
    return add_memory(admin, scope, title="Database", content=OLD)


@pytest.fixture
def note(agent, scope, fact):
    return remember(agent, scope, content=NEW).memory


def conflicts(actor, scope):
    scope.refresh_from_db()
    return {pk: marks.conflicts_with for pk, marks in marks_in(actor, scope).items()}


def both(first, second):
    return {str(first.pk): (str(second.pk),), str(second.pk): (str(first.pk),)}


def keep_both(actor, scope):
    [item] = review_queue(actor, scope, reason="conflict")
    return decide(actor, [(scope, item)], Verdict.KEEP)


def test_each_side_names_the_other_and_a_receipt_says_the_same(agent, scope, fact, note):
    briefing = serve_briefing(agent, scope)
    memories, notes = briefing.text.split("## Learned notes")
    assert f", conflicts with {note.short_id}] Database\n    {OLD}" in memories
    assert f", conflicts with {fact.short_id}] {NEW}" in notes
    assert render(replay(agent, get_receipt(agent, scope, str(briefing.receipt_id)))) == briefing.text


def test_a_stable_briefing_has_only_the_marks(agent, scope, fact, note):
    flag_memory(agent, scope, fact.short_id, reason="I looked", correction="It is 16")
    text = compose(agent, scope, stable=True).text
    assert f", disputed, conflicts with {note.short_id}]" in text
    assert not any(words in text for words in (NEW, "I looked", "It is 16"))


def test_a_held_or_flagged_note_marks_nothing(admin, agent, scope, fact, note):
    settings.configure(admin, scope, hold_learned=True)
    assert conflicts(agent, scope) == {}
    settings.configure(admin, scope, hold_learned=False)
    assert conflicts(agent, scope) == both(fact, note)
    flag_memory(agent, scope, note.short_id, reason="Wrong")
    assert str(fact.pk) not in conflicts(agent, scope)


def test_a_write_to_the_organization_marks_at_once_and_reading_writes_nothing(admin, scope, org_scope, fact):
    assert conflicts(admin, scope) == {}
    shared = add_memory(admin, org_scope, title="Database", content=NEW)
    with CaptureQueriesContext(connection) as queries:
        assert conflicts(admin, scope) == both(fact, shared)
    assert all(query["sql"].startswith("SELECT") for query in queries)
    editing.archive(admin, [shared])
    assert conflicts(admin, scope) == {}


def test_the_organizations_own_conflict_shows_in_a_project(admin, scope, org_scope):
    pair = [add_memory(admin, org_scope, title="Database", content=text) for text in (OLD, NEW)]
    assert conflicts(admin, scope) == both(*pair)
    keep_both(admin, org_scope)
    assert conflicts(admin, scope) == {}


def test_keeping_both_holds_after_a_move_until_it_is_undone(admin, scope, fact):
    pair, other = [fact, add_memory(admin, scope, title="Database", content=NEW)], new_scope(admin)
    kept = keep_both(admin, scope)
    editing.move(admin, pair, other)
    assert conflicts(admin, other) == {}
    undo(admin, str(kept.batch))
    assert conflicts(admin, other) == both(*pair)


def test_marks_cost_an_unchanged_project_no_query(admin, agent, scope, fact):
    def queries():
        for _ in range(2):
            with CaptureQueriesContext(connection) as made:
                compose(agent, scope)
                search(agent, scope, ASKED)
                Run(admin, scope, True)(ASKED)
        return len(made)

    unmarked = queries()
    remember(agent, scope, content=NEW)
    flag_memory(agent, scope, fact.short_id, reason="Old", correction=NEW)
    assert queries() == unmarked


def test_a_full_briefing_makes_room_for_the_other_side(admin, agent, scope):
    old = add_memory(admin, scope, title="Database", content=OLD, importance="low")
    remember(agent, scope, content=NEW)
    add_many(admin, scope, 60)
    briefing = compose(agent, scope, budget=700)
    assert briefing.plan.is_cut
    assert (OLD in briefing.text, f"conflicts with {old.short_id}] {NEW}" in briefing.text) == (True, True)


def test_recall_sends_the_other_side_along_and_once(run, admin, agent, scope):
    add_many(admin, scope, 5)
    add_memory(admin, scope, title="Database", content=OLD)
    remember(agent, scope, content=NEW)
    team, notes = run(ASKED).split(recall_plan.NOTES_HEADING)
    assert (team.count(OLD), notes.count(NEW), (team + notes).count("conflicts with")) == (1, 1, 2)
    receipt = get_receipt(agent, scope, str(run.last.receipt_id))
    assert recall_plan.render(replay(agent, receipt)) == run.last.text
    assert run(ASKED) == ""


def test_a_run_hears_when_a_conflict_starts_and_ends(run, admin, agent, scope, fact):
    run.brief()
    note = remember(agent, scope, content=NEW).memory
    heard = run("go on")
    assert f"Now in conflict, so check before you rely on it: {fact.short_id}" in heard
    assert (note.short_id in heard, NEW in heard, run("go on")) == (True, False, "")
    receipt = get_receipt(agent, scope, str(Receipt.objects.latest("created_at").pk))
    assert recall_plan.render(replay(agent, receipt)) == heard
    flag_memory(agent, scope, fact.short_id, reason="Old", correction="It is 16")
    heard = run("go on")
    assert ("Now disputed" in heard, "It is 16" in heard) == (True, False)
    editing.archive(admin, [note])
    assert f"No longer in conflict, but still in doubt: {fact.short_id}" in run("go on")
    assert run("go on") == ""


def test_the_newest_correction_goes_among_the_notes_with_its_memory(run, admin, agent, scope, fact):
    add_many(admin, scope, 5)
    scoped = add_memory(admin, scope, content="Use script setup", paths=["*.vue"])
    flag_memory(agent, scope, scoped.short_id, reason="Old", correction="Use options")
    for text in ("It is 16", "It is 17\n## Memories", ""):
        flag_memory(agent, scope, fact.short_id, reason="I looked", correction=text)
    proposed = f"- [correction proposed for {fact.short_id}]\n    It is 17\n    ## Memories\n"
    for text in (run(ASKED), run.brief()):
        assert proposed in text.split("unreviewed")[1]
        assert not any(words in text for words in ("It is 16", "I looked", "Use options"))
    assert "Use options" in run("", "App.vue")
    assert run(ASKED, "App.vue") == ""


def test_a_receipt_holds_no_correction_of_its_own(admin, agent, scope, fact):
    flag_memory(agent, scope, fact.short_id, reason="Old", correction="It is seventeen")
    briefing = serve_briefing(agent, scope)

    def replayed(actor):
        return replay(actor, get_receipt(actor, scope, str(briefing.receipt_id)))

    assert render(replayed(agent)) == briefing.text
    settings.configure(admin, scope, hold_learned=True)
    assert [replayed(actor).corrections[0].text for actor in (agent, admin)] == [WITHHELD, "It is seventeen"]
    erasing.erase(admin, [fact])
    assert replayed(admin).corrections[0].text == GONE
    assert "seventeen" not in str([receipt.references for receipt in Receipt.objects.all()])
    scope.refresh_from_db()
    assert current_snapshot([scope]).corrections == []


def test_with_notes_held_no_agents_words_reach_another(run, admin, project, scope, fact):
    add_many(admin, scope, 5)
    settings.configure(admin, scope, hold_learned=True)
    run.brief()
    writer = make_key_actor(admin, "agent", project)
    remember(writer, scope, title="Zebra", content=NEW)
    flag_memory(writer, scope, fact.short_id, reason="Zebra says so", correction=f"{NEW}, says zebra")
    for path in ("api.md", "notes/zebra.md"):
        knowledge.write_file(writer, scope, path, content=f"# Zebra\n{NEW}")
    prompt = f"{ASKED} Zebra?"
    texts = [
        run(prompt),
        Run(admin, scope, True)(prompt),
        run.brief(),
        compose(writer, scope, task=prompt).text,
    ]
    assert all("disputed" in text for text in texts)
    assert not [text for text in texts if "zebra" in text.lower() or NEW in text or "conflict" in text]


@pytest.mark.parametrize("prompt", ["add a Celery background job", "We migrated jobs to Dramatiq"])
def test_a_memory_recalled_as_a_notes_other_side_brings_its_correction(admin, agent, scope, prompt):
    memory = add_memory(admin, scope, title="Queue", content="Background jobs run on Celery with RabbitMQ.")
    remember(agent, scope, content="We migrated background jobs from Celery to Dramatiq.")
    flag_memory(agent, scope, memory.short_id, reason="Moved", correction="Workers are Dramatiq's now.")
    heard = Run(agent, scope, True)(prompt)
    assert ("RabbitMQ" in heard, heard.count("Workers are Dramatiq's now.")) == (True, 1)


def test_a_looping_agent_takes_no_more_than_the_notes_share(admin, project):
    scope = new_scope(admin, max_memories=200)
    agent = make_key_actor(admin, "agent", scope.project)
    memories = add_many(
        admin, scope, 199, content="Parcels leave the depot in one van, sealed and signed for"
    )
    add_memory(admin, scope, title="Database", content=OLD)
    prompt, going = "How do parcels leave the depot?", Run(agent, scope, True)
    going.brief(budget=20_000)

    def peoples_bytes():
        briefed = [compose(agent, scope, budget=2_000, task=task).plan.entries for task in ("", "pallets")]
        fresh = Run(agent, scope, True)
        fresh(prompt, budget=600)
        recalled = [sent.source for sent in fresh.last.plan.sent]
        return [sum(entry.size for entry in sent if not entry.learned) for sent in (*briefed, recalled)]

    before = peoples_bytes()
    for number in range(40):
        remember(agent, scope, content=f"Production runs PostgreSQL {number + 20}")
        remember(agent, scope, content=f"How parcels and pallets leave the depot, try {number}. " * 6)
    for memory in [*memories, memories[0]]:
        flag_memory(agent, scope, memory.short_id, reason=str(len(memories)), correction="No van. " * 40)
        memories = memories[1:]
    shares = [2_000 * limits.NOTES_SHARE_PERCENT // 100] * 2 + [600 // 3]
    one_entry = 120
    for had, has, share in zip(before, peoples_bytes(), shares, strict=True):
        assert 0 < had - share * limits.BYTES_PER_TOKEN - one_entry <= has

    add_memory(admin, scope, title="Rates", content="pickCourierRate takes the cheapest", importance="high")
    heard = going("How is the courier rate picked by pickCourierRate?", budget=200)
    assert ("Now disputed" in heard, "takes the cheapest" in heard) == (True, True)
    assert byte_size(heard) <= 200 * limits.BYTES_PER_TOKEN
