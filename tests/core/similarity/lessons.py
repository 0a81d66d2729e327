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


def queues_in(name):
    """A file's queues, which blank lines separate. A queue is a list of lines, each split into its texts."""
    blocks = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").split("\n\n")
    return [[line.split(" || ") for line in block.splitlines() if line[0] != "#"] for block in blocks]


def measure(name, encoder=None):
    """Group a file's notes. Return all groups, those that are a whole lesson, and the wrong ones."""
    groups, whole, wrong = [], [], []
    for lessons in queues_in(name):
        notes = [
            note(f"{n}.{place}", text) for n, texts in enumerate(lessons) for place, text in enumerate(texts)
        ]
        for group in ({each.content for each in group} for group in grouped(notes, encoder)):
            groups.append(group)
            if any(group == set(texts[:3]) for texts in lessons):
                whole.append(group)
            elif not any(group <= set(texts[:3]) for texts in lessons):
                wrong.append(group)
    return groups, whole, wrong


if __name__ == "__main__":
    from memory.core.search.meaning.encoder import Encoder

    encoder = Encoder(sys.argv[1]) if sys.argv[1:] else None
    for name in ("lessons", "held_out_lessons"):
        groups, whole, wrong = measure(name, encoder)
        print(f"{name}: {len(whole)} of {sum(map(len, queues_in(name)))} lessons are one item.", end=" ")
        print(f"{len(wrong)} of {len(groups)} groups are wrong.")
    [pairs] = queues_in("contradicting_lessons")
    joined = [pair for pair in pairs if grouped([note("a", pair[0]), note("b", pair[1])], encoder)]
    print(f"{len(joined)} of {len(pairs)} contradicting pairs are grouped.")
