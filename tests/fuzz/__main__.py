"""python -m tests.fuzz TARGET --seconds N"""

import argparse
import faulthandler
import os
import sys
import tempfile
import time
from pathlib import Path

import django
from django.core.management import call_command

from tests.fuzz.running import fuzz


def main():
    os.environ.pop("DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.fuzz.targets import TARGETS

    parser = argparse.ArgumentParser(description="Feed a reader damaged input, on a throw-away database.")
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=600, help="by the clock")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="the folder for failing inputs; default: a temporary one")
    options = parser.parse_args()
    keep = options.keep or Path(tempfile.mkdtemp(prefix="carryover-fuzz-"))
    keep.mkdir(parents=True, exist_ok=True)
    faulthandler.enable()
    call_command("migrate", verbosity=0)

    with tempfile.TemporaryDirectory() as folder:
        seeds, read = TARGETS[options.target](Path(folder))
        started = time.process_time()
        tally = fuzz(seeds, read, options.seconds, seed=options.seed, keep=keep)
    cpu = time.process_time() - started
    print(
        f"{options.target}, seed {options.seed}: {tally.cases} cases in {cpu:.0f} s "
        f"of CPU, {tally.refused} refused, {tally.failed} failed, the slowest {tally.slowest:.2f} s"
    )
    if tally.findings:
        sys.exit("\n".join([*tally.findings, f"Inputs and traces are in {keep}"]))


main()
