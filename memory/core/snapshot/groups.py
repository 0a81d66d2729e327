"""A set of memories, notes or files, with the indexes that other topics build over it."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, Generic, Protocol, TypeVar, cast

from memory.core.snapshot.entry import Entry, File

Member = TypeVar("Member", Entry, File)


class Index(Protocol):
    """A topic's index, such as search's. It should only note each change, and do its analysis when used."""

    def put(self, member: Any, /) -> None: ...

    def remove(self, member_id: str, /) -> None: ...


AnyIndex = TypeVar("AnyIndex", bound=Index)


class Group(Generic[Member]):
    def __init__(self) -> None:
        self.members: dict[str, Member] = {}
        self.indexes: dict[Hashable, Index] = {}
        # The total length of the members' texts.
        self.length = 0
        self._copy: dict[str, Member] | None = None

    def index(self, kind: Callable[..., AnyIndex], *arguments: Hashable) -> AnyIndex:
        """This group's `kind(*arguments)`. It is built on first use, and is told of every later change."""
        key = (kind, arguments)
        if key not in self.indexes:
            self.indexes[key] = kind(*arguments)
            for member in self.members.values():
                self.indexes[key].put(member)
        return cast(AnyIndex, self.indexes[key])

    def add(self, member: Member) -> None:
        self.remove(member.id)
        self.members[member.id], self._copy = member, None
        self.length += member.size
        for index in self.indexes.values():
            index.put(member)

    def remove(self, member_id: str) -> None:
        if member := self.members.pop(member_id, None):
            self._copy = None
            self.length -= member.size
            for index in self.indexes.values():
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
