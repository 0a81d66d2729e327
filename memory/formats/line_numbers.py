"""Line numbers as the person sees them in the file, after parts of its text were taken out."""

from bisect import bisect_left
from collections.abc import Iterable


class LineNumbers:
    def __init__(self, text: str, removed: Iterable[tuple[int, int]]) -> None:
        """`removed` are spans of `text`, in order."""
        self._gap_lines: list[int] = []
        self._lost = [0]
        line, position = 1, 0
        for start, end in removed:
            line += text.count("\n", position, start)
            position = end
            self._gap_lines.append(line)
            self._lost.append(self._lost[-1] + text.count("\n", start, end))

    def original(self, line: int) -> int:
        return line + self._lost[bisect_left(self._gap_lines, line)]
