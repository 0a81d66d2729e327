from types import SimpleNamespace

import pytest

from tests.bench.delivery import Score, cell, covers


@pytest.mark.parametrize(
    ("name", "text", "covered"),
    [
        ("AGENTS.md", "Rule", True),
        ("src/AGENTS.md", "Rule", True),
        ("src/ca/AGENTS.md", "Rule", False),
        (".claude/rules/all.md", "Rule", True),
        ("docs/.claude/rules/all.md", "Rule", False),
        (".claude/rules/go.md", '---\npaths:\n  - "**/*.go"\n---\nRule', False),
        (".claude/rules/py.md", '---\npaths: "docs/**, src/**/*.py"\n---\nRule', True),
    ],
)
def test_the_baseline_loads_the_files_that_cover_a_task(name, text, covered):
    assert covers(name, text, ["src/cart/total.py"]) == covered


def test_needs_arrive_whatever_their_spacing_and_cost_is_a_share_of_the_covering_files():
    score, run = Score(), SimpleNamespace(text="Use the\n    test card", paths=["src/pay.py"])
    score.expect(["Use the test card", "Never sent"], run.text, "task-1")
    score.charge(run, {"src/AGENTS.md": "x" * 84, "docs/AGENTS.md": "x" * 1_000})
    assert (score.misses, cell([score])) == (["task-1: Never sent"], "0.500, cost 0.25 (5)")
