"""Parses and formats the time at which a memory expires."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time

from memory.common.refusals import Invalid
from memory.common.text import squeeze

NEVER = "never"

# Replies give times in milliseconds. Matching that lets a program send back a time that it read.
_END_OF_DAY = time(23, 59, 59, 999_000)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_FORMS = "a date such as 2031-03-14, or a time with its zone, such as 2031-03-14T17:00Z"
_DAY_AND_TIME = re.compile(r"(\w+)[-./, ]+(\w+)[-./, ]+(\d+)\.?(?:,?[T ]+(\d.*))?", re.IGNORECASE)
_DAY_ORDERS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")


def clean_expiry(
    value: str | datetime, field: str = "expires_at", *, assume_utc: bool = False
) -> datetime | None:
    """Parses an expiry. A date alone means the end of that day in UTC. `NEVER` and "" give None."""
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


def read_expiry(text: str, subject: str) -> datetime | None:
    """Parses an imported expiry, in any unambiguous format. `subject` names the value in an error."""
    if text.lower() == NEVER:
        return None
    separated = re.sub(r"\A(\d{4})(\d\d)(\d\d)(?=T|\Z)", r"\1-\2-\3", squeeze(text[:100]))
    if found := _DAY_AND_TIME.fullmatch(separated):
        days = _readings(" ".join(found.groups()[:3]), _DAY_ORDERS)
        if len(days) > 1:
            raise Invalid(f"{subject} could be {days[0].date()} or {days[1].date()}. Write one of those.")
        clock = (found[4] or "").removesuffix(" UTC")
        clock = next((str(moment.time()) for moment in _readings(clock, _CLOCKS)), clock)
        with suppress(Invalid):
            if days:
                # A time without a zone is taken as UTC, since the file's writer cannot be asked.
                return clean_expiry(f"{days[0].date()} {clock}", assume_utc=True)
    raise Invalid(f"{subject} cannot be read as an expiry. Give {_FORMS}.")


def _readings(text: str, formats: Sequence[str]) -> list[datetime]:
    """Returns each different value that the text has in one of these formats."""
    readings = set()
    for format in formats:
        with suppress(ValueError):
            readings.add(datetime.strptime(text, format).replace(tzinfo=UTC))
    return sorted(readings)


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
