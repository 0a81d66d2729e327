"""One ranking from meaning and keywords: a weighted sum of the two scores, each scaled to about 0..1."""

from collections.abc import Mapping, Sequence
from itertools import repeat

import numpy as np

from memory.core.search.meaning.encoder import Vector
from memory.core.search.meaning.vectors import VectorTable

KEYWORD_WEIGHT = 0.5
# BM25 is scaled by this, not by the best hit, so that one common word does not count as a perfect match.
STRONG_KEYWORD_SCORE = 40
# A few texts say little about what all of a project's have in common.
_PRIOR_TEXTS = 20
_CLOSEST = 10
# How far from barely related to identical a text is once it is plainly on the subject.
_PLAINLY = 0.3


def fuse(
    query: Vector, tables: Sequence[VectorTable], keyword_scores: Mapping[str, float], least_similarity: float
) -> dict[str, float]:
    """A text takes part if a keyword matches or its meaning is close. So nonsense finds nothing."""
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
    # A text that awaits its vector is taken to mean what its keywords suggest, and so is not buried.
    for key in keyword_scores.keys() - scores.keys():
        share = keyword_scores[key] / best_keywords
        scores[key] = 0.5 + (best_meaning - 0.5) * share + keyword_scale * keyword_scores[key]
    return scores


def closest(query: Vector, tables: Sequence[VectorTable], least_similarity: float) -> dict[str, float]:
    """The few nearest texts, from 0 for one that is barely related to 1 for one that is plainly so."""
    found: dict[str, float] = {}
    for table in (table for table in tables if table.keys):
        similarity = table.matrix @ query
        rows = np.argpartition(-similarity, min(_CLOSEST, len(similarity) - 1))[:_CLOSEST]
        shares = (similarity[rows] - least_similarity) / (_PLAINLY * (1 - least_similarity))
        found |= {
            table.keys[row]: round(min(1, share), 4)
            for row, share in zip(rows, shares.tolist(), strict=True)
            if share > 0
        }
    return found


def _similarities(matrix: Vector, query: Vector, centre: Vector) -> tuple[Vector, Vector]:
    """Cosines as they are, and as seen from `centre`, which leaves out what all the texts share."""
    similarity, to_centre = matrix @ query, matrix @ centre
    centre_squared = centre @ centre
    products = similarity - to_centre - query @ centre + centre_squared
    lengths = np.sqrt(1 - 2 * to_centre + centre_squared) * np.linalg.norm(query - centre)
    return similarity, products / np.maximum(lengths, 1e-9)
