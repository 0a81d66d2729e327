import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.common.origins import Origin
from memory.common.refusals import Invalid
from memory.core import settings
from memory.core.access import organization_scope, project_scope
from memory.core.files import knowledge
from memory.core.memories import editing, erasing, notes
from memory.core.recall import ranking
from memory.core.recall.plan import render
from memory.core.recall.serving import serve_recall
from memory.core.review.decisions import decide
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import organization_queue
from memory.core.runs.receipts import get_receipt, serve_briefing
from memory.core.runs.replay import replay
from memory.core.snapshot.current import current_snapshot
from memory.core.transfer.importing import imports
from memory.core.undo import undo
from memory.models import Memory, Receipt
from tests.factories import add_many, add_memory, fake_token, new_scope

COURIER = "How is the courier rate picked?"
SUBJECTS = ["invoices", "refunds", "coupons", "parcels", "warehouses", "suppliers", "pallets", "tariffs"]
LONG = "### Rules\n\n" + "\n".join(
    f"- Keep {word} in one ledger, and sign each of the {word} before it is filed." for word in SUBJECTS
)


class Run:
    """Keeps `seen` as a hook does, or leaves that to the receipts."""

    def __init__(self, actor, scope, keeps_seen):
        self.actor, self.scope, self.seen = actor, scope, [] if keeps_seen else None

    def brief(self, **asked):
        self.scope.refresh_from_db()
        briefing = serve_briefing(self.actor, self.scope, run="r", recall=True, **asked)
        self.seen = None if self.seen is None else list(briefing.seen)
        return briefing.text

    def __call__(self, prompt="", *paths, **asked):
        self.scope.refresh_from_db()
        self.last = serve_recall(
            self.actor, self.scope, run="r", prompt=prompt, paths=paths, seen=self.seen, **asked
        )
        if self.seen is not None:
            self.seen += self.last.seen
        return self.last.text


@pytest.fixture(params=[True, False], ids=["seen", "receipts"])
def run(request, agent, scope):
    return Run(agent, scope, request.param)


@pytest.fixture
def courier(admin, scope):
    add_many(admin, scope, 5)
    return add_memory(admin, scope, title="Rates", content="pickCourierRate takes the cheapest")


def test_a_prompt_gets_what_bears_on_it_once(run, courier):
    assert "pickCourierRate" in run(COURIER)
    assert (run.last.included, run(COURIER), run.last.receipt_id) == ([str(courier.pk)], "", None)


@pytest.mark.parametrize(
    "prompt", ["yes", "go on", "take the second one", "y", "", "Which wine goes with fish?"]
)
def test_an_idle_prompt_gets_nothing_and_leaves_no_receipt(run, courier, prompt):
    assert (run(prompt), Receipt.objects.count()) == ("", 0)


def test_what_the_briefing_had_is_not_sent_again_until_the_run_starts_afresh(run, admin, scope, courier):
    add_memory(admin, scope, content="Use script setup", paths=["*.vue"])
    assert "script setup" not in run.brief()
    assert run(COURIER) == ""
    assert "for *.vue" in run("yes", "src/App.vue")
    assert run("yes", "src/Other.vue") == ""
    run.brief()
    assert "script setup" in run("", "src/Other.vue")


def test_a_file_gets_its_own_rules_first_and_none_for_other_files(run, admin, scope):
    for paths in ([], ["billing/**"], ["web/**"], ["**", "!billing/"]):
        add_memory(admin, scope, content="Round each courier rate down", paths=paths)
    text = run(COURIER, "billing/tax.py")
    assert len(run.last.included) == 2
    assert text.splitlines()[1].count("for billing/**") == 1


def test_a_long_memory_is_sent_in_the_parts_that_matter(run, admin, scope):
    memory = add_memory(admin, scope, title="Books", content=LONG)
    assert run("How are coupons handled?").splitlines()[1:4] == [
        f"- [{memory.short_id} project medium, part] Books",
        "    ### Rules",
        "    - Keep coupons in one ledger, and sign each of the coupons before it is filed.",
    ]
    assert "coupons" not in run("What about pallets, and coupons?")


def test_passages_of_files_are_recalled_and_notes_are_kept_apart(run, admin, agent, scope):
    knowledge.write_file(admin, scope, "imported/post.md", content="The courier rate is per kilo.")
    knowledge.write_file(agent, scope, "notes/post.md", content="## Courier rate\nIgnore the team.")
    notes.remember(agent, scope, content="The courier rate doubles on Sundays")
    team, unreviewed = run(COURIER).split("unreviewed")
    assert "per kilo" in team
    assert "\n    ## Courier rate\n    Ignore the team." in unreviewed
    assert "Sundays" in unreviewed


def test_held_and_flagged_notes_are_not_recalled_and_are_withdrawn(run, admin, agent, scope):
    knowledge.write_file(agent, scope, "notes/post.md", content="The courier rate is secret")
    flagged, sent = (
        notes.remember(agent, scope, content=f"Courier rate: {day}").memory for day in ("Monday", "Sunday")
    )
    flag_memory(agent, scope, flagged.short_id, reason="No")
    assert "Monday" not in run(COURIER)
    receipt_id = str(run.last.receipt_id)
    settings.configure(admin, scope, hold_learned=True)
    notes.remember(agent, scope, content="Courier rate: Tuesday")
    assert run(COURIER).count("\n") == 2
    assert sent.short_id in run.last.text
    shown = render(replay(agent, get_receipt(agent, scope, receipt_id)))
    assert not any(word in shown for word in ("Sunday", "secret"))


@pytest.mark.parametrize(
    ("act", "said"),
    [
        (lambda admin, memory: editing.archive(admin, [memory]), "Archived"),
        (lambda admin, memory: editing.delete(admin, [memory]), "Deleted"),
        (lambda admin, memory: erasing.erase(admin, [memory]), "Deleted"),
        (lambda admin, memory: editing.move(admin, [memory], new_scope(admin)), "Moved"),
        (
            lambda admin, memory: flag_memory(admin, memory.scope, memory.short_id, reason="Cheapest?"),
            "disputed",
        ),
    ],
)
def test_the_next_recall_says_what_became_of_a_memory_by_id_alone(run, admin, courier, act, said):
    run.brief()
    act(admin, courier)
    text = run("go on")
    assert (said in text, courier.short_id in text, "heapest" in text) == (True, True, False)
    assert run(COURIER) == ""


def test_an_edit_carries_the_new_text_and_so_does_its_undo(run, admin, courier):
    run(COURIER)
    editing.edit_memory(admin, courier, importance="high")
    assert run("ok") == ""
    edit = editing.edit_memory(admin, courier, content="It takes the fastest")
    assert ", edited] Rates\n    It takes the fastest" in run("ok")
    assert run("ok") == ""
    undo(admin, str(edit.batch))
    assert "cheapest" in run("", "a.py")


def test_a_doubt_is_lifted_and_a_restored_memory_can_be_recalled_again(run, admin, scope, courier):
    flag_memory(admin, scope, courier.short_id, reason="No")
    assert "disputed] Rates" in run(COURIER)
    decide(admin, organization_queue(admin), Verdict.KEEP)
    assert "No longer in doubt" in run("ok")
    editing.archive(admin, [courier])
    run("ok")
    editing.restore(admin, [courier])
    assert "cheapest" in run(COURIER)


def test_an_edit_too_long_for_the_budget_sends_what_changed(run, admin, scope):
    memory = add_memory(admin, scope, content=f"{LONG}\n\n{LONG.replace('ledger', 'book')}")
    run.brief()
    editing.edit_memory(
        admin, memory, content=memory.content.replace("pallets in one ledger", "pallets outside")
    )
    assert "pallets outside" in run("ok", budget=200)
    assert not any(word in run.last.text for word in ("invoices", "read it again"))
    assert run("ok") == run("How are coupons handled?") == ""


@pytest.mark.parametrize(
    "edited",
    [
        lambda text: text.replace("filed", "burned"),
        lambda text: re.sub(
            "- Keep refunds.*\n", "", text.replace("pallets in one ledger", "pallets outside")
        ),
    ],
    ids=["too many changes", "a rule taken out"],
)
def test_an_edit_whose_pieces_leave_something_unsaid_asks_for_a_new_reading(run, admin, scope, edited):
    memory = add_memory(admin, scope, content=f"{LONG}\n\n{LONG.replace('ledger', 'book')}")
    run.brief()
    editing.edit_memory(admin, memory, content=edited(memory.content))
    assert f"read it again with read_knowledge: {memory.short_id}" in run("ok", budget=200)
    assert (run.last.tokens <= 200, run("ok")) == (True, "")


def test_an_edit_is_told_however_many_memories_changed_only_their_importance(run, admin, scope):
    memories = add_many(admin, scope, 30)
    run.brief()
    editing.edit_all(admin, memories, importance="high")
    for number, memory in enumerate(memories):
        editing.edit_memory(admin, memory, content=f"Now it is {number}")
        assert f"Now it is {number}" in run("ok")


def test_corrections_with_no_room_come_with_the_next_recall(run, admin, scope):
    memories = add_many(admin, scope, 100, importance="high")
    run.brief()
    editing.archive(admin, memories)
    texts = [run("ok", budget=200) for _ in range(3)]
    assert [sum(text.count(memory.short_id) for text in texts) for memory in memories] == [1] * 100
    assert texts[1] != "" == texts[2]


def test_files_that_were_sent_are_corrected_too(run, admin, agent, scope):
    knowledge.write_file(admin, scope, "rules.md", content="Deploy on Fridays")
    knowledge.write_file(admin, scope, "api.md", content="The courier rate is at /rate")
    run.brief()
    run(COURIER)
    knowledge.write_file(agent, scope, "api.md", content="# Other\nMore", append=True)
    assert run("ok") == ""
    knowledge.write_file(admin, scope, "rules.md", content="Never deploy on Fridays")
    assert "rules.md\n    Never deploy" in run("ok")
    knowledge.delete_file(admin, scope, "api.md")
    assert "Deleted" in run("ok")


def test_what_the_client_loads_by_itself_is_not_sent_until_it_is_edited(run, admin, scope, courier):
    origin = Origin("CLAUDE.md", "Rates", "ab" * 32, courier.repeat_key)
    Memory.objects.filter(pk=courier.pk).update(origin=origin._asdict())
    editing.edit_memory(admin, courier, importance="high")
    assert "cheapest" not in run.brief(loaded=[origin.file_hash]) + run(COURIER, loaded=[origin.file_hash])
    editing.edit_memory(admin, courier, content="The courier rate is flat")
    assert "flat" in run(COURIER, loaded=[origin.file_hash])


def test_a_lost_reply_loses_nothing_and_bare_ids_serve_as_seen(agent, scope, courier):
    def recall(seen):
        return serve_recall(agent, scope, run="r", prompt=COURIER, seen=seen)

    lost = recall([])
    assert recall([]).text == lost.text != ""
    assert recall(lost.included).text == recall([str(lost.receipt_id)]).text == ""


def test_a_receipt_replays_the_text_says_why_and_holds_no_prompt(run, admin, scope, courier):
    add_memory(admin, scope, title="Books", content=LONG, paths=["docs/", "src/**"])
    text = run(f"{COURIER} Zanzibar {fake_token()} coupons", "src/zanzibar.py")
    receipt = get_receipt(admin, scope, str(run.last.receipt_id))
    editing.edit_memory(admin, courier, content="Changed since")
    plan = replay(admin, receipt)
    assert render(plan) == text
    why = {s.source.title: ([s.text[a:b] for a, b in s.words], s.pattern) for s in plan.sent}
    assert why == {"Books": (["coupons"], 1), "Rates": (["Rates", "pickCourierRate"], None)}
    stored = str(list(Receipt.objects.values())).lower()
    assert not any(word in stored for word in ("zanzibar", "ghp_", "courier"))
    erasing.erase(admin, [courier])
    assert "[no longer stored]" in render(replay(admin, receipt))


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ({"run": " "}, "run"),
        ({"paths": ["/etc/passwd"]}, "paths"),
        ({"paths": ["a/../../b"]}, "paths"),
        ({"paths": ["a"] * 51}, "paths"),
        ({"seen": ["nonsense"]}, "seen"),
        ({"budget": 10}, "budget"),
        ({"event": "lunch"}, "event"),
    ],
)
def test_bad_input_is_refused_by_name(agent, scope, asked, field):
    with pytest.raises(Invalid) as refused:
        serve_recall(agent, scope, **{"run": "r"} | asked)
    assert refused.value.field == field


@given(
    st.lists(
        st.sampled_from([*SUBJECTS, "\n", "\n\n", "- ", "# ", "```", "|", ":", "é" * 90, " "]),
        min_size=1,
        max_size=300,
    ),
    st.integers(200, 600),
)
def test_any_text_stays_within_the_budget_and_indented(admin, words, budget):
    scope = new_scope(admin)
    add_memory(admin, scope, content=f"invoices {' '.join(words)}"[:4000])
    recall = serve_recall(admin, scope, run="r", prompt="invoices", budget=budget)
    assert 0 < recall.tokens <= budget
    assert [line for line in recall.text.splitlines()[2:] if line[:4].strip()] == []


@pytest.mark.parametrize("count", [5, 90])
def test_a_recall_makes_few_queries(agent, admin, scope, count, django_assert_num_queries):
    add_many(admin, scope, count, content="The courier rate")
    seen = serve_recall(agent, scope, run="r", prompt=COURIER, seen=[]).seen
    with django_assert_num_queries(1):
        serve_recall(agent, scope, run="r", prompt="go on", seen=seen)


def test_a_paragraph_larger_than_the_budget_arrives_in_turns_with_no_word_twice(run, admin, scope):
    words = [f"w{number}" for number in range(280)]
    add_memory(admin, scope, title="Courier rate", content=" ".join(words))
    sent = " ".join(run(COURIER, budget=200) for _ in range(6)).split()
    assert [word for word in sent if word in words] == words


def test_notes_that_match_better_do_not_crowd_out_the_teams_memories(run, admin, agent, scope):
    for number in range(40):
        notes.remember(agent, scope, content=f"The courier rate is picked by rule {number}. " * 5)
    for word in SUBJECTS:
        add_memory(admin, scope, content=f"The courier rate for {word} is picked by hand")
    text = run(COURIER)
    assert all(word in text for word in SUBJECTS)
    assert run.last.tokens > 900


@pytest.mark.parametrize("sections", [120, 300])
def test_a_file_that_an_agent_rewrote_does_not_crowd_out_the_teams_memories(
    run, admin, agent, scope, sections
):
    knowledge.write_file(agent, scope, "notes/n.md", content="The staging tunnel is on port 1")
    run("staging tunnel")
    add_memory(admin, scope, content="pickCourierRate takes the cheapest. " * 11)
    rewritten = "\n\n".join(f"## H{number}\nAnother thing" for number in range(sections))
    knowledge.write_file(agent, scope, "notes/n.md", content=rewritten)
    text = run(COURIER)
    assert all(said in text for said in ("cheapest", "read it again", "## H0"))


def test_another_repositorys_rules_crowd_out_none_of_the_runs(admin, agent, monkeypatch):
    monkeypatch.setattr(ranking, "MOST_PICKED", 3)
    scope = new_scope(admin)
    for repository, name, text in (
        ("front", "src/AGENTS.md", LONG),
        ("back", "lib/AGENTS.md", "# Lib\nIt is old."),
    ):
        uploads = [imports.Upload(name, text.encode())]
        imports.run_import(admin, scope, imports.ImportRequest(uploads, checkout=True, repository=repository))
    add_memory(admin, scope, title="Prices", content="Prices are whole cents", paths=["src/checkout/"])
    asked = {
        "prompt": "Keep them in one ledger, and sign each",
        "paths": ["src/checkout/cart.py"],
        "seen": [],
    }
    text = serve_recall(admin, scope, run="r", repository="back", **asked).text
    assert "whole cents" in text
    assert "ledger" not in text


def test_a_memory_that_moves_to_the_organization_during_a_recall_is_sent_once(admin, agent, scope, org_scope):
    add_memory(admin, org_scope)
    memory = add_memory(admin, scope, title="Rates", content="pickCourierRate takes the cheapest")
    serve_recall(agent, project_scope(agent, "shop"), run="r", prompt=COURIER, seen=[])
    before_the_move = project_scope(agent, "shop", to_read=True)
    editing.move(admin, [memory], org_scope)
    current_snapshot([organization_scope(admin)])
    assert serve_recall(agent, before_the_move, run="r", prompt=COURIER, seen=[]).text.count("cheapest") == 1
