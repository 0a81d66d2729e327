"""The one way that the product says no. Each door maps a refusal to its own kind of reply."""


class Refusal(Exception):
    """A request that was turned down and changed nothing. `field` names the input at fault, if one is."""

    code: str
    status: int

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field


class Invalid(Refusal):
    code, status = "invalid", 400


class SecretFound(Refusal):
    code, status = "secret_found", 400


class Unauthorized(Refusal):
    code, status = "unauthorized", 401


class Forbidden(Refusal):
    code, status = "forbidden", 403


class NotFound(Refusal):
    code, status = "not_found", 404


class MemoryFull(Refusal):
    code, status = "memory_full", 409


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


class TooLarge(Refusal):
    code, status = "too_large", 413


class RateLimited(Refusal):
    code, status = "rate_limited", 429

    def __init__(self, message: str, *, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after
