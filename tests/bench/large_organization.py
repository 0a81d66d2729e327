"""20 MB of documents in a project, and 300 projects: python -m tests.bench.large_organization"""

import gc
import logging
import os
import statistics
import sys
import tempfile
import time
from enum import Enum
from types import FunctionType, ModuleType

from tests.bench.prose import Prose

PAGES = [
    "review/count/",
    "",
    "projects/waiting/",
    "review/",
    "memory/",
    "activity/",
    "keys/",
    "members/",
    "settings/",
]


def milliseconds(work, before=lambda: None, rounds=9):
    """Of CPU: the median."""
    times = []
    for _ in range(rounds):
        before()
        start = time.process_time()
        work()
        times.append(1_000 * (time.process_time() - start))
    return statistics.median(times)


def deep_size(value):
    """The bytes of a value and of all that it refers to, counting each object once."""
    seen, total, level = set(), 0, [value]
    while level:
        new = {id(v): v for v in level if not isinstance(v, type | Enum | FunctionType | ModuleType)}
        found = [v for address, v in new.items() if address not in seen]
        seen.update(new)
        total += sum(map(sys.getsizeof, found))
        # The collector passes over keys that are strings.
        level = gc.get_referents(*found) + [key for v in found if isinstance(v, dict) for key in v]
    return total


def documents():
    from memory.core.files.documents import upload_document
    from memory.core.recall.serving import compose_recall
    from memory.core.search.results import search
    from memory.core.snapshot.cache import bytes_held
    from memory.core.snapshot.scopes import unlocked
    from tests.factories import OrganizationFactory, make_person, new_scope

    admin, prose = make_person(OrganizationFactory(), "admin"), Prose(100_000)
    scope, texts = new_scope(admin), [prose.document(2_000_000) for _ in range(10)]
    for number, text in enumerate(texts):
        upload_document(admin, scope, f"guide{number}.md", text.encode())
    print(f"first search {milliseconds(lambda: search(admin, scope, 'misspelt'), rounds=1):,.0f} ms")
    held, size = deep_size(unlocked([scope])), sum(map(len, texts))
    print(f"{held / size:.2f} bytes a byte of text; counted as {bytes_held() / size:.2f}")
    print(f"search {milliseconds(lambda: search(admin, scope, prose.sentence(4)), rounds=41):.1f} ms")
    recall = milliseconds(lambda: compose_recall(admin, scope, prompt=prose.sentence(15), seen={}), rounds=41)
    print(f"recall {recall:.1f} ms")
    return held / size <= 3


def pages(projects):
    """Each project has 20 memories, one of which they all hold, and a note to review."""
    from django.test import Client

    from memory.core.memories.notes import remember
    from tests.factories import OrganizationFactory, add_many, add_memory, make_person, new_scope

    admin, client = make_person(OrganizationFactory(), "admin"), Client(headers={"host": "localhost"})
    client.force_login(admin.user)
    for _ in range(projects):
        scope = new_scope(admin)
        add_many(admin, scope, 19)
        add_memory(admin, scope, title="Deploys", content="Deploys go out from main")
        remember(admin, scope, content="The cache is Redis")

    def time_of(page, *, written):
        def get():
            assert client.get(f"/o/{admin.organization.short_id}/{page}").status_code == 200, page

        return milliseconds(get, lambda: written and add_memory(admin, scope), rounds=1)

    return time_of


def projects():
    """The two take turns, since a machine's speed drifts."""
    both, ratios = (pages(30), pages(300)), []
    print("first badge, ms:", *(round(time_of(PAGES[0], written=False)) for time_of in both))
    print("ms with 30 / 300 projects: unchanged, and after a write to one project")
    for page in PAGES:
        print(f"{page or 'projects':20}", end="")
        for written in (False, True):
            rounds = [[time_of(page, written=written) for time_of in both] for _ in range(9)]
            few, many = map(statistics.median, zip(*rounds, strict=True))
            ratios.append(many / few)
            print(f"{few:7.1f} /{many:6.1f}", end="\n" * written)
    return max(ratios) <= 2


if __name__ == "__main__":
    import django
    from django.core.management import call_command

    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(CARRYOVER_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        logging.disable(logging.INFO)
        call_command("migrate", verbosity=0)
        met = [part() for part in (documents, projects) if part.__name__ in (sys.argv[1:] or [part.__name__])]
    raise SystemExit(not all(met))
