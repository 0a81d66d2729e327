"""The model-labelled pairs, in two halves."""

from itertools import count
from pathlib import Path

from memory.common.text import title_from
from memory.core.similarity.index import LikenessIndex

HALVES = {"tuning": slice(0, None, 2), "held out": slice(1, None, 2)}


def labelled(half):
    """By label: pairs of (title, content)."""
    pairs, numbers = {}, count()
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = pairs[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            sides = [side.rpartition(" :: ") for side in line.split(" || ")]
            section.append([(title or f"Fact {next(numbers)}", content) for title, _, content in sides])
    return {label: section[HALVES[half]] for label, section in pairs.items()}


def raised(held, new):
    """The reason for which the new memory would enter the queue, or None."""
    index = LikenessIndex()
    index.add("held", *held)
    return dict(index.look_alikes(*new)).get("held")


def raised_by_note(held, new):
    """A note mostly has no title but its content's start."""
    return raised(held, (title_from(new[1]), new[1]))
