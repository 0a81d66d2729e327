"""The process that `isolation` starts: a file on standard input, a JSON reply on standard output."""

import gc
import json
import os
import re
import resource
import sys
from importlib import import_module

from memory.common import limits
from memory.common.refusals import Invalid, Refusal
from memory.formats.documents.converted import Converted, check_text_size

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\xad\ud800-\udfff\ufeff\ufffe\uffff]")


def _limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Ends this process even if the worker that times it has died.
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
