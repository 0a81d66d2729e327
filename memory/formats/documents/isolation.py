"""Runs a converter in a child process, so that no file can hang, crash or bloat a worker.

The child runs this module's `main`. It reads the file from standard input and replies in JSON.
"""

import gc
import json
import logging
import os
import re
import resource
import subprocess
import sys
from importlib import import_module
from threading import BoundedSemaphore

from memory.common import limits
from memory.common.refusals import Invalid, LimitReached, Refusal, TooLarge
from memory.formats.documents.converted import Converted, check_text_size

logger = logging.getLogger(__name__)

_conversion_slots = BoundedSemaphore(limits.CONVERSIONS_AT_ONCE)

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\xad\ud800-\udfff\ufeff\ufffe\uffff]")


def convert_in_child(kind: str, name: str, data: bytes) -> Converted:
    if not _conversion_slots.acquire(timeout=limits.CONVERSION_SECONDS):
        raise LimitReached(f"The server is busy converting other documents. Upload {name} again shortly.")
    try:
        child = subprocess.run(
            # -P keeps the working directory off the import path.
            [sys.executable, "-P", "-m", __name__, kind, json.dumps(name)],
            input=data,
            capture_output=True,
            timeout=limits.CONVERSION_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise TooLarge(
            f"{name} takes longer to convert than the limit of {limits.CONVERSION_SECONDS} seconds. Split it."
        ) from None
    finally:
        _conversion_slots.release()
    if child.returncode:
        # Do not log the child's stderr, since it may quote the document.
        logger.warning("The %s reader ended with status %s.", kind, child.returncode)
        raise Invalid(
            f"The {kind} converter failed on {name}. The file is damaged, or needs more than "
            f"{limits.CONVERSION_BYTES // limits.MIB:,} MiB of memory."
        )
    reply = json.loads(child.stdout)
    if "refusal" in reply:
        raise (TooLarge if reply["code"] == TooLarge.code else Invalid)(reply["refusal"])
    return Converted(**reply)


def _limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The CPU limit ends the child even if the worker that enforces the timeout has died.
    resource.setrlimit(resource.RLIMIT_CPU, (limits.CONVERSION_SECONDS + 1,) * 2)
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (limits.CONVERSION_BYTES,) * 2)


def _convert(kind: str, name: str, data: bytes) -> Converted:
    converter = import_module(f"memory.formats.documents.{kind.lower()}")
    # Parsers build one large tree that lives to the end, so collecting would only cost time.
    gc.disable()
    try:
        markdown, warnings = converter.convert(name, data)
    except Refusal:
        raise
    except MemoryError:
        # There may be no memory left to write a reply with.
        os._exit(1)
    except RecursionError:
        raise Invalid(f"{name} is nested too deeply to be read.") from None
    except Exception:  # The libraries document no set of errors for damaged files.
        raise Invalid(
            f"{name} is damaged: it cannot be read as {kind}. Save it again from its source."
        ) from None
    markdown = _UNPRINTABLE.sub("", markdown).strip()
    check_text_size(name, len(markdown))
    return Converted(markdown, warnings)


def main(kind: str, quoted_name: str) -> None:
    _limit_resources()
    try:
        reply = _convert(kind, json.loads(quoted_name), sys.stdin.buffer.read())._asdict()
    except Refusal as refusal:
        reply = {"refusal": refusal.message, "code": refusal.code}
    json.dump(reply, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
