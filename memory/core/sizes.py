"""How much memory values take. Indexes add these up as they change, since measuring a whole one is slow."""

import gc
from enum import Enum
from sys import getsizeof
from types import FunctionType, ModuleType

# An entry of a dict, with its share of the spare room.
SLOT = 36
# A short string, such as a word.
WORD = 56


def deep_size(*values: object) -> int:
    """With all that they refer to, each object once."""
    seen: set[int] = set()
    total, level = 0, list(values)
    while level:
        new = {id(v): v for v in level if not isinstance(v, type | Enum | FunctionType | ModuleType)}
        found = [value for address, value in new.items() if address not in seen]
        seen.update(new)
        total += sum(map(getsizeof, found))
        # The collector passes over keys that are strings.
        level = gc.get_referents(*found) + [key for v in found if isinstance(v, dict) for key in v]
    return total
