"""What a briefing takes from imported sections, and what it leaves to recall or to a search."""

import pytest

from memory.common.text import byte_size
from memory.core.briefing.composing import compose
from memory.core.briefing.rules import RULES_BYTES
from memory.core.memories import editing
from memory.core.recall.seen import read_seen
from memory.core.recall.serving import compose_recall
from memory.core.runs import receipts
from memory.core.runs.replay import replay, text_of
from memory.core.transfer.importing.imports import ImportRequest, Upload, run_import
from memory.models import Memory, Receipt
from tests.core.recall.test_whole_run import words
from tests.factories import add_memory, hook_briefing

RULE = "Never amend a commit that a courier has already fetched from the remote."
DETAIL = "The courier tariff is a table of pallets and zones, which the warehouse publishes weekly."


def bring(actor, scope, rule=RULE, filler="It is the {}.", count=20, **options):
    paragraphs = [filler.format(words(number, 50)) for number in range(count + 1)]
    text = "".join(f"# Part {number}\n\n{each}\n\n" for number, each in enumerate(paragraphs[1:]))
    text += f"# Shipping\n\n{paragraphs[0]}\n\n{rule}\n\n{DETAIL}\n"
    run_import(actor, scope, ImportRequest([Upload("AGENTS.md", text.encode())], **options))


def test_a_hook_gets_what_people_wrote_whole_and_then_the_rules_of_imports(admin, agent, scope):
    add_memory(admin, scope, content="Invoices are in euros.", importance="low")
    bring(admin, scope)
    text = hook_briefing(agent, scope).text
    assert text.index("Invoices are in euros.") < text.index(RULE)
    assert (DETAIL in text, "It is the" in text, "not shown: 20\n" in text) == (False, False, True)
    assert DETAIL in compose(agent, scope).text
    assert DETAIL in compose(agent, scope, stable=True).text


@pytest.mark.parametrize("options", [{"count": 1}, {"importance": "high"}])
def test_small_or_important_imports_stay_whole(admin, agent, scope, options):
    bring(admin, scope, **options)
    assert DETAIL in hook_briefing(agent, scope).text


@pytest.mark.parametrize(
    ("rule", "filler"),
    [
        ("Nunca cambies una migración que ya se haya publicado en producción.", "Aquí está {}."),
        ("禁止修改已经发布的迁移文件。" * 5, "这里是 {}。"),
        ("Before you finish, you must:\n\n- tell the warehouse\n- tell the couriers", "Use {}."),
    ],
)
def test_the_strongest_rule_is_among_those_that_fit(admin, agent, scope, rule, filler):
    bring(admin, scope, rule, filler)
    briefing = hook_briefing(agent, scope)
    assert "".join(rule.split()) in "".join(briefing.text.split())
    assert RULES_BYTES / 2 < sum(byte_size(entry.unmarked) for entry in briefing.plan.entries) <= RULES_BYTES


def test_recall_sends_the_rest_of_a_section_and_not_its_rule_again(admin, agent, scope):
    bring(admin, scope)
    seen = read_seen(hook_briefing(agent, scope).seen)
    prompt = "amend the commit with the courier tariff for pallets"
    assert RULE in compose_recall(agent, scope, prompt=prompt, seen={}).text
    text = compose_recall(agent, scope, prompt=prompt, seen=seen).text
    assert (DETAIL in text, RULE in text) == (True, False)


def test_a_receipt_replays_the_pieces_after_an_edit(admin, agent, scope):
    bring(admin, scope)
    sent = receipts.serve_briefing(agent, scope, recall=True)
    editing.edit_memory(admin, Memory.objects.get(title="Shipping"), content="We no longer ship.")
    assert RULE in sent.text
    assert text_of(replay(admin, Receipt.objects.get(pk=sent.receipt_id))) == sent.text


def test_a_memory_with_commands_is_left_out_only_for_a_hook(admin, agent, scope):
    add_memory(admin, scope, content="Use uv.", commands=["pip install"])
    assert "Use uv." in compose(agent, scope).text
    assert "Use uv." not in hook_briefing(agent, scope).text


def test_a_task_puts_matches_first_and_leaves_out_other_files(admin, agent, scope):
    add_memory(admin, scope, title="Money", content="Invoices are in euros.", importance="high")
    add_memory(admin, scope, title="Rates", content=DETAIL, paths=["rates/**"])
    add_memory(admin, scope, title="Tables", content="Drag a column.", paths=["ui/**"])
    sent = receipts.serve_briefing(agent, scope, task="Change the courier tariff")
    assert [entry.title for entry in sent.plan.entries] == ["Rates", "Money"]
    assert "outside this task, which search_memory finds: 1\n" in sent.text
    assert text_of(replay(admin, Receipt.objects.get(pk=sent.receipt_id))) == sent.text


def test_weak_matches_for_other_files_do_not_crowd_out_a_rule_for_all(admin, agent, scope):
    add_memory(admin, scope, title="Money", content=f"Invoices are in euros. {words('money', 20)}")
    add_memory(admin, scope, title="Courier tariff", content=DETAIL, paths=["rates/**"])
    for number in range(3):
        add_memory(admin, scope, content=f"A courier {words(number, 50)}", paths=["ui/**"])
    plan = compose(agent, scope, task="courier tariff", budget=300).plan
    assert [entry.title for entry in plan.entries] == ["Courier tariff", "Money"]
