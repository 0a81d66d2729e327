import pytest

from tests.bench.delivery import COLUMNS, Given, Outcome, covers, row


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


def test_needs_arrive_whatever_their_spacing_and_repeats_are_counted():
    repeated = "Round every total half up, to whole cents."
    task = {"needs": ["Use the test card", repeated, "Tag releases", "Never sent"]}
    given = Given(task, at_prompt="Use the\n    test card", at_files=repeated, own=f"{repeated} Tag releases")
    figures = dict(zip(COLUMNS, row([Outcome([given], [("yes", ""), ("go on", "A rule")])]), strict=True))
    assert given.missed() == ["Never sent"]
    assert (figures["Arrive"], figures["By prompt"], figures["Idle, silent"]) == ("0.750", "0.250", "1 of 2")
    assert given.twice() == repeated
