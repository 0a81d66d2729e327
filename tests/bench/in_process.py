"""Runs Carryover in the benchmark's own process, where its CPU time can be read."""

import contextlib
import gc
import logging
import os
import tempfile
import time


@contextlib.contextmanager
def empty_installation():
    """On SQLite, or under `python -m tests.postgres` on PostgreSQL. Import models only inside it."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            CARRYOVER_DATA_DIR=folder,
            CARRYOVER_RATE_LIMIT="0",
            CARRYOVER_OAUTH_CLIENT_HOSTS="",
            DJANGO_SETTINGS_MODULE="config.settings",
        )
        import django
        from django.db import connection
        from django.test.utils import setup_test_environment

        from config import startup

        django.setup()
        # The benchmarks empty the database, so one that has someone's data is refused.
        if os.environ.get("DATABASE_URL") and connection.introspection.table_names():
            raise SystemExit("DATABASE_URL names a database that is not empty. Unset it.")
        startup.prepare()
        setup_test_environment()
        logging.disable(logging.WARNING)
        # The server sets up the garbage collector in the same way.
        gc.freeze()
        gc.set_threshold(20_000)
        yield


def cpu_ms(call, *arguments):
    """The milliseconds of CPU that the call took, and its result."""
    start = time.process_time()
    result = call(*arguments)
    return (time.process_time() - start) * 1_000, result
