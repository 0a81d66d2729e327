"""Finding a row by its id, or by the start of it."""

import re
from typing import TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet

from accounts.refusals import Invalid, NotFound

Row = TypeVar("Row", bound=Model)


def by_id(rows: QuerySet[Row], ref: str, what: str) -> Row:
    digits = ref.strip().replace("-", "")
    if not re.fullmatch(r"[0-9a-fA-F]{8,32}", digits):
        raise NotFound(f"That is not the id of a {what}: an id is a UUID, or its first 8 or more characters.")
    # A range, because PostgreSQL cannot match the start of a UUID through its index.
    found = list(rows.filter(pk__range=(UUID(digits.ljust(32, "0")), UUID(digits.ljust(32, "f"))))[:2])
    if not found:
        raise NotFound(f"There is no {what} with the id {ref.strip()} here.")
    if len(found) > 1:
        raise Invalid(f"More than one {what} has an id that starts with {ref.strip()}: give more of it.")
    return found[0]
