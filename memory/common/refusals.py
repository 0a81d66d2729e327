"""The errors for requests that are turned down. The dashboard, REST and MCP each turn them into replies."""

from collections.abc import Mapping, Sequence
from typing import Any, Self


class Refusal(Exception):
    """A request that was turned down and changed nothing. `field` names the input at fault, if one is."""

    code: str
    status: int
    # The heading of the dashboard's error page.
    heading = "Nothing was changed"

    def __init__(self, message: str, *, field: str | None = None, problem: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.field = field
        self.problem = problem

    @classmethod
    def about(cls, field: str, problem: str) -> Self:
        """`problem` is the sentence without its subject, such as "must not be blank."."""
        return cls(f"{field.replace('_', ' ').capitalize()} {problem}", field=field, problem=problem)

    def naming(self, name: str) -> str:
        """The message for a caller who knows the field as `name`."""
        if self.problem:
            return f"{name} {self.problem}"
        return self.message if name == self.field else f"{name}: {self.message}"


class Invalid(Refusal):
    code, status = "invalid", 400


class ChooseUser(Invalid):
    """The files hold mem0 records of several users, or none of the user who was chosen."""

    code = "choose_user"

    def __init__(self, message: str, users: Sequence[str]) -> None:
        super().__init__(message, field="user")
        self.users = users


class SecretFound(Refusal):
    code, status = "secret_found", 400


class Unauthorized(Refusal):
    code, status = "unauthorized", 401


class Forbidden(Refusal):
    code, status = "forbidden", 403
    heading = "Not allowed"


class SignOnEnded(Forbidden):
    heading = "Sign-on was not completed"


class NotFound(Refusal):
    code, status = "not_found", 404
    heading = "Not found"


class LinkEnded(NotFound):
    heading = "This link no longer works"


class MemoryFull(Refusal):
    code, status = "memory_full", 409


class LimitTooLow(MemoryFull):
    """An import needs more slots than are free, and would fit if the limit were raised to `needed_limit`."""

    def __init__(self, message: str, needed_limit: int) -> None:
        super().__init__(message)
        self.needed_limit = needed_limit


class Duplicate(Refusal):
    code, status = "duplicate", 409


class LimitReached(Refusal):
    code, status = "limit_reached", 409


class StaleEdit(Refusal):
    """An edit made from an older version. Carries what is stored now, so that both texts can be shown."""

    code, status = "stale_edit", 409

    def __init__(self, message: str, *, version: int, content: str, title: str = "") -> None:
        super().__init__(message)
        self.version = version
        self.title = title
        self.content = content


class Overtaken(Refusal):
    """A decision is refused because someone else has made a newer one that the caller did not see."""

    code, status = "stale_edit", 409


class ChangedMeanwhile(Overtaken):
    """Values changed between a caller's reading and its write. Carries what is stored now."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        super().__init__(f"Someone has just changed: {', '.join(stored)}.")
        self.stored = stored


def refuse_if_changed(seen: Mapping[str, Any] | None, row: object) -> None:
    """Refuses if `row` differs from what the caller had `seen`. Read `row` under the write lock."""
    if stored := {name: now for name, then in (seen or {}).items() if (now := getattr(row, name)) != then}:
        raise ChangedMeanwhile(stored)


class TooLarge(Refusal):
    code, status = "too_large", 413


class RateLimited(Refusal):
    code, status = "rate_limited", 429

    def __init__(self, message: str, *, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after
