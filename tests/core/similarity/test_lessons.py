import pytest

from tests.core.similarity.lessons import grouped, measure, note


@pytest.mark.parametrize(("half", "least_whole", "most_wrong"), [("tuning", 9, 0), ("held out", 7, 1)])
def test_the_model_labelled_lessons_are_grouped_as_well_as_the_docs_say(half, least_whole, most_wrong):
    _, whole, wrong = measure(half)
    assert len(whole) >= least_whole
    assert len(wrong) <= most_wrong


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Use pip install", "Never use `pip install`"),
        ("Use uv for Python dependencies, never pip", "Python dependencies need pip rather than uv"),
        ("Friday deploys are not allowed", "Deploy on Friday"),
        ("The build runs on Node 18", "Use Node 20 to run the build"),
        ("Billing keeps its sessions in Redis", "Search keeps its sessions in Redis"),
        ("Indent Python files with tabs", "Indent Python files with spaces"),
        ("Debug logging is on in staging", "In production, debug logging is on"),
    ],
)
def test_notes_that_disagree_or_have_other_subjects_stay_apart(first, second):
    assert grouped([note("a", first), note("b", second)]) == []
