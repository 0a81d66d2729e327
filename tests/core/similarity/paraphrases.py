"""The model-labelled paraphrases, and how often the earlier note is among the nearest."""

from itertools import permutations
from pathlib import Path

from memory.common.limits import SIMILAR_ENTRIES
from memory.common.text import title_from
from memory.core.search.words.text_index import TextIndex
from memory.core.similarity.index import nearest_keys
from tests.core.similarity.likeness_pairs import HALVES, labelled


def found_again(half):
    """For each wording after each other one, among every fact's note and the look-alike pairs' memories."""
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    facts = list(enumerate(line.split(" || ") for line in lines if not line.startswith("#")))
    index = TextIndex()
    others = (first for each in HALVES for pairs in labelled(each).values() for first, _ in pairs)
    for number, other in enumerate(others):
        index.add(f"other {number}", *other)
    found = []
    for earlier, later in permutations(range(3), 2):
        for number, texts in facts:
            index.add(str(number), title_from(texts[earlier]), texts[earlier])
        for number, texts in facts[HALVES[half]]:
            found.append(str(number) in nearest_keys(texts[later], [index])[:SIMILAR_ENTRIES])
    return found
