"""Values that requests share through a snapshot."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from memory.core.snapshot.current import current_snapshot


def test_requests_that_need_one_value_at_the_same_time_compute_it_once(org_scope):
    snapshot, together, computed = current_snapshot([org_scope]), threading.Barrier(2), []

    def compute():
        computed.append(value := object())
        # A second thread that computed too would meet this one here.
        with pytest.raises(threading.BrokenBarrierError):
            together.wait(0.2)
        return value

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda _: snapshot.derive("slow", compute), range(2))) == computed * 2


def test_a_value_that_failed_is_computed_again(org_scope):
    snapshot = current_snapshot([org_scope])
    with pytest.raises(ZeroDivisionError):
        snapshot.derive("share", lambda: 1 / 0)
    assert snapshot.derive("share", lambda: 1 / 2) == 0.5
