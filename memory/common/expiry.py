"""Parses and formats the time at which a memory expires."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time

from memory.common.refusals import Invalid

NEVER = "never"

# Replies give times in milliseconds. Matching that lets a program send back a time that it read.
_END_OF_DAY = time(23, 59, 59, 999_000)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_FORMS = "a date such as 2031-03-14, or a time with its zone, such as 2031-03-14T17:00Z"


def clean_expiry(
    value: str | datetime, field: str = "expires_at", *, assume_utc: bool = False
) -> datetime | None:
    """A date alone means the end of that day in UTC. None for `NEVER`, or an empty text."""
    text = str(value).strip()
    if text.lower() in ("", NEVER):
        return None
    try:
        if _DATE.fullmatch(text):
            return datetime.combine(date.fromisoformat(text), _END_OF_DAY, UTC)
        moment = datetime.fromisoformat(text.upper())
        if moment.tzinfo is None:
            if not assume_utc:
                raise Invalid.about(field, f"has no time zone. Give {_FORMS}.")
            moment = moment.replace(tzinfo=UTC)
        return moment.astimezone(UTC).replace(microsecond=moment.microsecond // 1000 * 1000)
    except (ValueError, OverflowError):
        raise Invalid.about(field, f"must be {_FORMS}.") from None


def written(expiry: datetime | None) -> str:
    """Formats an expiry as the shortest text that `clean_expiry` parses back to the same value."""
    if expiry is None:
        return NEVER
    moment = expiry.astimezone(UTC).replace(tzinfo=None)
    if moment.time() == _END_OF_DAY:
        return moment.date().isoformat()
    exactness = "milliseconds" if moment.microsecond else "seconds" if moment.second else "minutes"
    return f"{moment.isoformat(timespec=exactness)}Z"


def latest(expiries: Sequence[datetime | None]) -> datetime | None:
    """The latest expiry, or None if any of them is None, which means that it never expires."""
    return max(filter(None, expiries)) if all(expiries) else None


def has_passed(expiry: datetime | None, now: datetime) -> bool:
    return expiry is not None and expiry <= now
