"""Measures the look-alike rule's quality and speed: python -m tests.bench.likeness"""

import random
import statistics
import string
import time
from collections import Counter
from itertools import accumulate

from memory.core.similarity.index import LikenessIndex
from tests.core.similarity.likeness_pairs import HALVES, labelled, raised, raised_by_note
from tests.core.similarity.paraphrases import found_again

MEMORIES = 10_000
LOOK_UPS = 500


def workloads():
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 9))) for _ in range(20_000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def prose(length):
        return " ".join(chance.choices(words, cum_weights=zipf, k=length))

    return {
        "20 words": lambda n: prose(20),
        "one template": lambda n: f"The {words[n % 100]} {words[100 + n // 100]} service listens on port {n}",
        "4,000 characters": lambda n: prose(700)[:4000],
    }


def speed(write):
    texts, index = [write(number) for number in range(MEMORIES)], LikenessIndex()
    start = time.process_time()
    for number, text in enumerate(texts):
        index.add(str(number), "Fact", text)
    added = time.process_time()
    times = []
    for number in range(0, MEMORIES, MEMORIES // LOOK_UPS):
        before = time.process_time()
        index.look_alikes("Fact", texts[number], but=str(number))
        times.append(time.process_time() - before)
    return f"add {(added - start) / MEMORIES * 1e6:.1f} µs, look-up {statistics.median(times) * 1e3:.2f} ms"


def main():
    for half in HALVES:
        for label, pairs in labelled(half).items():
            reasons = Counter(str(raised(*pair)) for pair in pairs)
            print(f"{half}, {len(pairs)} {label}: {dict(reasons)}")
            print(f"  the second as a note: {dict(Counter(str(raised_by_note(*pair)) for pair in pairs))}")
        found = found_again(half)
        print(f"{half}, paraphrases: {sum(found)} of {len(found)} name the earlier note")
    for name, write in workloads().items():
        print(f"{name}: {speed(write)}")


if __name__ == "__main__":
    main()
