"""How well the model-labelled lessons are grouped: python -m tests.core.similarity.lessons [MODEL]"""

import sys
from pathlib import Path

from memory.common.text import title_from
from memory.common.vocabulary import Category, Importance
from memory.core.similarity.lessons import group_notes, links_by_words, with_meaning
from memory.core.snapshot.entry import Entry


def note(pk, text):
    return Entry(pk, 1, title_from(text), text, Category.PROJECT, Importance.LOW, True, False, 0.0)


def grouped(notes, encoder=None):
    links = links_by_words(notes)
    if encoder:
        from memory.core.search.meaning.vectors import VectorTable

        table = VectorTable(encoder.dimensions)
        for each in notes:
            table.put(each.id, encoder.of_text(each.title, each.content))
        links = with_meaning(
            links, table.close_pairs(encoder.reworded_similarity), encoder.reworded_similarity
        )
    return group_notes(notes, links)


def measure(name, encoder=None):
    """Group a file's notes. Return all groups, those that are a whole lesson, and the wrong ones."""
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    lessons = [line.split(" || ") for line in lines if not line.startswith("#")]
    notes = [
        note(f"{n}.{place}", text) for n, texts in enumerate(lessons) for place, text in enumerate(texts)
    ]
    groups = [{each.content for each in group} for group in grouped(notes, encoder)]
    whole = [group for group in groups if any(group == set(texts[:3]) for texts in lessons)]
    wrong = [group for group in groups if not any(group <= set(texts[:3]) for texts in lessons)]
    return groups, whole, wrong


if __name__ == "__main__":
    from memory.core.search.meaning.encoder import Encoder

    for name in ("lessons", "held_out_lessons"):
        groups, whole, wrong = measure(name, Encoder(sys.argv[1]) if sys.argv[1:] else None)
        print(
            f"{name}: {len(whole)} of 30 lessons are one item, {len(wrong)} of {len(groups)} groups are wrong"
        )
