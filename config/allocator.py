"""Makes the C library return large blocks of memory to the system.

Without this, `python -m tests.bench.limits` leaves a worker about 60 MiB larger and misses its target.
"""

import ctypes
import platform

from memory.common.limits import MIB

# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def return_large_blocks() -> None:
    """Fixes two thresholds that glibc would raise after an upload, making each thread keep that memory."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, MIB)
        libc.mallopt(_M_TRIM_THRESHOLD, 2 * MIB)
