import logging
import sys

import pytest

from config.logs import WithoutStoredText

STORED = "zebra"


def fixed():
    raise RuntimeError("The index went back in time.")


def formatted():
    raise TypeError(f"cannot use {STORED}")


@pytest.mark.parametrize(
    ("fault", "last_line"),
    [
        (fixed, "RuntimeError: The index went back in time."),
        (lambda: {}["title"], "KeyError: title"),
        (lambda: None.title, "AttributeError: 'NoneType' object has no attribute 'title'"),
        (lambda: [STORED][1], "IndexError: list index out of range"),
        (lambda: 1 + STORED, "TypeError: unsupported operand type(s) for +: 'int' and 'str'"),
        (formatted, "TypeError"),
        (lambda: {}[STORED], "KeyError"),
        (lambda: int(STORED), "ValueError"),
        (lambda: getattr(1, f"a' {STORED}"), "AttributeError: 'int' object has no attribute …"),
        (lambda: fixed(**{STORED: 1}), "TypeError: fixed() got an unexpected keyword argument …"),
    ],
)
def test_the_log_keeps_a_message_that_holds_no_stored_text(fault, last_line):
    try:
        fault()
    except Exception:
        record = logging.makeLogRecord({"name": "carryover", "exc_info": sys.exc_info()})
    WithoutStoredText().filter(record)
    assert record.exc_text.splitlines()[-1] == last_line
