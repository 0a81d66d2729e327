import re
from unittest import mock

from hypothesis import example, given
from hypothesis import strategies as st

from memory.core.search import indexes
from memory.core.search.indexes import FileWords
from memory.core.search.words.passages import passages
from memory.core.search.words.ranking import match
from memory.core.search.words.spelling import near_spellings
from memory.core.search.words.terms import parse, searchable, standing_alone
from memory.core.search.words.text_index import TextIndex
from memory.core.snapshot.entry import File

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
def test_it_answers_as_a_new_index_of_the_passages_whatever_its_history(steps):
    index, left = FileWords(), {}
    with mock.patch.object(indexes, "read_texts", lambda names: [(name, left[name]) for name in names]):
        for name, text in steps:
            if left.pop(name, None) is not None:
                index.remove(name)
            if text is not None:
                index.put(File(name, 1, f"docs/{name}.md", organization=False))
                left[name] = text
            index.settle()
    plain, cut, folded = TextIndex(), {}, {}
    for name, text in left.items():
        for passage in passages(text):
            key, title = f"{name}:{passage.offset}", f"{name} {passage.heading}"
            cut[key], folded[key] = passage, f"{searchable(title)}\n{searchable(passage.text)}"
            plain.add(key, title, passage.text)
    assert dict(index.passages) == cut
    for query in [*QUERIES, *(text[-30:] for text in left.values())]:
        assert match(parse(query), [index]) == match(parse(query), [plain])
        assert near_spellings(query, [index]) == near_spellings(query, [plain])
        for literal in parse(query).literals:
            having = {key for key, text in folded.items() if re.search(standing_alone(literal), text)}
            assert index.literal_matches(literal).keys() == having
    assert index.term_count == plain.term_count
