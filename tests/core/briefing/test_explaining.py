import pytest
from hypothesis import given

from memory.common.vocabulary import Category
from memory.core.briefing.explaining import Advantage, Outcome, advantage, verdicts
from memory.core.briefing.material import Material
from memory.core.briefing.packing import pack
from memory.core.briefing.ranking import ranked
from memory.core.briefing.rendering import spending
from tests.core.briefing.test_packing import HIGH, LOW, budgets, entry, materials


@given(materials(), budgets)
def test_ranks_and_verdicts_agree_with_the_plan(material, budget):
    plan = pack(material, budget)
    found = verdicts(material, plan)
    sent = [each for each in found if each.outcome is Outcome.SENT]
    assert [(each.rank, each.entry) for each in found] == list(enumerate(ranked(material), 1))
    assert sorted((each.entry for each in sent), key=lambda one: one.learned) == list(plan.entries)
    assert [each.entry for each in found if each.outcome is Outcome.NO_ROOM] == list(plan.omitted)
    parts = dict(spending(plan))
    assert sum(each.size for each in sent) == parts["Memories"] + parts["Learned notes"]
    for each in found:
        assert each.ahead == sum(other.size for other in sent if other.rank < each.rank)


@given(materials())
def test_the_advantage_named_is_true_of_the_pair(material):
    scores = material.relevance or {}
    for verdict in verdicts(material, pack(material, 200))[:-1]:
        first, second = verdict.entry, verdict.runner_up
        assert {
            Advantage.TASK: scores.get(first.id, 0) > scores.get(second.id, 0),
            Advantage.MEMORY: second.learned and not first.learned,
            Advantage.HIGH: first.importance == HIGH != second.importance,
            Advantage.IMPORTANCE: first.importance.weight > second.importance.weight,
            Advantage.CORRECTION: first.category == Category.FEEDBACK != second.category,
            Advantage.AGE: first.created > second.created,
            Advantage.TIE: first.sort_key.removesuffix(first.id) == second.sort_key.removesuffix(second.id),
        }[advantage(material, first, second)]


@pytest.mark.parametrize(
    ("first", "second", "relevant", "expected"),
    [
        (entry(1, HIGH), entry(2), 2, Advantage.HIGH),
        (entry(1, LOW), entry(2), 1, Advantage.TASK),
        (entry(1, LOW), entry(2, HIGH, learned=True), 0, Advantage.MEMORY),
        (entry(1), entry(2, LOW, category=Category.FEEDBACK), 0, Advantage.IMPORTANCE),
        (entry(1, category=Category.FEEDBACK), entry(2), 0, Advantage.CORRECTION),
        (entry(2), entry(1, category=Category.INFRA), 0, Advantage.AGE),
        (entry(1), entry(2, created=1), 0, Advantage.TIE),
    ],
)
def test_each_step_is_named(first, second, relevant, expected):
    material = Material("Shop", [], [second, first], relevance={entry(relevant).id: 1})
    assert advantage(material, *ranked(material)) == expected
