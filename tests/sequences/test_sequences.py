"""Random sequences of steps, the same on every run. `SEQUENCES=500` tries that many, and new ones."""

import os

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from memory.common.limits import MOST_SLOTS
from memory.core.settings import _RANGES
from tests.sequences.machine import Sequences
from tests.sequences.team import SLOTS

LONGER = int(os.environ.get("SEQUENCES", 0))


@pytest.mark.timeout(0 if LONGER else 1_800)
def test_the_core_keeps_its_promises_in_any_order(transactional_db, monkeypatch):
    monkeypatch.setitem(_RANGES, "max_memories", (SLOTS, MOST_SLOTS))
    run_state_machine_as_test(
        Sequences,
        settings=settings(
            max_examples=LONGER or 13,
            stateful_step_count=30,
            derandomize=not LONGER,
            # Shortening a failed sequence takes minutes.
            phases=[Phase.generate, Phase.shrink] if LONGER else [Phase.generate],
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        ),
    )
