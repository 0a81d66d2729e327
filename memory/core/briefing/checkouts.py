"""Decides which imported memories a run does not need, given the checkout that it works in."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping
from typing import NamedTuple

from memory.common.origins import Origin, are_several, is_same_repository
from memory.core.snapshot.current import Snapshot
from memory.core.snapshot.entry import Entry, Mark, Marks


class Checkout(NamedTuple):
    """It holds only values from stored origins, so a caller cannot make it large."""

    other_repositories: frozenset[str] = frozenset()
    loaded_files: frozenset[Origin] = frozenset()
    excluded_files: frozenset[Origin] = frozenset()

    def is_foreign(self, entry: object) -> bool:
        """Whether this is a memory that git tracks in another repository, or one from an excluded file."""
        if not isinstance(entry, Entry):
            return False
        origin, others = entry.origin, self.other_repositories
        is_elsewhere = origin.checkout and origin.repository in others and origin.repositories <= others
        return self.is_excluded(entry) or (is_elsewhere and not entry.organization)

    def is_excluded(self, entry: Entry) -> bool:
        """Whether the entry is unedited, and from a file that a person has told the client to skip."""
        return bool(self.excluded_files) and _file_of(entry) in self.excluded_files

    def is_loaded(self, entry: Entry, marks: Container[str]) -> bool:
        """Whether the entry is unedited, unmarked, and from a file that the client loads by itself."""
        return bool(self.loaded_files) and _file_of(entry) in self.loaded_files and entry.id not in marks

    def own_marks(self, marks: Mapping[str, Marks], snapshot: Snapshot) -> Mapping[str, Marks]:
        """The marks without conflicts with foreign memories, which this run is never sent."""
        if not (self.other_repositories or self.excluded_files):
            return marks
        kept = {}
        for pk, mark in marks.items():
            sides = tuple(side for side in mark.conflicts_with if not self.is_foreign(snapshot.entry(side)))
            if kinds := tuple(kind for kind in mark.kinds if sides or kind != Mark.CONFLICT):
                kept[pk] = Marks(kinds, sides)
        return kept


def _file_of(entry: Entry) -> Origin:
    """Only a tracked memory keeps its path. Any other may have been taken out of the file to live here."""
    origin = entry.origin
    path = origin.file if origin.is_tracked else ""
    return Origin(path, file_hash=origin.file_hash, repository=origin.repository)


class _Imports(NamedTuple):
    """Where a snapshot's imported memories came from."""

    # The files, under both their hashes and their paths.
    files: Mapping[str, set[Origin]]
    repositories: set[str]
    # Those of the repositories that the project tracks.
    tracked: set[str]


def _imports(snapshot: Snapshot) -> _Imports:
    def find() -> _Imports:
        own = (entry.origin for entry in snapshot.own.values())
        tracked = {name for origin in own if origin.checkout for name in origin.repositories}
        files, repositories = defaultdict(set), set(tracked)
        for file in {_file_of(entry) for entry in snapshot.memories if entry.origin.file}:
            files[file.file_hash].add(file)
            files[file.file].add(file)
            repositories.add(file.repository)
        return _Imports(dict(files), repositories - {""}, tracked - {""})

    return snapshot.derive("imports", find)


def tracked_repositories(snapshot: Snapshot) -> set[str]:
    return _imports(snapshot).tracked


def recognize(snapshot: Snapshot, repository: str, loaded: Collection[str]) -> Checkout:
    """`repository` has the checkout's names, best first.

    `loaded` has the hashes and paths of the files that the client loads, and after a `!` of those it skips.
    """
    if not (repository or loaded):
        return Checkout()
    by_name, known, tracked = _imports(snapshot)
    loaded = set(loaded) - {"", "!"}
    mentioned = loaded | {name.removeprefix("!") for name in loaded}
    files = {file for name in mentioned for file in by_name.get(name, ())}
    names = filter(None, repository.split(","))
    named = ({each for each in known if is_same_repository(each, name)} for name in names)
    # A fork with a name of its own is recognized by a file that only one of the repositories has.
    by_file = {file.repository for file in files if file.file_hash in loaded} & known
    found = next(filter(None, named), by_file if repository and not are_several(by_file) else set())
    own = {each for each in known if any(is_same_repository(each, other) for other in found)}
    return Checkout(
        frozenset(tracked - own if repository and are_several(tracked) else ()),
        frozenset(
            file
            for file in files
            if file.file_hash in loaded or (file.file_hash and file.repository in own and file.file in loaded)
        ),
        # The path decides where there is one, since a file that is not excluded may have the same text.
        frozenset(
            file
            for file in files
            if file.file_hash
            and f"!{file.file if file.file and file.repository in own else file.file_hash}" in loaded
        ),
    )
