"""The vectors of one collection of texts, in memory."""

import numpy as np

from memory.core.search.meaning.encoder import Vector


class VectorTable:
    def __init__(self, dimensions: int) -> None:
        self.keys: list[str] = []
        self.rows: dict[str, int] = {}
        self._matrix: Vector = np.empty((0, dimensions), np.float32)
        # In float64 the sum of float16 values is exact, so it does not depend on the order of changes.
        self.total = np.zeros(dimensions, np.float64)

    @property
    def matrix(self) -> Vector:
        return self._matrix[: len(self.keys)]

    @property
    def size(self) -> int:
        return self._matrix.nbytes

    def put(self, key: str, stored: bytes) -> None:
        self.remove(key)
        row = len(self.keys)
        if row == len(self._matrix):
            room = np.empty((max(16, row // 2), self._matrix.shape[1]), np.float32)
            self._matrix = np.concatenate([self._matrix, room])
        self._matrix[row] = np.frombuffer(stored, "<f2")
        self.total += self._matrix[row]
        self.rows[key] = row
        self.keys.append(key)

    def remove(self, key: str) -> None:
        row = self.rows.pop(key, None)
        if row is None:
            return
        self.total -= self._matrix[row]
        last = self.keys.pop()
        if last != key:
            self._matrix[row] = self._matrix[len(self.keys)]
            self.keys[row], self.rows[last] = last, row
