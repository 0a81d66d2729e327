"""The facts and questions that every product is given. The same seed makes the same ones."""

import json
import random
from itertools import accumulate, count, islice, product

GLUE = "the the the a to of in is and for on when with before after must never only from by every".split()  # noqa: SIM905
WORDS = """
user order test page account service request payment error login build customer release email database
server cart invoice token report price search queue file admin session deploy cache job team checkout
product refund branch review form button key address status message limit plan event record field update
staging browser log export import retry timeout password stock discount tax currency shipping warehouse
coupon receipt profile role permission schema migration index backup restore alert metric dashboard ticket
contract vendor region cluster worker schedule batch upload image preview draft label filter column table
header cookie redirect domain proxy certificate gateway balance ledger audit policy consent trial renewal
seat quota banner menu dialog theme font locale calendar reminder survey rating comment thread channel
archive folder template script fixture snapshot pipeline package version rollback flag experiment sample
signal sensor device mobile tablet printer scanner courier parcel route depot supplier catalog bundle
variant margin budget forecast salary holiday meeting agenda fails returns expires blocks sends stores
checks skips needs shows hides locks opens closes runs waits counts slow empty stale hidden public private
nightly weekly manual legacy shared remote local broken pending urgent
""".split()  # noqa: SIM905
ASKING = [
    "How does the",
    "What happens to a",
    "Why is the",
    "When do we",
    "Where is the",
    "Who can change the",
]
VOCABULARY = 20_000


def read_folder(folder):
    """Each JSON file is {memories: [{key, text}], questions: [{query, relevant}]}; `relevant` lists keys."""
    return [json.loads(file.read_bytes()) for file in sorted(folder.glob("*.json"))]


class Generated:
    """Words drawn by Zipf's law: common ones, then a long tail of compounds, as a codebase has."""

    def __init__(self):
        compounds = list(map("".join, product(WORDS, repeat=2)))
        self.words = WORDS + random.Random(0).sample(compounds, VOCABULARY - len(WORDS))
        self.weights = list(accumulate(1 / (rank + 3) for rank in range(VOCABULARY)))

    def phrase(self, chance, least, most):
        words = chance.choices(self.words, cum_weights=self.weights, k=chance.randint(least, most))
        return " ".join(f"{chance.choice(GLUE)} {word}" if chance.random() < 0.4 else word for word in words)

    def facts(self):
        chance = random.Random(1)
        for number in count(1):
            sentences = (f"{self.phrase(chance, 6, 12).capitalize()}." for _ in range(chance.randint(1, 3)))
            yield f"{self.phrase(chance, 2, 3).capitalize()} {number}", " ".join(sentences)

    def queries(self):
        chance = random.Random(2)
        while True:
            yield f"{chance.choice(ASKING)} {self.phrase(chance, 2, 5)}?"


class Recorded:
    """A data folder's texts and questions. When they run out, halves of two are joined into a new one."""

    def __init__(self, files):
        self.texts = [memory["text"] for file in files for memory in file["memories"]]
        self.questions = [question["query"] for file in files for question in file["questions"]]

    def facts(self):
        return ((f"Note {number}", text) for number, text in enumerate(extended(self.texts), 1))

    def queries(self):
        return extended(self.questions)


def extended(texts):
    chance = random.Random(0)
    yield from chance.sample(texts, len(texts))
    while True:
        head, tail = (text.split() for text in chance.choices(texts, k=2))
        yield " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :])


def take(items, number):
    return list(islice(items, number))
