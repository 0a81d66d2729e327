import random
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.common.vocabulary import Category, Importance
from memory.core.similarity import index, statements
from memory.core.similarity.index import LikenessIndex, compare
from memory.core.snapshot.entry import Entry
from tests.core.similarity.likeness_pairs import HALVES, labelled, raised, raised_by_note
from tests.core.similarity.paraphrases import found_again


def entry(title, content):
    return Entry("id", 1, title, content, Category("project"), Importance("medium"), False, False, 0.0)


def reason(first, second):
    """The one answer of both orders, of `compare` and of the index."""
    orders = [(first, second), (second, first)]
    [answer] = {compare(entry(*a), entry(*b)) for a, b in orders} | {raised(a, b) for a, b in orders}
    return answer


@pytest.mark.parametrize("half", HALVES)
def test_the_model_labelled_pairs_meet_their_targets(half):
    found = {label: [reason(*pair) for pair in pairs] for label, pairs in labelled(half).items()}
    queued = {label: sum(map(bool, reasons)) / len(reasons) for label, reasons in found.items()}
    assert min(map(len, found.values())) >= 40
    assert min(queued["duplicate"], queued["conflict"]) >= 0.85
    assert queued["unrelated"] <= 0.05
    assert "duplicate" not in found["conflict"]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Login is at /login", "Login is at /login.", "duplicate"),
        ("The cache is disabled", "The cache isn’t enabled", "duplicate"),
        ("Login is at /login", "Login is at /signin", "conflict"),
        ("Cache is Redis", "Cache is Valkey", "conflict"),
        ("The parser is written in C", "The parser is written in C++", "conflict"),
        ("New teams start on plan A", "New teams start on plan B", "conflict"),
        ("Reports are copied to the archive", "Reports are copied from the archive", "conflict"),
        ("Reviewers must sign commits", "Reviewers may sign commits", "conflict"),
        ("The client retries on 500", "The client retries on 500 and 503", "conflict"),
        ("Alert when free disk is < 5 GB", "Alert when free disk is > 5 GB", "conflict"),
        ("Debug logging is on by default in staging", "Debug logging is off by default in production", None),
        ("Worker 1 listens on port 80", "Worker 2 listens on port 80", None),
        ("Detail 1", "Detail 2", None),
        ("...", "!!!", None),
    ],
)
def test_small_differences(first, second, expected):
    assert reason(("Fact 1", first), ("Fact 2", second)) == expected


def test_a_text_without_a_subject_takes_its_title():
    billing = ("Billing", "Runs on port 8001")
    assert reason(billing, ("Billing service", "Runs on port 8002")) == "conflict"
    assert reason(billing, ("Search", "Runs on port 8002")) is None


def test_one_changed_number_in_a_long_text_is_a_conflict():
    text = " ".join(f"Step s{number} follows." for number in range(200))
    assert reason(("A", f"{text} Wait 5 seconds."), ("B", f"{text} Wait 9 seconds.")) == "conflict"


WORDS = "the is not staging production runs use port 80 443 /login to from cache 缓存 off it owns and".split()  # noqa: SIM905
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=8).map(" ".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_the_order_and_the_way_of_asking_do_not_matter(title, shared, one, other):
    reason((title, f"{shared} {one}"), ("Fact", f"{shared} {other}"))
    reason((title, f"{one} {shared}"), (title, f"{other} {shared}"))


def test_the_index_follows_edits_and_names_the_closest_first():
    held = LikenessIndex()
    held.add("far", "", "The login page is at /signin")
    held.add("near", "", "The login page is at /login.")
    asked = ("", "The login page is at /login")
    assert held.look_alikes(*asked) == [("near", "duplicate"), ("far", "conflict")]
    assert held.look_alikes(*asked, but="near") == [("far", "conflict")]
    held.add("near", "", "Backups run nightly")
    held.remove("far")
    assert held.look_alikes(*asked) == []


def test_a_look_alike_is_found_among_one_template_with_few_comparisons(monkeypatch):
    held, compared, judge = LikenessIndex(), [], index.judge
    for number in range(2000):
        held.add(str(number), "Fact", f"Service s{number} listens on port {number}")
    monkeypatch.setattr(index, "judge", lambda *pair: compared.append(pair) or judge(*pair))
    assert held.look_alikes("Fact", "Service s7 listens on port 9999") == [("7", "conflict")]
    assert len(compared) <= index.MOST_COMPARED


@pytest.mark.parametrize("half", HALVES)
def test_the_earlier_wording_of_a_fact_is_among_the_nearest(half):
    found = found_again(half)
    assert sum(found) / len(found) >= 0.8


@pytest.mark.parametrize("half", HALVES)
def test_the_pairs_meet_their_targets_when_the_second_is_a_note(half):
    pairs = labelled(half)
    queued = {
        label: sum(bool(raised_by_note(*pair)) for pair in rows) / len(rows) for label, rows in pairs.items()
    }
    assert min(queued["duplicate"], queued["conflict"]) >= 0.85
    assert queued["unrelated"] <= 0.05


@pytest.mark.parametrize("titles", [("Node", "Runtime"), ("Node 18", "Node 20"), ("Rule", "Rule")])
@pytest.mark.parametrize(
    ("first", "second", "conflicts"),
    [
        ("Use pip install", "Never use `pip install`", True),
        ("The build runs on Node 18", "The build runs on Node 20", True),
        ("The build runs on Node 18", "The store runs on Node 20", False),
        ("Use Redis for caching", "Use Redis for queues", False),
        ("3. Print both text and JSON", "- Print `--as json` and `--as text`, both", False),
        ("Adding checks: lint-rule-maker", "lint-rule-maker: drafting thorough lint checks", False),
    ],
)
def test_conflicts_do_not_depend_on_titles_or_word_order(titles, first, second, conflicts):
    assert (reason((titles[0], first), (titles[1], second)) == "conflict") == conflicts


def test_an_index_looks_for_the_subjects_of_only_the_texts_that_it_compares():
    texts = LikenessIndex()
    with mock.patch.object(statements, "_subject", wraps=statements._subject) as find_subject:
        for number in range(50):
            texts.add(str(number), "Rule", f"Service{number} needs library{number}")
        texts.add("cache", "Cache", "Cache is Redis")
        assert texts.look_alikes("Cache", "Cache is Valkey") == [("cache", "conflict")]
    assert find_subject.call_count == 2


@pytest.mark.parametrize("seed", range(5))
def test_a_long_text_is_compared_with_its_reworded_copy_and_with_few_others(seed):
    chance, held = random.Random(seed), LikenessIndex()
    vocabulary = [f"word{number}" for number in range(3_000)]
    texts = [chance.sample(vocabulary, 80) for _ in range(200)]
    for number, words in enumerate(texts):
        held.add(str(number), "Rule", " ".join(words))
    reworded = [chance.choice(vocabulary) if chance.random() < 0.4 else word for word in texts[7]]
    numbers = held.candidates(statements.read("Rule", " ".join(reworded)))
    assert numbers[0] == 7
    assert len(numbers) <= 3
