"""Runs a converter in a child process, so that no file can hang, crash or bloat a worker."""

import json
import logging
import subprocess
import sys
from threading import BoundedSemaphore

from memory.common import limits
from memory.common.refusals import Invalid, LimitReached, TooLarge
from memory.formats.documents.converted import Converted

logger = logging.getLogger(__name__)

_turns = BoundedSemaphore(limits.CONVERSIONS_AT_ONCE)


def convert_in_child(kind: str, name: str, data: bytes) -> Converted:
    if not _turns.acquire(timeout=limits.CONVERSION_SECONDS):
        raise LimitReached(f"The server is busy converting other documents. Upload {name} again shortly.")
    try:
        child = subprocess.run(
            # -P keeps the working directory off the import path.
            [sys.executable, "-P", "-m", "memory.formats.documents.child", kind, json.dumps(name)],
            input=data,
            capture_output=True,
            timeout=limits.CONVERSION_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise TooLarge(
            f"{name} takes longer to convert than the limit of {limits.CONVERSION_SECONDS} seconds. Split it."
        ) from None
    finally:
        _turns.release()
    if child.returncode:
        # Not what it wrote to stderr, which may quote the document.
        logger.warning("The %s reader ended with status %s.", kind, child.returncode)
        raise Invalid(
            f"{name} stopped the {kind} reader: it is damaged, or needs more than "
            f"{limits.CONVERSION_BYTES // limits.MIB:,} MiB of memory."
        )
    reply = json.loads(child.stdout)
    if "refusal" in reply:
        raise (TooLarge if reply["code"] == TooLarge.code else Invalid)(reply["refusal"])
    return Converted(**reply)
