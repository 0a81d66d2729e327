"""What receipts cost in CPU and on disk: python -m tests.bench.receipts [BRIEFINGS]"""

import os
import sys
import tempfile
import time
import uuid


def stored_bytes():
    from memory.database.direct_sql import execute

    return execute("PRAGMA page_count")[0][0] * execute("PRAGMA page_size")[0][0]


def main(briefings):
    from memory.core import settings
    from memory.core.briefing.composing import compose
    from memory.core.runs.receipts import leave_receipt
    from memory.models import Receipt
    from tests.factories import OrganizationFactory, add_many, make_key_actor, make_person

    admin = make_person(OrganizationFactory(), "admin")
    counts = dict.fromkeys(["budget", "tokens", "included_count", "omitted_count", "withheld_count"], 200)
    for keys in (1, 200):
        scope = settings.configure(admin, settings.create_project(admin, name=f"P{keys}"), max_memories=1_000)
        add_many(admin, scope, 1_000)
        agents = [make_key_actor(admin) for _ in range(keys)]
        sent = compose(agents[0], scope).references
        before, start = stored_bytes(), time.process_time()
        for n in range(briefings):
            labels = {"run": str(uuid.uuid4()), "client": "claude-code", "event": "start"}
            assert leave_receipt(agents[n % keys], scope, references=sent, **labels, **counts)[0]
        cpu = (time.process_time() - start) / briefings * 1_000
        grown, kept = (stored_bytes() - before) / 1e6, Receipt.objects.filter(scope=scope).count()
        print(f"{keys:>3} keys: {grown:5.1f} MB more, {kept:,} receipts kept, {cpu:.2f} ms of CPU each")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(CARRYOVER_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="config.settings")
        os.environ.pop("DATABASE_URL", None)
        from config import startup

        startup.prepare()
        main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
