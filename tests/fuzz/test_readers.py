import pytest

from memory.common.refusals import Invalid
from tests.fuzz.running import fuzz
from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("target", TARGETS)
def test_a_reader_takes_its_seeds_and_a_second_of_damage(db, tmp_path, target):
    seeds, read = TARGETS[target](tmp_path)
    for name, data in seeds.items():
        read(name, data)
    assert fuzz(seeds, read, seconds=1, hang=30).findings == {}


def refuse(*_):
    raise Invalid("No.")


def crash(*_):
    raise KeyError


def spin(*_):
    while True:
        pass


@pytest.mark.parametrize(("read", "found"), [(refuse, []), (crash, ["KeyError"]), (spin, ["Hang"])])
def test_crashes_and_hangs_are_findings_and_refusals_are_not(read, found):
    tally = fuzz({"a": b"a"}, read, seconds=0, hang=0.2)
    assert [place.split()[0] for place in tally.findings] == found
