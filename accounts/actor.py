"""The `Actor` that every operation takes: who is calling, in which organization, with which rights."""

from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from accounts.models import ApiKey, Membership, Organization, User, first_or_raise
from memory.common.refusals import Forbidden, NotFound
from memory.common.rights import ROLE_RIGHTS, Right, Role


class Door(StrEnum):
    """The interface that a call came through. History stores it, and the REST API returns it, as `door`."""

    WEB = "web"
    ADMIN = "admin"
    REST = "rest"
    MCP = "mcp"
    CLI = "cli"
    SERVER = "server"


@dataclass(frozen=True)
class Actor:
    """A person or an API key. An actor with neither is the server itself, doing scheduled work."""

    organization: Organization
    door: Door
    rights: frozenset[Right]
    user: User | None = None
    key: ApiKey | None = None
    # If True, a change that would affect every project is refused until the person confirms it.
    means_one_project: bool = False

    @property
    def name(self) -> str:
        return f"{self.key} (key)" if self.key else str(self.user or "Carryover")

    @property
    def is_agent(self) -> bool:
        return self.key is not None

    @property
    def person_id(self) -> int | None:
        """The id of the person who is acting, or who made the key. None for a service key or the server."""
        return self.key.maker_id if self.key else self.user.pk if self.user else None

    @property
    def only_project_id(self) -> UUID | None:
        return self.key.project_id if self.key else None

    @property
    def can(self) -> dict[str, bool]:
        """The rights as a dictionary, so that a template can test `actor.can.review`."""
        return {right.name.lower(): right in self.rights for right in Right}

    def require(self, right: Right) -> None:
        if right not in self.rights:
            raise Forbidden(right.value)


def for_member(membership: Membership, door: Door) -> Actor:
    return Actor(membership.organization, door, ROLE_RIGHTS[Role(membership.role)], user=membership.user)


def for_server(organization: Organization) -> Actor:
    return Actor(organization, Door.SERVER, frozenset({Right.ADMINISTER}))


def for_person(user: User, organization_short_id: str, door: Door) -> Actor:
    """Raises NotFound for a non-member, so that outsiders cannot tell whether the organization exists."""
    own = Membership.objects.filter(user=user, organization__short_id=organization_short_id)
    missing = NotFound("There is no such organization.")
    return for_member(first_or_raise(own.select_related("organization", "user"), missing), door)
