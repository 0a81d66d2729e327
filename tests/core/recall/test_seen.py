import uuid

from memory.core.recall.seen import read_seen

ID = str(uuid.uuid4())


def test_items_add_up_within_a_call_and_never_across_calls():
    first, second, third = (f"m:{ID}:1::{span}" for span in ("0-5", "7-9", "20-30"))
    assert list(read_seen([first, second, third])[ID].spans) == [(0, 5), (7, 9), (20, 30)]
    assert list(read_seen([first])[ID].spans) == [(0, 5)]
    assert list(read_seen([second, first])[ID].spans) == [(7, 9), (0, 5)]


def test_a_new_version_or_a_withdrawal_replaces_what_came_before():
    first = f"m:{ID}:1::0-5"
    assert str(read_seen([first, f"m:{ID}:2::7-9"])[ID]) == f"m:{ID}:2::7-9"
    assert str(read_seen([first, f"m:{ID}:1:gone:", f"m:{ID}:1::7-9"])[ID]) == f"m:{ID}:1::7-9"


def test_an_item_with_many_spans_is_read_whole():
    item = f"f:{ID}:3::" + ",".join(f"{n}-{n + 1}" for n in range(0, 400, 2))
    assert str(read_seen([item])[ID]) == item
