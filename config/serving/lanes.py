"""A worker's threads, in three pools, so that neither long work nor a queue of writers holds up a read."""

import json
import re
from enum import StrEnum

from memory.mcp.registry import TOOLS
from memory.mcp.tools import Effect


class Lane(StrEnum):
    READS = "reads"
    WRITES = "writes"
    LONG = "long"


# Each thread keeps one database connection.
THREADS = {Lane.READS: 5, Lane.WRITES: 3, Lane.LONG: 2}
# Limit one project's reads, so that other projects still get threads while it is being indexed.
READS_A_PROJECT = 3
# Other work waits at most this long for queued reads to go first.
GIVE_WAY_SECONDS = 2

_PROJECT = re.compile(r"/api/v1/projects/[^/]+|/o/[^/]+/p/[^/]+")
_SCOPE = r"/api/v1/(?:projects/[^/]+|organization)"
_EXPORT = re.compile(rf"{_SCOPE}/export/?|(?!/api/).*/export/")
_LONG_WRITE = re.compile(rf"{_SCOPE}/(?:import|documents|code/[^/]+)/?|(?!/api/).*/(?:import|upload)/")
_POSTED_READ = re.compile(rf"{_SCOPE}/(?:briefing|recall)/?")


def lane_of(method: str, path: str, body: bytes | None) -> Lane:
    """Chooses the thread pool for a request. `body` is None if it is too large to have been read yet."""
    if body is None:
        return Lane.LONG
    if method in ("GET", "HEAD"):
        return Lane.LONG if _EXPORT.fullmatch(path) else Lane.READS
    if path in ("/mcp", "/mcp/"):
        return _lane_of_mcp(body)
    if _POSTED_READ.fullmatch(path):
        return Lane.READS
    return Lane.LONG if _LONG_WRITE.fullmatch(path) else Lane.WRITES


def project_of(path: str, authorization: str) -> str:
    """Identifies the request's project by its path, or by its API key if the path has none, as in MCP."""
    return found[0] if (found := _PROJECT.match(path)) else authorization


def _lane_of_mcp(body: bytes) -> Lane:
    try:
        if isinstance(sent := json.loads(body), list):
            return Lane.LONG  # A batch makes many calls.
        return Lane.READS if TOOLS[sent["params"]["name"]].effect == Effect.READS else Lane.WRITES
    except (ValueError, LookupError, TypeError, RecursionError):
        return Lane.READS
