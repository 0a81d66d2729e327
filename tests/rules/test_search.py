import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.rules.search import TextIndex, match, passages
from memory.rules.search.passages import MOST_CHARS

TEXTS = {
    "staging": ("Staging sign-in", "Signing in on staging takes the QA account."),
    "words": (
        "Txn id and api v1 test",
        "The txn has an id. The api is at v1. A tier1 test runs 100 times.",
    ),
    "txn": ("Ledger", "Rows are joined on txn_id, which is never null, in the nightly job of the ledger."),
    "api": ("Base", "Everything is served under /api/v1/users and its neighbours."),
    "later": ("Next", "One day there will be /api/v10, at 1100% of the cost."),
    "coverage": ("Coverage", "We ask for 100% on new code."),
    "tier": ("Accounts", "Use tier1-test for checkout."),
    "chinese": ("环境", "测试环境的登录页面在首页右上角。"),
    "korean": ("계정", "로그인은 관리자 계정으로 합니다."),
    "school": ("École", "Die Straße führt zur Schule."),
    "arrow": ("Arrows", "Write -> between steps."),
}


def index_of(texts):
    index = TextIndex()
    for key, (title, text) in texts.items():
        index.add(key, title, text)
    return index


def ranking(query, index):
    scores = match(query, [index]).ranked()
    return sorted(scores, key=scores.get, reverse=True)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("how do I sign in on staging?", "staging"),
        ("how do I check out?", "tier"),
        ("txn_id", "txn"),
        ("where is `TXN_ID` used?", "txn"),
        ("/api/v1", "api"),
        ("100%", "coverage"),
        ("tier1-test", "tier"),
        ('"nightly job"', "txn"),
        ("登录", "chinese"),
        ("怎么登录？", "chinese"),
        ("로그인", "korean"),
        ("ecole STRASSE", "school"),
        ("->", "arrow"),
    ],
)
def test_the_best_text_comes_first(query, first):
    assert ranking(query, index_of(TEXTS))[0] == first


def test_a_word_counts_for_more_in_the_title():
    index = index_of({"body": ("Notes", "deploy steps"), "title": ("Deploy", "notes steps")})
    assert ranking("deploying", index) == ["title", "body"]


@pytest.mark.parametrize("query", ["", "zzqx", "录登", "what is the zzqx?"])
def test_what_no_text_holds_finds_nothing(query):
    assert ranking(query, index_of(TEXTS)) == []


@given(st.lists(st.tuples(st.sampled_from("abc"), st.none() | st.text())), st.text())
def test_an_index_scores_the_same_whatever_its_history(steps, query):
    index, left = TextIndex(), {}
    for key, text in steps:
        if text is None:
            index.remove(key)
            left.pop(key, None)
        else:
            index.add(key, text[:3], text)
            left[key] = (text[:3], text)
        index.settle()
    query += " ".join(text or "" for _, text in steps)
    assert match(query, [index]) == match(query, [index_of(left)])


@given(
    st.lists(st.sampled_from(["\n", "\n\n", "# Title\n", "```\n", "word " * 90, "字" * 700, "End. ", "\x0c"]))
)
def test_passages_hold_all_of_a_file_and_say_where(parts):
    text = "".join(parts)
    cut = list(passages(text))
    assert "".join("".join(passage.text for passage in cut).split()) == "".join(text.split())
    for passage in cut:
        assert len(passage.text) <= MOST_CHARS
        assert text.startswith(passage.text, passage.offset)
        assert passage.line == text.count("\n", 0, passage.offset) + 1


def test_a_passage_stands_under_its_heading():
    cut = passages("# Guide\n## Login\nUse SSO.\n```\n# comment\n```\n## Billing\nMonthly.")
    assert [(passage.line, passage.heading) for passage in cut] == [(1, "Login"), (7, "Billing")]
