import pytest

from tests.core.similarity.lessons import grouped, measure, note


@pytest.mark.parametrize(
    ("name", "least_whole", "most_wrong"), [("lessons", 24, 2), ("held_out_lessons", 10, 0)]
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
        ("接口返回的数据必须分页", "数据库的接口必须加密"),
        ("提交代码之前要运行测试", "测试环境的代码每天部署"),
    ],
)
def test_notes_that_disagree_or_have_other_subjects_stay_apart(first, second):
    assert grouped([note("a", first), note("b", second)]) == []


def test_chinese_wordings_of_one_lesson_are_grouped():
    assert grouped([note("a", "金额必须以分为单位保存"), note("b", "保存金额的时候以分为单位")])
