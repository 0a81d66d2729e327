from datetime import UTC, datetime, timedelta

from django.utils import timezone

# Soon enough that sessions and Undo outlast it.
DAY = (datetime.now(UTC) + timedelta(days=2)).date().isoformat()
LATER_DAY = (datetime.now(UTC) + timedelta(days=5)).date().isoformat()
END = datetime.fromisoformat(f"{DAY}T23:59:59.999Z")


def move_clock(monkeypatch, to=END):
    monkeypatch.setattr(timezone, "now", lambda: to)
