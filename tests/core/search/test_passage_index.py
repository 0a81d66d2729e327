from hypothesis import example, given
from hypothesis import strategies as st

from memory.core.search.words.passage_index import PassageIndex
from memory.core.search.words.passages import passages
from memory.core.search.words.ranking import match
from memory.core.search.words.spelling import near_spellings
from memory.core.search.words.terms import parse
from memory.core.search.words.text_index import TextIndex

PIECES = [
    *("deploy ", "deploys staging ", "the ", "txn_id ", "old_txn_id ", "pickCourierRate ", "fooBar™ ", "-> "),
    *("École ", "测试环境", "로그인은 ", "\n\n", "\n# Staging rules\nx\n", "word " * 90, "/api/v1 ", "😀"),
    "".join(f"w{number} " for number in range(300)),
    "# a\nstaging\n" * 20,
]
QUERIES = [
    *("deploy staging", "staging deploy", "the the", "txn_id", '"deploys  staging"', "->", "courier rate"),
    *(
        "`foobartm`",
        "ecole",
        '"测试"',
        "로그인",
        "/api/v1",
        "w298 w299",
        "rules x",
        "stagign deplyos",
        "word word",
    ),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12).map("".join)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.none() | texts), max_size=6))
@example([("a", "".join(PIECES)), ("b", "fooBar™"), ("a", None), ("c", "".join(reversed(PIECES)))])
def test_it_answers_as_a_text_index_of_the_passages_whatever_its_history(steps):
    index, left = PassageIndex(), {}
    for name, text in steps:
        if left.pop(name, None) is not None:
            index.remove(name)
        if text is not None:
            index.add([(name, f"docs/{name}.md", text)])
            left[name] = text
        index.settle()
    plain, cut = TextIndex(), {}
    for name, text in left.items():
        for passage in passages(text):
            cut[f"{name}:{passage.offset}"] = (f"docs/{name}.md", passage)
            plain.add(f"{name}:{passage.offset}", f"{name} {passage.heading}", passage.text)
    assert dict(index.passages) == cut
    some = {*list(cut)[::2], "a:1", "elsewhere:0"}
    for query in [*QUERIES, *(text[-30:] for text in left.values())]:
        assert match(parse(query), [index]) == match(parse(query), [plain])
        assert near_spellings(query, [index]) == near_spellings(query, [plain])
        for term in parse(query).terms:
            assert set(index.postings_among(some)(term)) == set(plain.postings_among(some)(term))
    assert index.term_count == plain.term_count
