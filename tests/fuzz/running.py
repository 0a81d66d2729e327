"""Feeds a target damaged inputs, and goes on past its failures."""

import signal
import time
import traceback
from dataclasses import dataclass, field
from random import Random

from memory.common.refusals import Refusal
from tests.fuzz.mutations import mutate

HANG_CPU_SECONDS = 3


class Hang(BaseException):
    """Not an `Exception`, so that no reader can swallow it."""


@dataclass
class Tally:
    cases: int = 0
    refused: int = 0
    failed: int = 0
    slowest: float = 0
    # The first trace from each place that failed.
    findings: dict[str, str] = field(default_factory=dict)


def fuzz(seeds, read, seconds, *, seed=0, keep=None, hang=HANG_CPU_SECONDS):
    """`seeds` are by name, and `read` takes a name and bytes. `keep` is a folder for what fails."""
    tally, random, names, others = Tally(), Random(seed), list(seeds), list(seeds.values())
    deadline = time.monotonic() + seconds
    while not tally.cases or time.monotonic() < deadline:
        name = random.choice(names)
        data = mutate(random, seeds[name], others)
        tally.cases += 1
        started = time.process_time()
        try:
            _within(hang, read, name, data)
        except Refusal:
            tally.refused += 1
        except (Exception, Hang) as failure:
            tally.failed += 1
            frame = traceback.extract_tb(failure.__traceback__)[-2 if isinstance(failure, Hang) else -1]
            place = f"{type(failure).__name__} at {frame.filename}:{frame.lineno}"
            if place not in tally.findings:
                tally.findings[place] = f"{name}\n{traceback.format_exc(-12)}"
                if keep:
                    (keep / f"{seed}-{tally.cases}.input").write_bytes(data)
                    (keep / f"{seed}-{tally.cases}.trace").write_text(tally.findings[place], errors="replace")
        tally.slowest = max(tally.slowest, time.process_time() - started)
    return tally


def _within(cpu_seconds, read, name, data):
    def give_up(*_):
        raise Hang

    before = signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        read(name, data)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
