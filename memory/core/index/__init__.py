"""Each worker's copy of what is active in a scope, kept current from the events.

A request compares the scope's version with the index's and reads only what changed in between,
so no worker serves an old answer and no write waits for an index.
"""

from memory.core.index.scopes import SCOPES_A_WORKER, ScopeIndex, current

__all__ = ["SCOPES_A_WORKER", "ScopeIndex", "current"]
