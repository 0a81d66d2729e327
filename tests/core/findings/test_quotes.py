import pytest

from memory.core.findings.quotes import QuoteFinder

RULES = """Refunds need [an approval](https://example.com/a) first.
> Orders ship within
> two working days.
Every thirdparty script is pinned.
The balance is at least -5 euros."""


@pytest.mark.parametrize(
    ("quote", "place"),
    [
        ("Refunds need an approval first", ("rules", 1)),
        ("need [an approval](https://example.com/a) first", ("rules", 1)),
        ("Orders ship within two working days", ("rules", 2)),
        ("Every third-party script is pinned", ("rules", 4)),
        ("The balance is at least 5 euros", None),
    ],
)
def test_a_sentence_is_found_as_a_reader_sees_it(quote, place):
    finder = QuoteFinder()
    finder.add("rules", RULES)
    assert finder.find(quote) == place
