import logging
import sys

import pytest
from django.db import OperationalError

from config.logs import WithoutStoredText

STORED = "zebra"


def fixed():
    raise RuntimeError("The index went back in time.")


def formatted():
    raise TypeError(f"cannot use {STORED}")


def database():
    raise OperationalError(f"database is locked\nDETAIL: {STORED}")


def disk():
    raise OSError(28, "No space left on device", STORED)


@pytest.mark.parametrize(
    ("fault", "last_line"),
    [
        (database, "django.db.utils.OperationalError: database is locked"),
        (disk, "OSError: No space left on device"),
        (fixed, "RuntimeError"),
        (lambda: 1 + STORED, "TypeError"),
        (formatted, "TypeError"),
        (lambda: {}[STORED], "KeyError"),
        (lambda: int(STORED), "ValueError"),
        (lambda: getattr(1, f"a' {STORED}"), "AttributeError"),
        (lambda: fixed(**{STORED: 1}), "TypeError"),
    ],
)
def test_the_log_keeps_a_message_that_holds_no_stored_text(fault, last_line):
    try:
        fault()
    except Exception:
        record = logging.makeLogRecord({"name": "carryover", "exc_info": sys.exc_info()})
    WithoutStoredText().filter(record)
    assert record.exc_text.splitlines()[-1] == last_line
    assert STORED not in record.exc_text
