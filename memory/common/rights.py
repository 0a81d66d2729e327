"""What each role and each kind of key may do."""

from enum import Enum, StrEnum

# A request with this header has at most the access that it names, whatever its key allows.
ACCESS_HEADER = "Carryover-Access"


class Role(StrEnum):
    MEMBER = "member"
    REVIEWER = "reviewer"
    ADMIN = "admin"


class Access(StrEnum):
    """A key's level of access, from the lowest to the highest."""

    READ = "read"
    AGENT = "agent"
    WRITE = "write"


class Right(Enum):
    """A permission. Its value is the error message for a caller who lacks it."""

    READ = "This needs a member or a key of the organization."
    REPORT = "This needs a key with agent or write access."
    WRITE = "This needs a member, or a key with write access."
    USE_TRASH = "The trash is open to people only, in the dashboard."
    MAKE_KEYS = "Keys are made by people, in the dashboard."
    REVIEW = "This needs a reviewer or an admin, in the dashboard."
    ARCHIVE_ORGANIZATION = (
        "Archiving or restoring an organization memory needs a reviewer, an admin, "
        "or an organization-wide write key."
    )
    WRITE_ORGANIZATION = "Writing for the organization needs an admin, or an organization-wide write key."
    MANAGE_PROJECTS = "Managing projects and settings needs an admin, or an organization-wide write key."
    ADMINISTER = "This needs an admin of the organization, in the dashboard."


_MEMBER = frozenset({Right.READ, Right.REPORT, Right.WRITE, Right.USE_TRASH, Right.MAKE_KEYS})

ROLE_RIGHTS = {
    Role.MEMBER: _MEMBER,
    Role.REVIEWER: _MEMBER | {Right.REVIEW, Right.ARCHIVE_ORGANIZATION},
    Role.ADMIN: frozenset(Right),
}

_ACCESS_RIGHTS = {
    Access.READ: frozenset({Right.READ}),
    Access.AGENT: frozenset({Right.READ, Right.REPORT}),
    Access.WRITE: frozenset({Right.READ, Right.REPORT, Right.WRITE}),
}


def key_rights(
    access: Access, *, organization_wide: bool, maker: Role, for_command: bool = False
) -> frozenset[Right]:
    """A key never has more rights than the person who made it has now. `maker` is that person's role.

    A key that was approved for one command has all of its maker's rights that any key can have.
    """
    rights = _ACCESS_RIGHTS[access]
    if (organization_wide or for_command) and access == Access.WRITE:
        rights |= {Right.ARCHIVE_ORGANIZATION, Right.WRITE_ORGANIZATION, Right.MANAGE_PROJECTS}
    return rights & ROLE_RIGHTS[maker]
