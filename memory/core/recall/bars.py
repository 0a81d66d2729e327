"""Decides how much a piece must be worth for recall to send it. That least worth is called its *bar*.

The bar depends on the memory's paths. It is different for imported text, and rises as the run is sent more.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.core.recall.indexes import NO_PATHS, PathGroup, PathMatch, RecallIndex
from memory.core.recall.query import RecallQuery
from memory.core.search.words.ranking import Scores

LEAST_WORTH = {"prompt": 1.0, "file": 1.9}
# Imported sections were written to be read whole, so a run's first files bring them more freely.
LEAST_IMPORTED_WORTH = {"prompt": 1.7, "file": 1.2}
# The bar for imported pieces rises with the share of the covering memories that the run has had, and is out
# of reach past `MOST_SHARE`. The rise begins only after `FREE_CHARS`, which is about one briefing.
RISE, MOST_SHARE, FREE_CHARS = 1.0, 0.8, 5_000
# The most that it rises for paths that are new to the run, so that a late folder still gets its main rules.
NEW_FOLDER_RISE = 1.8
# When a file is opened, the bar rises by this for memories that also cover a file that was opened earlier.
NEIGHBOUR = 0.3
# If the memories for an opened file's paths total at most this, they are sent whatever the prompt says.
SHORT_SCOPE_CHARS = 2_000

# Given a map from memories' ids to their lengths, returns how many of their characters the run was sent.
CountSent = Callable[[Mapping[str, int]], int]


class Bars(NamedTuple):
    """The bars of one index. Each array has a row for each `PathGroup`, by the group's number."""

    # The first column is for pieces that were written here, and the second for imported ones.
    least: Scores
    # What a piece's worth gains because its paths cover a file that is opened or named now.
    bonuses: Scores
    # Whether the group's paths cover none of the run's files.
    is_elsewhere: NDArray[np.bool]
    # For each group that gains a bonus, the place in its `paths` of the pattern that covers the file.
    patterns: dict[int, int]


def bars_of(
    indexes: Sequence[RecallIndex], query: RecallQuery, count_sent: CountSent, by_prompt: bool
) -> list[Bars]:
    """`by_prompt` is False if the prompt matches nothing, which makes the paths count for more."""
    covered = [index.covered([*query.opened, *query.named]) for index in indexes]
    familiar = [index.covered(query.touched) for index in indexes]
    applying = {index.unscoped for index in indexes}.union(*covered, *familiar)
    sent_chars = sum(count_sent(group.imported) for group in applying)
    rise = _rise(sent_chars, sum(group.chars for group in applying))
    return [_bars(query, *each, rise, by_prompt) for each in zip(indexes, covered, familiar, strict=True)]


def _bars(
    query: RecallQuery,
    index: RecallIndex,
    covered: Mapping[PathGroup, PathMatch],
    familiar: Mapping[PathGroup, PathMatch],
    rise: float,
    by_prompt: bool,
) -> Bars:
    """`covered` groups cover a file that is opened or named now, and `familiar` ones an earlier file."""
    event = "file" if query.opened else "prompt"
    usual = LEAST_WORTH[event], LEAST_IMPORTED_WORTH[event] + rise
    in_new_folder = LEAST_WORTH[event], LEAST_IMPORTED_WORTH[event] + min(rise, NEW_FOLDER_RISE)
    # Every group starts as one about other files. Opening a file never brings those, but a prompt may.
    least = np.full((index.group_count, 2), math.inf if query.opened else in_new_folder)
    bonuses, is_elsewhere = np.zeros(index.group_count), np.ones(index.group_count, bool)
    for number in [NO_PATHS, *(group.number for group in familiar if not query.opened)]:
        least[number], is_elsewhere[number] = usual, False
    for group in covered:
        if group.chars <= SHORT_SCOPE_CHARS:
            least[group.number] = -math.inf
        elif group in familiar:
            least[group.number] = np.add(usual, NEIGHBOUR if query.opened else 0)
        else:
            least[group.number] = in_new_folder
        # The less text there is for these paths, the more likely it is that each piece matters.
        bonuses[group.number] = 0.2 + 0.3 * max(0, math.log(8_000 / group.chars)) + (0 if by_prompt else 1)
        is_elsewhere[group.number] = False
    if query.opened and set(query.opened) <= set(query.touched):
        # Opening a file again brings no more imported text.
        least[:, 1] = math.inf
    return Bars(
        least, bonuses, is_elsewhere, {group.number: match.pattern for group, match in covered.items()}
    )


def _rise(sent_chars: int, applying_chars: int) -> float:
    """How much more an imported piece must be worth, given how much of the text that applies the run has."""
    if sent_chars > max(FREE_CHARS, MOST_SHARE * applying_chars):
        return math.inf
    share = max(0, sent_chars - FREE_CHARS) / max(1, applying_chars)
    return RISE * share / (MOST_SHARE - share)
