"""What people call a project, a key, an organization or themselves."""

from django.dispatch import Signal

from accounts.models import NAME_CHARS, Organization
from memory.common.inputs import clean_line

# What a secret looks like is known above this package: `memory.core.screening` answers by refusing one.
naming = Signal()


def clean_name(
    value: str, field: str = "name", *, within: Organization | None = None, required: bool = True
) -> str:
    """`within` is the organization whose word on what is no secret counts."""
    name = clean_line(value, field, limit=NAME_CHARS, required=required)
    naming.send(None, name=name, field=field, organization=within)
    return name
