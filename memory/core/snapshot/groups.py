"""A set of memories, notes or files, with the indexes that other topics build over it."""

from collections.abc import Callable, Hashable, Mapping
from itertools import islice
from typing import Any, Generic, Protocol, TypeVar, cast

from memory.core.snapshot.entry import Entry, File

Member = TypeVar("Member", Entry, File)

# An index takes this many members while it holds the lock, so building it holds up no other request for long.
TEXTS_A_TURN = 50


class Index(Protocol):
    """A topic's index, such as search's. If it has a method `settle`, that is called after each batch."""

    def put(self, member: Any, /) -> None: ...

    def remove(self, member_id: str, /) -> None: ...


AnyIndex = TypeVar("AnyIndex", bound=Index)


class Group(Generic[Member]):
    def __init__(self) -> None:
        self.members: dict[str, Member] = {}
        # Each index, with the members that it has not been given yet.
        self.indexes: dict[Hashable, tuple[Index, dict[str, Member]]] = {}
        # The total length of the members' texts.
        self.length = 0
        self._copy: dict[str, Member] | None = None

    def index(self, kind: Callable[..., AnyIndex], *arguments: Hashable) -> AnyIndex:
        """This group's `kind(*arguments)`, up to date. It is built on first use."""
        self.build(kind, *arguments, most=None)
        return cast(AnyIndex, self.indexes[kind, arguments][0])

    def build(
        self, kind: Callable[..., Index], *arguments: Hashable, most: int | None = TEXTS_A_TURN
    ) -> bool:
        """Gives the index `most` of the members that it lacks. Returns whether any are left."""
        if (kind, arguments) not in self.indexes:
            self.indexes[kind, arguments] = (kind(*arguments), dict(self.members))
        index, waiting = self.indexes[kind, arguments]
        for member_id in list(islice(waiting, most)):
            index.put(waiting.pop(member_id))
        if hasattr(index, "settle"):
            index.settle()
        return bool(waiting)

    @property
    def term_count(self) -> int:
        """How many different words the indexes hold, added up over those that count them."""
        return sum(getattr(index, "term_count", 0) for index, _ in self.indexes.values())

    def add(self, member: Member) -> None:
        self.remove(member.id)
        self.members[member.id], self._copy = member, None
        self.length += member.size
        for _, waiting in self.indexes.values():
            waiting[member.id] = member

    def remove(self, member_id: str) -> None:
        if member := self.members.pop(member_id, None):
            self._copy = None
            self.length -= member.size
            for index, waiting in self.indexes.values():
                if not waiting.pop(member_id, None):
                    index.remove(member_id)

    def replace_all(self, members: Mapping[str, Member]) -> None:
        """Members that have not changed stay in the indexes."""
        for member_id in self.members.keys() - members.keys():
            self.remove(member_id)
        for member in members.values():
            if self.members.get(member.id) != member:
                self.add(member)

    def copy(self) -> Mapping[str, Member]:
        """The members by id, in a mapping that later changes leave alone."""
        if self._copy is None:
            self._copy = dict(self.members)
        return self._copy
