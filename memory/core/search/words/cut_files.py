"""Files with their passages, each text held once."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import PurePosixPath
from sys import getsizeof

from memory.core.search.words.passages import Passage, passages


class CutFile:
    """It never changes. Passages go by their place in it, from 0."""

    __slots__ = ("_ends", "_headings", "_lines", "_name", "_text", "offsets", "path", "size")

    def __init__(self, path: str, text: str) -> None:
        cut = list(passages(text))
        # As UTF-8, since one wide character would widen all of a string.
        bodies = [passage.text.encode(errors="surrogatepass") for passage in cut]
        self.path, self._name = path, PurePosixPath(path).stem
        self.offsets = array("I", [passage.offset for passage in cut])
        self._lines = array("I", [passage.line for passage in cut])
        self._text = b"".join(bodies)
        self._ends = array("I", [0, *accumulate(map(len, bodies))])
        headings = {passage.heading: passage.heading for passage in cut}
        self._headings = tuple(headings[passage.heading] for passage in cut)
        parts = (self, self._name, self.offsets, self._lines, self._text, self._ends, self._headings)
        self.size = sum(map(getsizeof, (*parts, *headings)))

    def __len__(self) -> int:
        return len(self.offsets)

    def text(self, place: int) -> str:
        return self._text[self._ends[place] : self._ends[place + 1]].decode(errors="surrogatepass")

    def source(self, place: int) -> tuple[str, str]:
        """The title and the text that it is searched by."""
        return f"{self._name} {self._headings[place]}", self.text(place)

    def passage(self, place: int) -> Passage:
        return Passage(self._lines[place], self.offsets[place], self._headings[place], self.text(place))


class CutFiles(Mapping[str, tuple[str, Passage]]):
    """Each passage with its file's path. A key is the file's id, a colon, and the passage's offset."""

    def __init__(self, by_id: Mapping[str, CutFile]) -> None:
        self.by_id = by_id

    def find(self, key: str) -> tuple[CutFile, int] | None:
        file_id, _, offset = key.partition(":")
        if file := self.by_id.get(file_id):
            place = bisect_left(file.offsets, int(offset))
            if place < len(file.offsets) and file.offsets[place] == int(offset):
                return file, place
        return None

    def __contains__(self, key: object) -> bool:
        return self.find(str(key)) is not None

    def __getitem__(self, key: str) -> tuple[str, Passage]:
        if not (found := self.find(key)):
            raise KeyError(key)
        return found[0].path, found[0].passage(found[1])

    def __iter__(self) -> Iterator[str]:
        return (f"{file_id}:{offset}" for file_id, file in self.by_id.items() for offset in file.offsets)

    def __len__(self) -> int:
        return sum(map(len, self.by_id.values()))
