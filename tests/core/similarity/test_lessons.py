import pytest

from tests.core.similarity.lessons import grouped, measure, note, queues_in


@pytest.mark.parametrize(
    ("name", "least_whole", "most_wrong"), [("lessons", 75, 2), ("held_out_lessons", 27, 0)]
)
def test_the_model_labelled_lessons_are_grouped_as_well_as_the_docs_say(name, least_whole, most_wrong):
    _, whole, wrong = measure(name)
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
        ("Celery tasks must be idempotent", "Name Celery tasks with a verb"),
        ("Run `pnpm lint` before committing", "Install packages with `pnpm`"),
        ("Prefer tabs to spaces in Python files", "Prefer spaces to tabs in Python files"),
        ("Never install packages with pip or conda", "Install packages with pip, not conda"),
        ("Never install packages with pip/conda", "Install packages with pip, not conda"),
        ("Don't run migrations on deploy", "Run migrations at startup, not on deploy, and seed later"),
        ("Do not squash commits when merging", "Squash commits, no merge commits"),
        ("Never mock the database in tests", "Mock the database, but not in integration tests"),
        ("Don't use pip to install packages", "Use pip, and never install packages by hand"),
        ("接口返回的数据必须分页", "数据库的接口必须加密"),
        ("提交代码之前要运行测试", "测试环境的代码每天部署"),
    ],
)
def test_notes_that_disagree_or_have_other_subjects_stay_apart(first, second):
    assert grouped([note("a", first), note("b", second)]) == []


def test_contradicting_notes_are_grouped_as_seldom_as_the_docs_say():
    [pairs] = queues_in("contradicting_lessons")
    assert len(pairs) == 54
    assert len([pair for pair in pairs if grouped([note("a", pair[0]), note("b", pair[1])])]) <= 2


def test_three_wordings_are_grouped_in_a_short_queue_without_their_neighbour():
    wordings = [
        "Restart the Celery worker after changing a task.",
        "After you edit a Celery task, the worker needs a restart.",
        "The Celery worker does not reload, so restart it when task code changes.",
    ]
    notes = [note(str(n), text) for n, text in enumerate([*wordings, "Name Celery tasks with a verb."])]
    assert [{each.content for each in group} for group in grouped(notes)] == [set(wordings)]


def test_chinese_wordings_of_one_lesson_are_grouped():
    assert grouped([note("a", "金额必须以分为单位保存"), note("b", "保存金额的时候以分为单位")])
