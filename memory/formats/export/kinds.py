"""The formats of an export. This is a module of its own so that the CLI need not load pydantic."""

from enum import StrEnum


class Format(StrEnum):
    JSON = "json"
    MARKDOWN = "markdown"
    CSV = "csv"

    @property
    def suffix(self) -> str:
        return "md" if self == Format.MARKDOWN else self.value

    @property
    def media_type(self) -> str:
        return "application/json" if self == Format.JSON else f"text/{self}; charset=utf-8"
