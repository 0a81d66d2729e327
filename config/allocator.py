"""Has the C library hand large blocks back to the system."""

import ctypes
import platform

from memory.common.limits import MIB

# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def return_large_blocks() -> None:
    """glibc raises both to fit the largest block so far, so each thread would keep the room of an upload."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, MIB)
        libc.mallopt(_M_TRIM_THRESHOLD, 2 * MIB)
