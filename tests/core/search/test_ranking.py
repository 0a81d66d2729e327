import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.core.search.words import excerpts
from memory.core.search.words.passages import MOST_CHARS, passages
from memory.core.search.words.ranking import match
from memory.core.search.words.spelling import MOST_WORDS, near_spellings
from memory.core.search.words.terms import parse, symbol
from memory.core.search.words.text_index import TextIndex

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
    scores = match(parse(query), [index]).ranked()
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


def counted_words(index):
    return index._word_counts, sorted(word for words in index._shapes.values() for word in words)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.none() | st.text())), st.text())
def test_an_index_scores_the_same_whatever_its_history(steps, query):
    index, left = TextIndex(), {}
    for key, text in steps:
        index.remove(key)
        left.pop(key, None)
        if text is not None:
            index.add(key, text[:3], text)
            left[key] = (text[:3], text)
    query += " ".join(text or "" for _, text in steps)
    fresh = index_of(left)
    assert match(parse(query), [index]) == match(parse(query), [fresh])
    assert counted_words(index) == counted_words(fresh)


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


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("courier rate", "pickCourierRate"),
        ("reserveInventory", "reserveInventoryHold"),
        ("reserve_inventory", "ReserveInventoryHold"),
        ("reserveInventory", "reserve_inventory_hold"),
        ("ReserveInventory", "reserve-inventory-hold"),
        ("http", "parseHTTPHeader"),
        ("header", "HTTPHeader"),
        ("urls", "listURLs"),
        ("s3", "S3Client"),
        ("courier", "调用pickCourierRate函数"),
    ],
)
def test_a_name_is_found_by_its_parts(query, name):
    assert ranking(query, index_of({"code": ("Note", f"Call {name} first."), "other": ("Note", "No.")})) == [
        "code"
    ]


@pytest.mark.parametrize(
    ("query", "name", "longer"),
    [
        ("who calls reserveInventory?", "reserveInventory", "reserveInventoryHold"),
        ("ReserveInventory", "ReserveInventory", "ReserveInventoryHold"),
        ("reserve_inventory", "reserve_inventory", "reserve_inventory_hold"),
        ("reserve-inventory", "reserve-inventory", "bulk-reserve-inventory"),
    ],
)
def test_the_exact_name_comes_first(query, name, longer):
    texts = {
        "exact": ("Checkout", f"{'The cart does much else. ' * 20} Then {name} runs."),
        "longer": (longer, f"{longer} calls {longer}."),
        "prose": ("Reserve inventory", "Calls reserve inventory."),
    }
    assert ranking(query, index_of(texts))[0] == "exact"


def test_a_products_name_in_a_sentence_is_no_literal():
    assert parse("how do we deploy from GitHub to macOS?").literals == []


@pytest.mark.parametrize(
    ("query", "spellings"),
    [
        ("stagign acount", {"stagign": "staging", "acount": "account"}),
        ("elgder", {}),
        ("eldger", {"eldger": "ledger"}),
        ("neigbors", {}),
        ("nieghbors", {"nieghbors": "neighbours"}),
        ("lightly", {}),
        ("whihc", {}),
        ("rowz tier2 qwxzvbnm", {}),
        ('"stagign" `acount`', {}),
        ("staged accounts", {}),
        (" ".join(f"zzzz{letter}" for letter in "abcdefghijklmnop"[:MOST_WORDS]) + " stagign", {}),
    ],
)
def test_only_an_unknown_word_is_respelled_and_only_if_it_is_near(query, spellings):
    assert near_spellings(query, [index_of(TEXTS)]) == spellings


def test_a_hidden_text_has_no_part_in_spelling():
    index = index_of({"hidden": ("", "deployments stagign"), "open": ("", "deploy staging")})
    assert near_spellings("deploymetns stagign", [index], {"hidden"}) == {"stagign": "staging"}


@pytest.mark.parametrize("query", ["courier rate order", "->", "退款"])
def test_an_excerpt_is_where_the_query_matched(query):
    filler = "An order is packed at the depot. " * 30
    rule = "Use pickCourierRate -> 退款."
    assert rule in excerpts.excerpt(f"{filler}{rule} {filler}", parse(query))


@given(
    st.lists(st.sampled_from(["\n", " " * 300, "word " * 90, "字" * 700, "End. ", "x"])), st.text("dnewor 字")
)
def test_an_excerpt_is_a_short_stretch_of_the_text(parts, query):
    text = "".join(parts)
    found = excerpts.excerpt(text, parse(query))
    assert found in text
    assert len(found) <= excerpts.MOST_CHARS
    assert bool(found.strip()) == bool(text.strip())


_PHRASES = st.lists(st.sampled_from(["ledger", "invoice", "staging", "txn_id", "port"]), max_size=4).map(
    " ".join
)


@given(st.lists(_PHRASES, max_size=12), _PHRASES, st.integers(1, 5))
def test_asking_for_the_best_few_changes_neither_them_nor_the_count(texts, query, most):
    numbered = [(str(number), ("", text)) for number, text in enumerate(texts)]
    indexes = [index_of(dict(numbered[::2])), index_of(dict(numbered[1::2]))]
    every, few = match(parse(query), indexes).ranked(), match(parse(query), indexes, most)
    least = min(sorted(every.values(), reverse=True)[:most], default=0)
    best = {key: score for key, score in every.items() if score >= least}
    assert best.items() <= few.ranked().items() <= every.items()
    assert len(few.ranked()) + few.left_out == len(every)


def test_a_word_that_only_shares_a_symbol_is_no_neighbour():
    assert symbol("writer") == symbol("timeout")
    texts = {"writer": ("", "The cache writer"), "timeout": ("", "The cache timeout")}
    index = index_of(texts | {"one": ("", "A timeout"), "other": ("", "Another timeout")})
    assert [index.keys[number] for number in index.side_by_side("cach", "timeout")] == ["timeout"]
