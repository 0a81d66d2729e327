"""Generated text whose words have Zipf's frequencies."""

import random
import string
from itertools import accumulate


class Prose:
    def __init__(self, vocabulary):
        self.chance = chance = random.Random(0)
        letters = string.ascii_lowercase
        words = ("".join(chance.choices(letters, k=chance.randint(4, 9))) for _ in range(vocabulary))
        self.words = ["the", "of", "to", "and", "a", "in", "is", "it", *words]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def sentence(self, length):
        return " ".join(self.chance.choices(self.words, cum_weights=self.weights, k=length)) + "."

    def document(self, size):
        parts, written = [], 0
        while written < size:
            paragraphs = (self.sentence(self.chance.randint(20, 80)) for _ in range(4))
            parts.append("\n\n".join([f"## {self.sentence(3)}", *paragraphs]))
            written += len(parts[-1]) + 2
        return "\n\n".join(parts)
