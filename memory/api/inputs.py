"""The bases of what a call takes. They check types; lengths, ranges and choices are the core's."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel
from rapidfuzz import fuzz, process

from memory.common.refusals import Invalid

# A version, limit or offset: what every database takes as an integer.
Count = Annotated[int, Field(ge=0, le=2**31 - 1)]
# How alike two names are, out of 100, from which one counts as a misspelling of the other.
_MISSPELLING_SCORE = 85


class Params(BaseModel):
    """Query parameters or form fields, which all arrive as text."""

    model_config = ConfigDict(alias_generator=to_camel)

    @classmethod
    def refuse_misspelled(cls, sent: Iterable[str]) -> None:
        """Unknown names are ignored, but ignoring `dry_run` or `expires_at` would do the wrong thing."""
        known = [field.alias or name for name, field in cls.model_fields.items()]
        names = set(sent)
        unknown = sorted(names.difference(known))
        for missing in (name for name in known if unknown and name not in names):
            if match := process.extractOne(
                missing, unknown, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_MISSPELLING_SCORE
            ):
                raise Invalid(f"This call takes no {match[0]!r}. Did you mean {missing!r}?")

    def given(self, *but: str) -> dict[str, Any]:
        """What the client sent, by the names that the core uses."""
        return self.model_dump(exclude_unset=True, exclude=set(but))


class JsonBody(Params):
    model_config = ConfigDict(strict=True)

    @model_validator(mode="before")
    @classmethod
    def _read_names(cls, data: Any) -> Any:
        """A null counts as omitted."""
        if not isinstance(data, dict):
            return data
        sent = {name: value for name, value in data.items() if value is not None}
        cls.refuse_misspelled(sent)
        return sent


class Patch(JsonBody):
    model_config = ConfigDict(json_schema_extra={"minProperties": 1})

    def changes(self) -> dict[str, Any]:
        """Refuses a patch that changes nothing, which most often has a misspelled field."""
        if not self.given("version"):
            names = ", ".join(to_camel(name) for name in type(self).model_fields if name != "version")
            raise Invalid(f"There is nothing to change. Send at least one of: {names}.")
        return self.given()
