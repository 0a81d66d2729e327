"""Tables of vectors in memory, and scoring them against a query's vector."""

from collections.abc import Mapping, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]

KEYWORD_WEIGHT = 0.5
# BM25 is scaled by this, not by the best hit, so that one common word does not count as a perfect match.
STRONG_KEYWORD_SCORE = 40
# The mean vector is computed as if there were this many more zero vectors, since a mean of few is unreliable.
_PRIOR_TEXTS = 20
_CLOSEST = 10
# A text is clearly on the subject from this point on a scale from barely related (0) to identical (1).
_CLEARLY_RELATED = 0.3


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

    def close_pairs(self, least_similarity: float) -> dict[tuple[str, str], float]:
        """The similarity of each two texts that are at least this close, by their keys in ascending order."""
        similarity = self.matrix @ self.matrix.T
        return {
            (self.keys[one], self.keys[other]): round(float(similarity[one, other]), 4)
            for one, other in np.argwhere(similarity >= least_similarity).tolist()
            if self.keys[one] < self.keys[other]
        }

    def remove(self, key: str) -> None:
        row = self.rows.pop(key, None)
        if row is None:
            return
        self.total -= self._matrix[row]
        last = self.keys.pop()
        if last != key:
            self._matrix[row] = self._matrix[len(self.keys)]
            self.keys[row], self.rows[last] = last, row


def fuse(
    query: Vector, tables: Sequence[VectorTable], keyword_scores: Mapping[str, float], least_similarity: float
) -> dict[str, float]:
    """Add up the meaning and keyword scores. A text with no keyword and no close meaning is left out."""
    best_keywords = max(keyword_scores.values(), default=0)
    keyword_scale = KEYWORD_WEIGHT / max(STRONG_KEYWORD_SCORE, best_keywords)
    centre = sum(table.total for table in tables) / (sum(len(table.keys) for table in tables) + _PRIOR_TEXTS)
    scores: dict[str, float] = {}
    best_meaning = 0.5
    for table in (table for table in tables if table.keys):
        similarity, distinctive = _similarities(table.matrix, query, np.asarray(centre, np.float32))
        keywords = np.fromiter(map(keyword_scores.get, table.keys, repeat(0.0)), np.float32, len(table.keys))
        meaning = (1 + distinctive) / 2
        rows = np.flatnonzero((keywords > 0) | (similarity >= least_similarity))
        # Rounded, because a row's place in the matrix can change the last bits of its product.
        fused = (meaning + keyword_scale * keywords)[rows].astype(float).round(5)
        scores.update(zip(map(table.keys.__getitem__, rows.tolist()), fused.tolist(), strict=True))
        best_meaning = max(best_meaning, round(float(meaning.max()), 5))
    # Estimate the meaning score of a text with no vector from its keywords, so that it does not rank last.
    for key in keyword_scores.keys() - scores.keys():
        share = keyword_scores[key] / best_keywords
        scores[key] = 0.5 + (best_meaning - 0.5) * share + keyword_scale * keyword_scores[key]
    return scores


def closest(query: Vector, tables: Sequence[VectorTable], least_similarity: float) -> dict[str, float]:
    """The nearest few texts, scored from 0 (barely related) to 1 (clearly on the subject)."""
    found: dict[str, float] = {}
    for table in (table for table in tables if table.keys):
        similarity = table.matrix @ query
        rows = np.argpartition(-similarity, min(_CLOSEST, len(similarity) - 1))[:_CLOSEST]
        shares = (similarity[rows] - least_similarity) / (_CLEARLY_RELATED * (1 - least_similarity))
        found |= {
            table.keys[row]: round(min(1, share), 4)
            for row, share in zip(rows, shares.tolist(), strict=True)
            if share > 0
        }
    return found


def _similarities(matrix: Vector, query: Vector, centre: Vector) -> tuple[Vector, Vector]:
    """Plain cosines, and cosines after subtracting `centre`, which removes what all the texts share."""
    similarity, to_centre = matrix @ query, matrix @ centre
    centre_squared = centre @ centre
    products = similarity - to_centre - query @ centre + centre_squared
    lengths = np.sqrt(1 - 2 * to_centre + centre_squared) * np.linalg.norm(query - centre)
    return similarity, products / np.maximum(lengths, 1e-9)
