"""The bases of what a call takes. They check types; lengths, ranges and choices are the core's."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from accounts.refusals import Invalid

# A version, limit or offset: what every database takes as an integer.
Count = Annotated[int, Field(ge=0, le=2**31 - 1)]


class Params(BaseModel):
    """Query parameters or form fields, which all arrive as text."""

    model_config = ConfigDict(alias_generator=to_camel)

    def given(self, *but: str) -> dict[str, Any]:
        """What the client sent, by the names that the core uses."""
        return self.model_dump(exclude_unset=True, exclude=set(but))


class JsonBody(Params):
    model_config = ConfigDict(strict=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_omitted(cls, data: Any) -> Any:
        return {name: v for name, v in data.items() if v is not None} if isinstance(data, dict) else data


class Patch(JsonBody):
    model_config = ConfigDict(json_schema_extra={"minProperties": 1})

    def changes(self) -> dict[str, Any]:
        """Refuses a patch that changes nothing, which most often has a misspelled field."""
        if not self.given("version"):
            names = ", ".join(to_camel(name) for name in type(self).model_fields if name != "version")
            raise Invalid(f"There is nothing to change. Send at least one of: {names}.")
        return self.given()
