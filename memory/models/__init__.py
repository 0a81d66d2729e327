"""The database's tables, with fields and constraints only. `memory.core` is the only package that writes
them.
"""

from memory.models.event import Action, Event
from memory.models.file import CodeMap, FileRevision, KnowledgeFile
from memory.models.finding import Finding
from memory.models.memory import Confirmation, Fact, Memory, Mirror, Revision, StoredVector
from memory.models.receipt import LastSent, Receipt, References, Run, SharedReferences
from memory.models.review import Decision, Flag, LostName, Pair
from memory.models.scope import AllowedSecret, Scope
from memory.models.usage import DailySent, DailyUse, SentHistory

__all__ = [
    "Action",
    "AllowedSecret",
    "CodeMap",
    "Confirmation",
    "DailySent",
    "DailyUse",
    "Decision",
    "Event",
    "Fact",
    "FileRevision",
    "Finding",
    "Flag",
    "KnowledgeFile",
    "LastSent",
    "LostName",
    "Memory",
    "Mirror",
    "Pair",
    "Receipt",
    "References",
    "Revision",
    "Run",
    "Scope",
    "SentHistory",
    "SharedReferences",
    "StoredVector",
]
