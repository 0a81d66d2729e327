import pytest

from memory.common.expiry import clean_expiry, written
from memory.common.refusals import Invalid


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (" 2031-03-14 ", "2031-03-14"),
        ("9999-12-31", "9999-12-31"),
        ("2031-03-14 17:00+01:00", "2031-03-14T16:00Z"),
        ("2031-03-14t17:00:05z", "2031-03-14T17:00:05Z"),
        ("2031-03-14T17:00:05.123456Z", "2031-03-14T17:00:05.123Z"),
        ("Never", "never"),
        ("", "never"),
    ],
)
def test_what_is_shown_reads_back_the_same(given, shown):
    assert written(clean_expiry(given)) == shown
    assert clean_expiry(shown) == clean_expiry(given)


@pytest.mark.parametrize("given", ["2031-02-30", "03/04/2031", "soon", "9999-12-31T23:00-05:00", "\0"])
def test_anything_else_is_refused(given):
    with pytest.raises(Invalid, match="must be a date such as"):
        clean_expiry(given)
