"""A question about one row of a table gets that row, wherever in the table it stands."""

import pytest

from memory.core.files.documents import upload_document
from memory.core.recall.serving import serve_recall
from memory.core.search.results import search
from memory.core.search.words.excerpts import excerpt
from memory.core.search.words.terms import parse
from tests.factories import add_memory

QUESTION = "What is the fee for Liechtenstein?"
HEADER = "| Country | Fee | Delivery |"
ROW = "| Liechtenstein | 41 EUR | 9 days |"


def table(length, place):
    rows = [f"| Region{number} | {number} EUR | 3 days |" for number in range(length)]
    return "\n".join([HEADER, "| --- | --- | --- |", *rows[:place], ROW, *rows[place:]])


@pytest.mark.parametrize("introduction", ["", "# Shipping\n\nPrices are per parcel.\n\n"])
@pytest.mark.parametrize(("length", "place"), [(25, 22), (200, 3), (200, 22), (200, 110), (200, 200)])
def test_search_and_recall_give_the_row(admin, scope, introduction, length, place):
    text = introduction + table(length, place)
    upload_document(admin, scope, "shipping.md", text.encode())
    scope.refresh_from_db()
    results = search(admin, scope, QUESTION)
    best = results.hits[0]
    assert ROW in best.excerpt
    assert text.split("\n")[best.line_of(results.wanted) - 1] == ROW
    for budget in (200, 1_000):
        recalled = serve_recall(admin, scope, run=str(budget), seen=[], prompt=QUESTION, budget=budget).text
        assert ROW in recalled, budget
        assert recalled.count(HEADER) == 1, budget
        assert recalled.count("\n") < 35, "Other parts of the table were sent too."


def test_recall_gives_the_row_of_a_table_in_a_memory(admin, scope):
    add_memory(admin, scope, title="Shipping", content=table(55, 45))
    scope.refresh_from_db()
    assert ROW in search(admin, scope, QUESTION).hits[0].excerpt
    recalled = serve_recall(admin, scope, run="r", prompt=QUESTION).text
    assert ROW in recalled
    assert HEADER in recalled


def test_a_question_about_the_columns_gets_the_header():
    assert HEADER in excerpt("Some words first. " * 30 + "\n\n" + table(25, 22), parse("delivery fee"))
